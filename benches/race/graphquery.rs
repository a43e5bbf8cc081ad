//! The GraphQuery races. scraper builds the browser's tree, so it is the reference.

use scraper::{ElementRef, Html, Selector};
use serde_json::{Value, json};

use crate::harness::Race;
use crate::inputs::Inputs;
use crate::peers::{
    Handler, Rows, append, decoded, lol_html, records, start_row, text, tl, tl_attribute, tl_tags, value,
};

scrapec::scrape! {
    struct Links = file "benches/patterns/links.gq";
    struct Article = file "benches/patterns/article.gq";
    struct Headings = file "benches/patterns/headings.gq";
    struct Rare = file "benches/patterns/rare.gq";
}

pub fn races(inputs: &Inputs) -> Vec<Race<'_>> {
    vec![
        links("the corpus", &inputs.corpus),
        article(&inputs.corpus),
        headings(&inputs.corpus),
        rare(&inputs.corpus),
        links("a small table", &inputs.small_table),
        links("a large table", &inputs.large_table),
    ]
}

/// Runs scraper with a selector parsed ahead.
fn scraper<T>(selector: &str, take: fn(ElementRef<'_>) -> T) -> impl Fn(&str) -> Vec<T> + Clone + use<T> {
    let selector = Selector::parse(selector).unwrap();
    move |page| Html::parse_document(page).root_element().select(&selector).map(take).collect()
}

fn attribute(element: ElementRef<'_>, name: &str) -> String {
    element.attr(name).unwrap_or_default().to_owned()
}

fn links<'p>(input: &str, pages: &'p [String]) -> Race<'p> {
    let as_json = |rows| records(["url", "text"], rows);
    let streamed = Handler::on("a[href]")
        .element(|rows, link| start_row(rows, link.get_attribute("href").unwrap_or_default()))
        .text(|rows, chunk| append(rows, 1, chunk.as_str()));
    let with_tl = |page: &str| {
        let dom = tl(page);
        let link = |tag| Some([value(tl_attribute(tag, "href")?), text(tag.inner_text(dom.parser()))]);
        tl_tags(dom.nodes(), "a").filter_map(link).collect()
    };
    Race::new::<Links>("links.gq", input, pages)
        .peer("lol_html", lol_html(vec![streamed], decoded), as_json)
        .peer("tl", with_tl, as_json)
        .reference(
            "scraper",
            scraper("a[href]", |link| [attribute(link, "href"), link.text().collect()]),
            as_json,
        )
}

fn headings(pages: &[String]) -> Race<'_> {
    const SELECTOR: &str = "h2[id], h3[id]";
    let as_json = |rows: Rows<2>| {
        records(["anchor", "text"], rows.into_iter().map(|[id, text]| [id, text.trim().to_owned()]).collect())
    };
    let streamed = Handler::on(SELECTOR)
        .element(|rows, heading| start_row(rows, heading.get_attribute("id").unwrap_or_default()))
        .text(|rows, chunk| append(rows, 1, chunk.as_str()));
    Race::new::<Headings>("headings.gq", "the corpus", pages)
        .peer("lol_html", lol_html(vec![streamed], decoded), as_json)
        .reference(
            "scraper",
            scraper(SELECTOR, |heading| [attribute(heading, "id"), heading.text().collect()]),
            as_json,
        )
}

fn rare(pages: &[String]) -> Race<'_> {
    const SELECTOR: &str = "blockquote.instagram-media a";
    let as_json = |rows: Rows<1>| json!(rows.concat());
    let streamed = Handler::on(SELECTOR)
        .element(|rows, link| start_row(rows, link.get_attribute("href").unwrap_or_default()));
    let with_tl = |page: &str| {
        let dom = tl(page);
        let quotes = tl_tags(dom.nodes(), "blockquote")
            .filter(|quote| quote.attributes().is_class_member("instagram-media"));
        let links = quotes.flat_map(|quote| tl_tags(quote.children().all(dom.parser()), "a"));
        links.map(|link| [value(tl_attribute(link, "href").unwrap_or_default())]).collect()
    };
    Race::new::<Rare>("rare.gq", "the corpus", pages)
        .peer("lol_html", lol_html(vec![streamed], decoded), as_json)
        .peer("tl", with_tl, as_json)
        .reference("scraper", scraper(SELECTOR, |link| [attribute(link, "href")]), as_json)
}

/// The fields of `article.gq`: first the two texts, then the four attributes.
#[derive(Default)]
struct Found {
    texts: [Option<String>; 2],
    /// Whether a later element of each name has begun.
    are_complete: [bool; 2],
    values: [Option<String>; 4],
    paragraphs: Vec<String>,
    images: Vec<String>,
}

const VALUES: [(&str, &str); 4] = [
    ("meta[property='og:title']", "content"),
    ("meta[name='description']", "content"),
    ("link[rel='canonical']", "href"),
    ("time[datetime]", "datetime"),
];

impl Found {
    fn decoded(self) -> Found {
        Found {
            texts: self.texts.map(|found| found.map(text)),
            values: self.values.map(|found| found.map(value)),
            paragraphs: self.paragraphs.into_iter().map(text).collect(),
            images: self.images.into_iter().map(value).collect(),
            ..self
        }
    }

    fn into_json(self) -> Value {
        let [title, headline] = self.texts.map(|text| text.unwrap_or_default().trim().to_owned());
        let [og_title, description, canonical, published] = self.values.map(Option::unwrap_or_default);
        json!({
            "title": title, "headline": headline, "og_title": og_title, "description": description,
            "canonical": canonical, "published": published, "paragraphs": self.paragraphs, "images": self.images,
        })
    }
}

fn first_text<const FIELD: usize>(selector: &str) -> Handler<Found> {
    Handler::on(selector)
        .element(|found: &mut Found, _| {
            found.are_complete[FIELD] = found.texts[FIELD].is_some();
            found.texts[FIELD].get_or_insert_default();
            Ok(())
        })
        .text(|found, chunk| {
            found.texts[FIELD]
                .iter_mut()
                .filter(|_| !found.are_complete[FIELD])
                .for_each(|text| text.push_str(chunk.as_str()));
            Ok(())
        })
}

fn first_value<const FIELD: usize>() -> Handler<Found> {
    Handler::on(VALUES[FIELD].0).element(|found: &mut Found, element| {
        found.values[FIELD].get_or_insert_with(|| element.get_attribute(VALUES[FIELD].1).unwrap_or_default());
        Ok(())
    })
}

fn article_with_lol_html() -> impl Fn(&str) -> Found + Clone {
    let paragraphs = Handler::on("article p")
        .element(|found: &mut Found, _| {
            found.paragraphs.push(String::new());
            Ok(())
        })
        .text(|found, chunk| {
            found.paragraphs.last_mut().unwrap().push_str(chunk.as_str());
            Ok(())
        });
    let images = Handler::on("img[src]").element(|found: &mut Found, image| {
        found.images.extend(image.get_attribute("src"));
        Ok(())
    });
    let values = [first_value::<0>(), first_value::<1>(), first_value::<2>(), first_value::<3>()];
    let others = [first_text::<0>("title"), first_text::<1>("h1"), paragraphs, images];
    lol_html(values.into_iter().chain(others).collect(), Found::decoded)
}

/// One pass by hand, which is faster than eight of tl's selectors.
fn article_with_tl(page: &str) -> Found {
    let (dom, mut found, mut article_end) = (tl(page), Found::default(), 0);
    for (index, tag) in
        dom.nodes().iter().enumerate().filter_map(|(index, node)| Some((index, node.as_tag()?)))
    {
        let has = |name, wanted: &str| tl_attribute(tag, name).is_some_and(|value| value == wanted);
        let inner_text = || tag.inner_text(dom.parser()).into_owned();
        let mut keep = |field: usize| {
            found.values[field]
                .get_or_insert_with(|| tl_attribute(tag, VALUES[field].1).unwrap_or_default().into_owned());
        };
        match tag.name().as_bytes() {
            b"title" => _ = found.texts[0].get_or_insert_with(inner_text),
            b"h1" => _ = found.texts[1].get_or_insert_with(inner_text),
            b"meta" if has("property", "og:title") => keep(0),
            b"meta" if has("name", "description") => keep(1),
            b"link" if has("rel", "canonical") => keep(2),
            b"time" if tag.attributes().contains("datetime") => keep(3),
            b"article" => article_end = article_end.max(index + tag.children().all(dom.parser()).len()),
            b"p" if index <= article_end => found.paragraphs.push(inner_text()),
            b"img" => found.images.extend(tl_attribute(tag, "src").map(Into::into)),
            _ => {}
        }
    }
    found.decoded()
}

fn article_with_scraper() -> impl Fn(&str) -> Found + Clone {
    let parse = |selector: &str| Selector::parse(selector).unwrap();
    let (texts, values) =
        (["title", "h1"].map(parse), VALUES.map(|(selector, name)| (parse(selector), name)));
    let [paragraphs, images] = ["article p", "img[src]"].map(parse);
    move |page| {
        let html = Html::parse_document(page);
        let root = html.root_element();
        Found {
            texts: texts.each_ref().map(|selector| Some(root.select(selector).next()?.text().collect())),
            values: values
                .each_ref()
                .map(|(selector, name)| Some(attribute(root.select(selector).next()?, name))),
            paragraphs: root.select(&paragraphs).map(|paragraph| paragraph.text().collect()).collect(),
            images: root.select(&images).map(|image| attribute(image, "src")).collect(),
            ..Found::default()
        }
    }
}

fn article(pages: &[String]) -> Race<'_> {
    Race::new::<Article>("article.gq", "the corpus", pages)
        .peer("lol_html", article_with_lol_html(), Found::into_json)
        .peer("tl", article_with_tl, Found::into_json)
        .reference("scraper", article_with_scraper(), Found::into_json)
}
