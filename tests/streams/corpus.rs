//! Real pages, streamed and whole.

use crate::{extracted, stream};

#[path = "../support/corpus.rs"]
mod pages;

const PATTERNS: [&str; 8] = [
    "{* <a href='{{ [].url|abs }}'>{{ [].text }}</a> *}",
    "{* <li>{{ [items] }}</li> *}",
    r#"a `css("a")` [{ url `attr("href");absolute()` text `text()` }]"#,
    r#"a `css(".content p, #main li")` [ b `text()` ]"#,
    r#"{ lang `css("html");attr("lang")` a `css("[class] img")` [ b `attr("src")` ] }"#,
    r#"a `css("td")` [ b `text()` ]"#,
    r#"a `xpath("//h2|//p")` [ b `text()` ]"#,
    r#"a `css("input, script")` [ b `attr("type")` ]"#,
];

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn real_pages_stream_as_they_are_read_whole() {
    let mut failures = 0;
    for (number, page) in pages::pages().iter().enumerate() {
        for pattern in PATTERNS {
            let outcome = stream(pattern, page, 4096 << (number % 4));
            if outcome.error.is_some() || outcome.records != extracted(pattern, page) {
                println!("page {number}, {pattern}: {:?}", outcome.error);
                failures += 1;
            }
        }
    }
    assert_eq!(failures, 0);
}
