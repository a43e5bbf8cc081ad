//! The patterns on HTML and XML, as queries for the peers.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use regex::Regex;
use scraper::ElementRef;

use crate::Input;
use crate::documents::{
    ATOM, CARDS, COLUMNS, CYRILLIC_BYTES, FEED, GUIDE, JAPANESE_BYTES, LISTING, POSTS, RSS, RUSSIAN, SITEMAP,
    TABLE,
};
use crate::inputs::{LARGE, ORDINARY, SMALL};
use crate::peers::{Cell, Field, List, Lists, Query, Text, collapsed};

const TEXT: Field = Field::TEXT;
const TRIMMED: Field = TEXT.then(Cell::trimmed);
const COLLAPSED: Field = TEXT.then(collapsed);
const NUMBER: Field = TEXT.then(Cell::number);
const HREF: Field = Field::attribute("href");
const CONTENT: Field = Field::attribute("content");

const ALL_SIZES: &[usize] = &[SMALL, ORDINARY, LARGE];
const UP_TO_ORDINARY: &[usize] = &[SMALL, ORDINARY];

/// Group 1 of the first match of a regex, which is compiled once.
macro_rules! group {
    ($regex:literal, $text:expr) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($regex).unwrap());
        REGEX.captures($text).and_then(|groups| groups.get(1)).map_or("", |group| group.as_str())
    }};
}

fn real(selector: &'static str, fields: &[Field]) -> (Vec<Input>, Query) {
    on(vec![Input::Corpus], selector, fields)
}

fn on(inputs: Vec<Input>, selector: &'static str, fields: &[Field]) -> (Vec<Input>, Query) {
    (inputs, Query::new([List::of(selector, fields.iter().copied())]))
}

pub fn workload(pattern: &str) -> (Vec<Input>, Query) {
    match pattern.rsplit_once('.') {
        Some((stem, "smark")) => scrapemark(stem),
        Some((stem, "gq")) => graphquery(stem),
        Some((stem, "json")) => data_def(stem),
        _ => None,
    }
    .unwrap_or_else(|| panic!("{pattern} has no workload"))
}

fn scrapemark(stem: &str) -> Option<(Vec<Input>, Query)> {
    let attribute = |name| Field::attribute(name).then(collapsed);
    Some(match stem {
        "links" => real("a[href]", &[attribute("href"), COLLAPSED]),
        "title" => (vec![Input::Corpus], Query::new([List::first("title", COLLAPSED)])),
        "description" => real("meta[name~=description i][content]", &[attribute("content")]),
        "images" => real("img[src][alt]", &[attribute("src"), attribute("alt")]),
        "menu" => real("li.menu-item > a[href]", &[attribute("href")]),
        "prices" => {
            let fields = [attribute("href").of("td a"), COLLAPSED.of("td a"), COLLAPSED.of("td.price")];
            on(TABLE.sized(ALL_SIZES), "tr.product", &fields)
        }
        "cards" => {
            let fields = [COLLAPSED.of("h3"), NUMBER.of("p.price"), NUMBER.of("p.delivery")];
            on(CARDS.sized(UP_TO_ORDINARY), "div.card", &fields)
        }
        "listing" => {
            let [url, image] = [attribute("href").of("a.link"), attribute("src").of("img")];
            let [name, price] = [COLLAPSED.of("h2.title"), COLLAPSED.of("span.price")];
            listing(&[url, image, name, price, attribute("data-score").of("div.rating")])
        }
        "posts" => {
            let fields = [attribute("href").of("a"), COLLAPSED.of("a"), COLLAPSED.of("p")];
            on(POSTS.sized(UP_TO_ORDINARY), "div.post", &fields)
        }
        "news" => {
            let author = TEXT.of("footer").then(|text| match text {
                Text::Borrowed(text) => collapsed(text.trim_start_matches("Автор:").into()),
                Text::Owned(text) => collapsed(text.trim_start_matches("Автор:").to_owned().into()),
            });
            let inputs = [RUSSIAN.sized(UP_TO_ORDINARY), CYRILLIC_BYTES.sized(&[ORDINARY])].concat();
            on(inputs, "article", &[COLLAPSED.of("h2"), author])
        }
        "feed" => on(RSS.sized(ALL_SIZES), "item", &[COLLAPSED.of("title"), COLLAPSED.of("guid")]),
        "sitemap" => on(SITEMAP.sized(&[ORDINARY]), "loc", &[COLLAPSED]),
        _ => return None,
    })
}

fn graphquery(stem: &str) -> Option<(Vec<Input>, Query)> {
    let refined = |inputs, list: List, refine| (inputs, Query::new([list.refined(refine)]));
    Some(match stem {
        "links" => on([vec![Input::Corpus], TABLE.sized(ALL_SIZES)].concat(), "a[href]", &[HREF, TEXT]),
        "title" => (vec![Input::Corpus], Query::new([List::first("title", TRIMMED)])),
        "article" => (vec![Input::Corpus], article()),
        "headings" => real("h2[id], h3[id]", &[Field::attribute("id"), TRIMMED]),
        "rare" => real("blockquote.instagram-media a", &[HREF]),
        "leads" => real("h2 + p", &[TRIMMED]),
        "steps" => real("h2 ~ ul > li", &[TRIMMED]),
        "odd_items" => real("ul > li:nth-child(2n+1) > a", &[HREF]),
        "last_items" => real("li:last-child > a", &[TRIMMED]),
        "figures" => {
            real("figure:has(figcaption)", &[Field::attribute("src").of("img"), TRIMMED.of("figcaption")])
        }
        "more" => refined(vec![Input::Corpus], List::of("a", [HREF]), says_more),
        "external" => real("a[href^='http'][target='_blank']:not([rel~='nofollow'])", &[HREF]),
        "content" => real("#content p, .entry-content p", &[TRIMMED]),
        "leaves" => real("nav li:not(:has(> ul)) > a[href]", &[HREF]),
        "long" => refined(vec![Input::Corpus], List::of("p", [TRIMMED]), is_long),
        "authors" => real("[class*='author'] a[href]", &[HREF]),
        "years" => real(
            "a[href]",
            &[HREF.then(|url| Cell::Text(group!(r"/(20[0-9][0-9])/", &url).to_owned().into()))],
        ),
        "weights" => refined(CARDS.sized(UP_TO_ORDINARY), List::of("dt", [TEXT]), weight),
        "offers" => {
            on(CARDS.sized(ALL_SIZES), "div.card:has(.badge)", &[TEXT.of("h3"), NUMBER.of("p.price")])
        }
        "skus" => {
            let number = Field::attribute("data-sku")
                .then(|sku| Cell::Text(group!("TR-0*([0-9]+)", &sku).to_owned().into()));
            let price = TEXT.of("p.price").then(|text| {
                static DIGITS: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9.]+").unwrap());
                Cell::Number(DIGITS.find(&text).and_then(|digits| digits.as_str().parse().ok()))
            });
            on(CARDS.sized(UP_TO_ORDINARY), "#shop div.card", &[number, price])
        }
        "listing" => listing(&[
            TRIMMED.of("h2.title"),
            HREF.of("a.link"),
            Field::attribute("src").of("img"),
            TEXT.of("span.price"),
            Field::attribute("data-score").of("div.rating"),
        ]),
        "feed" => {
            let fields = ["title", "link", "pubDate", "description"].map(|name| TEXT.of(name));
            on(vec![Input::Records(FEED, 500)], "item", &fields)
        }
        "stripes" => on(TABLE.sized(UP_TO_ORDINARY), "tr:nth-child(even) td:nth-of-type(3)", &[NUMBER]),
        "posts" => on(POSTS.sized(ALL_SIZES), "div.post", &[HREF.of("a"), TEXT.of("a"), TEXT.of("p")]),
        "news" => {
            let inputs = [
                RUSSIAN.sized(&[ORDINARY]),
                CYRILLIC_BYTES.sized(ALL_SIZES),
                JAPANESE_BYTES.sized(&[ORDINARY]),
            ];
            on(inputs.concat(), "article", &[TRIMMED.of("h2"), TRIMMED.of("p.summary")])
        }
        "entries" => on(ATOM.sized(&[ORDINARY]), "entry", &[TEXT.of("title"), HREF.of("link")]),
        _ => return None,
    })
}

fn listing(fields: &[Field]) -> (Vec<Input>, Query) {
    on(vec![Input::Records(LISTING, 3), Input::Records(LISTING, 500)], "div.product-card", fields)
}

fn article() -> Query {
    Query::new([
        List::first("title", TRIMMED),
        List::first("h1", TRIMMED),
        List::first("meta[property='og:title']", CONTENT),
        List::first("meta[name='description']", CONTENT),
        List::first("link[rel='canonical']", HREF),
        List::first("time[datetime]", Field::attribute("datetime")),
        List::of("article p", [TEXT]),
        List::of("img[src]", [Field::attribute("src")]),
    ])
}

fn says_more(link: ElementRef<'_>) -> Option<ElementRef<'_>> {
    link.text().collect::<String>().to_lowercase().contains("more").then_some(link)
}

fn is_long(paragraph: ElementRef<'_>) -> Option<ElementRef<'_>> {
    (paragraph.text().map(|text| text.chars().count()).sum::<usize>() > 200).then_some(paragraph)
}

fn weight(term: ElementRef<'_>) -> Option<ElementRef<'_>> {
    let mut siblings = term.text().eq(["Weight"]).then(|| term.next_siblings())?.filter_map(ElementRef::wrap);
    siblings.find(|sibling| sibling.value().name() == "dd")
}

fn data_def(stem: &str) -> Option<(Vec<Input>, Query)> {
    let number = |name| Field::attribute(name).then(Cell::number);
    Some(match stem {
        "metas" => {
            let fields = ["property", "content"].map(|name| Field::attribute(name).then(Cell::trimmed));
            real("html > head > meta[property]", &fields)
        }
        "products" => {
            let fields = [number("data-id"), HREF.of("a"), TRIMMED.of("a"), NUMBER.of("td[class='price']")];
            on(TABLE.sized(ALL_SIZES), "tr", &fields)
        }
        "guide" => {
            let id = HREF.of("a").then(|url| Cell::Number(group!("/([0-9]+)$", &url).parse().ok()));
            let url = HREF.of("a").then(|path| Cell::Text(["https://guide.example", &path].concat().into()));
            let fields = [number("data-channel"), TEXT.of("time").then(local_time), id, url, TRIMMED.of("a")];
            on(GUIDE.sized(UP_TO_ORDINARY), "div#guide > div[class='show']", &fields)
        }
        "columns" => {
            let lists = vec![List::of("thead th", [TRIMMED]), List::of("tbody td", [TRIMMED])];
            (COLUMNS.sized(UP_TO_ORDINARY), Query { lists, join: with_headings })
        }
        "feed" => on(RSS.sized(ALL_SIZES), "item", &[TRIMMED.of("title"), NUMBER.of("guid")]),
        _ => return None,
    })
}

fn local_time(text: Text<'_>) -> Cell<'_> {
    static ZONE: LazyLock<TimeZone> = LazyLock::new(|| TimeZone::get("Europe/Amsterdam").unwrap());
    Cell::Instant(ZONE.to_timestamp(DateTime::strptime("%d/%m/%Y %H:%M", &*text).unwrap()).unwrap())
}

fn with_headings(mut lists: Lists<'_>) -> Lists<'_> {
    let cells = lists.pop().unwrap().into_iter().zip(lists[0].iter().cycle());
    vec![cells.flat_map(|(cell, heading)| [cell, heading.clone()]).collect()]
}
