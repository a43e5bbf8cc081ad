//! The links of real pages against the `url` crate, which parses them as a browser does.

use std::borrow::Cow;

use encoding_rs::{EncoderResult, Encoding};
use scrapec::compiler::{Language, Source, plan};
use scrapec::runtime::{TextKind, decode};
use scrapec::{Context, Input, interpreter};
use scraper::{Html, Selector};
use url::{Position, Url};

use crate::corpus;

const PAGE_URL: &str = "https://site.test/one/two/page.html?from=1#top";
const QUERY: &str = r#"{
    links `xpath("//@href | //@src | //@action")` [{ written `text()` url `absolute()` }]
}"#;
const PATTERN: &str = r#"{* <a href="{{ [links].written|html }}{{ [links].url|abs }}"></a> *}"#;

/// What a browser requests for `link` on a page in `charset`.
fn requested(link: &str, base: &Url, charset: &'static Encoding) -> Option<Url> {
    let encode = |mut text: &str| {
        let (mut encoder, mut bytes) = (charset.new_encoder(), Vec::new());
        loop {
            bytes.reserve(4 * text.len() + 8);
            let (result, read) = encoder.encode_from_utf8_to_vec_without_replacement(text, &mut bytes, true);
            let EncoderResult::Unmappable(c) = result else { return bytes };
            bytes.extend(format!("%26%23{}%3B", c as u32).bytes());
            text = &text[read..];
        }
    };
    Url::options()
        .base_url(Some(base))
        .encoding_override(Some(&|text| Cow::Owned(encode(text))))
        .parse(link)
        .ok()
}

/// A URL such as `mailto:` or `javascript:` is not requested, and a browser keeps the spaces in it.
fn comparable(url: Url) -> String {
    if url.cannot_be_a_base() { url[..Position::AfterFragment].replace(' ', "%20") } else { url.into() }
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn every_link_agrees_with_the_url_crate() {
    let (own_url, base_tag) = (Url::parse(PAGE_URL).unwrap(), Selector::parse("base[href]").unwrap());
    let plans = [(QUERY, Language::GraphQuery), (PATTERN, Language::ScrapeMark)]
        .map(|(text, language)| (language, plan(&Source::new("links", text, language)).unwrap()));
    let (mut counts, mut differences) = ([0; 2], Vec::new());
    for page in corpus::pages() {
        // Few real pages have a legacy charset, so each is also read as if it had.
        for content_type in [None, Some("text/html; charset=windows-1251")] {
            let input = Input::Bytes { bytes: &page, content_type };
            let decoded = input.read(None).unwrap();
            let html = decoded
                .text
                .to_ascii_lowercase()
                .contains("<base")
                .then(|| Html::parse_document(&decoded.text));
            let declared = html.as_ref().and_then(|html| html.select(&base_tag).next()?.attr("href"));
            let base = declared
                .and_then(|href| requested(href, &own_url, decoded.charset))
                .unwrap_or(own_url.clone());
            for ((language, plan), count) in plans.iter().zip(&mut counts) {
                let found =
                    interpreter::extract(plan, input, &mut Context::new().base_url(PAGE_URL)).unwrap();
                for link in serde_json::to_value(found).unwrap()["links"].as_array().unwrap() {
                    let [written, ours] = ["written", "url"].map(|key| link[key].as_str().unwrap());
                    let decoded_link = decode(written, TextKind::Attribute);
                    let written =
                        if *language == Language::ScrapeMark { decoded_link.trim() } else { written };
                    let agrees = match written.trim_ascii() {
                        "" => ours.is_empty(),
                        _ => {
                            Url::parse(ours).ok().map(comparable)
                                == requested(written, &base, decoded.charset).map(comparable)
                        }
                    };
                    *count += 1;
                    differences
                        .extend((!agrees).then(|| format!("{language:?}: {written:?} gives {ours:?}")));
                }
            }
        }
    }
    differences.sort_by_key(String::len);
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(20)].join("\n")
    );
    println!("{} links agree in GraphQuery, and {} in ScrapeMark", counts[0], counts[1]);
    assert!(counts.iter().all(|&count| count > 0));
}
