//! The axes, on tag soup.

use crate::checks::axes;
use crate::open;
use crate::soup::Soup;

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
