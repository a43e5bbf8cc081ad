//! CSS selectors against scraper.
//!
//! Left out, since scraper lacks them: `!=`, `#=`, the pseudo-classes for text, forms and languages,
//! `:haschild`, `:has` inside `:has`, `of` lists and quirks mode. `browser.rs` has those that a browser has.

use fastrand::Rng;
use scraper::{ElementRef, Html, Selector};

use crate::harness::{Case, compare, pick, run, several};
use crate::pages::{NAMES, VALUES, page};

const COMBINATORS: [&str; 7] = [" ", " ", " > ", ">", " + ", "~", " /* c */ "];

/// What a selector may still hold.
#[derive(Clone, Copy)]
struct Room {
    depth: usize,
    has: bool,
}

fn complex(rng: &mut Rng, room: Room) -> String {
    let mut selector = compound(rng, room);
    for _ in 0..rng.choice([0, 0, 1, 1, 2]).unwrap() {
        selector = selector + pick(rng, &COMBINATORS) + &compound(rng, room);
    }
    selector
}

fn compound(rng: &mut Rng, room: Room) -> String {
    match rng.u8(..8) {
        0 => pick(rng, &["*", "DIV", "body", "html", "\\70 "]).to_owned(),
        1..3 => pick(rng, &NAMES).to_owned(),
        3 => pick(rng, &NAMES).to_owned() + &simple(rng, room),
        4 => simple(rng, room) + &simple(rng, room),
        _ => simple(rng, room),
    }
}

fn simple(rng: &mut Rng, room: Room) -> String {
    let inner = Room { depth: room.depth.saturating_sub(1), ..room };
    match rng.u8(..12) {
        0 => pick(rng, &[".on", ".off", ".On", ".on-air", "#n2", "#n5", "[title]", "[ CLASS ]"]).to_owned(),
        1..4 => format!(
            "[{}{}'{}'{}]",
            pick(rng, &["class", "title"]),
            pick(rng, &["=", "~=", "|=", "^=", "$=", "*="]),
            pick(rng, &VALUES),
            pick(rng, &["", "", " i"])
        ),
        4..6 => format!(
            ":nth-{}({})",
            pick(rng, &["child", "last-child", "of-type", "last-of-type"]),
            pick(
                rng,
                &["1", "2", "odd", "EVEN", "n", "2n", "2n + 1", "-n+2", "3n-1", "n+2", "0n+1", "-2n+3"]
            )
        ),
        6..8 if room.depth > 0 => format!(
            ":{}({})",
            pick(rng, &["not", "not", "is", "where"]),
            several(rng, 2, ",", |rng| complex(rng, inner))
        ),
        8..10 if room.depth > 0 && room.has => {
            let inner = Room { has: false, ..inner };
            let relative =
                |rng: &mut Rng| pick(rng, &["", "", "> ", "+ ", "~"]).to_owned() + &complex(rng, inner);
            format!(":has({})", several(rng, 2, ", ", relative))
        }
        10 => pick(rng, &[":root", ":empty"]).to_owned(),
        _ => format!(":{}-{}", pick(rng, &["first", "last", "only"]), pick(rng, &["child", "of-type"])),
    }
}

/// The elements that match, by their place in the tree's order.
fn matching<'h>(html: &'h Html, selector: &str) -> impl Iterator<Item = ElementRef<'h>> + use<'h> {
    let selector = Selector::parse(selector).unwrap_or_else(|error| panic!("{selector}: {error:?}"));
    html.tree
        .root()
        .descendants()
        .filter_map(ElementRef::wrap)
        .filter(move |element| selector.matches(element))
}

fn case(rng: &mut Rng, page: &str) -> Case {
    let argument = several(rng, 2, ", ", |rng| complex(rng, Room { depth: 2, has: true }));
    let before = pick(rng, &["", "", "css(\"div\");"]);
    let html = Html::parse_document(page);
    let is_in_div = |element: &ElementRef<'_>| {
        element.ancestors().filter_map(ElementRef::wrap).any(|outer| outer.value().name() == "div")
    };
    let found = matching(&html, &argument).filter(|element| before.is_empty() || is_in_div(element));
    let expected = found.map(|element| element.attr("id").unwrap_or_default().to_owned()).collect();
    Case { before, function: "css", argument, describe: Some("attr(\"id\")"), expected }
}

#[test]
fn generated_selectors_agree_with_scraper() {
    compare(page, case);
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn real_selectors_agree_with_scraper_on_real_pages() {
    let selectors = [
        "a[href^='http']:not([rel])",
        "head > meta[property^='og:'], link[href$='.css']",
        "nav ul > li:first-child a",
        "h1, h2 + p, h3 ~ ul",
        "table tr:nth-child(odd) > td:last-of-type",
        "div[class*='content'] p:not(:first-of-type)",
        "li:has(> a[href]):nth-last-child(-n+2)",
        "form input[name], [id] > img:only-child",
    ];
    let fields: String = (selectors.iter().enumerate())
        .map(|(index, selector)| format!("f{index} `css(\"{selector}\")` [ class `attr(\"class\")` ]"))
        .collect();
    let (mut pages, mut found) = (0, 0);
    for bytes in crate::corpus::pages() {
        // Scraper keeps a template's content apart from its children.
        let page = String::from_utf8_lossy(&bytes).replace("template", "x-template");
        let (html, result) = (Html::parse_document(&page), run(&format!("{{ {fields} }}"), &page));
        for (index, selector) in selectors.iter().enumerate() {
            let classes: Vec<&str> =
                matching(&html, selector).map(|element| element.attr("class").unwrap_or_default()).collect();
            assert_eq!(result[format!("f{index}")], serde_json::json!(classes), "{selector} on page {pages}");
            found += classes.len();
        }
        pages += 1;
    }
    println!("{found} elements agree on {pages} pages");
    assert!(found > pages && pages > 0);
}
