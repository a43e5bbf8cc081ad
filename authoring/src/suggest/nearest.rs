//! Finds the text that is most like a value which is not in its page.

use std::borrow::Cow;
use std::collections::HashSet;

use super::page::{IndexedPage, NodeRef};
use super::text::{letters, tidy};

/// The least share of letter pairs that makes a text worth showing.
const MIN_LIKENESS: f32 = 0.3;

pub fn nearest(page: &IndexedPage<'_>, value: &str) -> Option<String> {
    let wanted = pairs(value);
    let texts = page.text_nodes().map(|node| node.text().trim()).chain(page.elements().map(NodeRef::text));
    let attributes = page.elements().flat_map(NodeRef::attributes).map(|(_, value)| value);
    let mut best = (MIN_LIKENESS, None);
    for text in texts.map(Cow::Borrowed).chain(attributes).filter(|text| text.len() <= 8 * value.len() + 200)
    {
        let found = pairs(&text);
        let shared = found.intersection(&wanted).count() as f32;
        // A text that holds nearly all of the value is near, though it holds more.
        let likeness = shared / (wanted.len() as f32 + 0.2 * (found.len() as f32 - shared));
        if likeness > best.0 {
            best = (likeness, Some(text));
        }
    }
    best.1.as_deref().map(tidy)
}

fn pairs(text: &str) -> HashSet<(char, char)> {
    let text = letters(text).to_lowercase();
    " ".chars().chain(text.chars()).zip(text.chars()).collect()
}
