//! The tree is the one that html5ever builds.

use scrapec_runtime::dom;
use scrapec_runtime::html::charset;

use crate::checks::reference::{DEPARTURES, agrees, difference};
use crate::soup::Soup;
use crate::{files, markup, open};

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn on_real_pages() {
    let mut pages = files("SCRAPEC_CORPUS", "html", "html");
    assert!(pages.len() >= 291, "only {} pages were found", pages.len());
    pages.retain(|path| !agrees(&charset::decode(&std::fs::read(path).unwrap(), None)));
    assert!(pages.is_empty(), "the trees differ on {pages:?}");
}

#[test]
fn on_formatting_reopened_before_a_template_has_its_mode() {
    assert!(agrees("<template><template><a><object></template>x<td><template></template><col>"));
}

#[test]
fn the_standard_holds_where_html5ever_departs_from_it() {
    for [_, html, expected] in DEPARTURES {
        let page = open(html);
        let last = dom::descendant_elements(dom::document(&page), &page).last().unwrap();
        assert_eq!(markup(last, &page), *expected);
        assert!(!agrees(html), "html5ever now agrees on {html:?}");
    }
}

/// `SCRAPEC_SOUP_CASES` asks for a longer run.
#[test]
fn on_tag_soup() {
    let cases = std::env::var("SCRAPEC_SOUP_CASES").map_or(3000, |cases| cases.parse().unwrap());
    let mut differing =
        Vec::from_iter((0..cases).filter_map(|seed| difference(Soup::new(seed).tokens())).take(100));
    differing.sort_by_key(|html| (html.len(), html.clone()));
    differing.dedup();
    assert!(differing.is_empty(), "the trees differ on {differing:#?}");
}
