//! The axes, on tag soup.

use scrapec_runtime::{Page, dom};

use crate::checks::axes;
use crate::soup::Soup;
use crate::{markup, open};

fn short_soups() -> impl Iterator<Item = String> {
    (0..400)
        .map(|seed| Soup::new(seed).tokens().into_iter().filter(|token| token.len() < 50).take(30).collect())
}

#[test]
fn in_html_and_xml() {
    for soup in short_soups() {
        axes::check(&open(&soup));
        axes::check(&open(&format!("<?xml version='1.0'?><?style a?><feed>{soup}")));
    }
}

#[test]
fn in_documents_made_of_subtrees() {
    for soup in short_soups().flat_map(|soup| [format!("<feed>{soup}"), soup]) {
        let page = open(&soup);
        let root = dom::document(&page);
        let whole = Page::of_subtrees([root], &page).unwrap();
        assert_eq!(markup(dom::document(&whole), &whole), markup(root, &page), "{soup:?}");

        let nodes = dom::descendants(root, &page).flat_map(|node| dom::attributes(node, &page).chain([node]));
        axes::check(&Page::of_subtrees(nodes.step_by(4), &page).unwrap());
    }
}
