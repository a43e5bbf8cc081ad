//! Finds the text that is most like a value which is not in its page.

use std::collections::HashSet;

use super::text::{letters, tidy};
use super::tree::Tree;

/// The least share of letter pairs that makes a text worth showing.
const MIN_LIKENESS: f32 = 0.3;

pub fn nearest(tree: &Tree, value: &str) -> Option<String> {
    let wanted = pairs(value);
    let is_short = |text: &&str| text.len() <= 8 * value.len() + 200;
    let runs = tree.runs.iter().map(|run| tree.text[run.span.text.clone()].trim());
    let elements = (1..tree.elements.len()).map(|id| tree.text_of(id));
    let attributes = tree.elements.iter().flat_map(|element| &element.attributes).map(|pair| pair.1.as_str());
    let mut best = (MIN_LIKENESS, None);
    for text in runs.chain(elements).chain(attributes).filter(is_short) {
        let found = pairs(text);
        let shared = found.intersection(&wanted).count() as f32;
        // A text that holds nearly all of the value is near, though it holds more.
        let likeness = shared / (wanted.len() as f32 + 0.2 * (found.len() as f32 - shared));
        if likeness > best.0 {
            best = (likeness, Some(text));
        }
    }
    best.1.map(tidy)
}

fn pairs(text: &str) -> HashSet<(char, char)> {
    let text = letters(text).to_lowercase();
    " ".chars().chain(text.chars()).zip(text.chars()).collect()
}
