//! Finds the words by which a page itself names a value, as in `<th>Height</th>` or `Height: 30 m`.

use super::names::{Keywords, is_called};
use super::page::NodeRef;
use super::text::{has_digit, tidy};

const MAX_LABEL_BYTES: usize = 60;
/// What pages call a table of labels and values.
const PROPERTIES: &str =
    "spec specs specification specifications attributes properties details facts infobox";

pub struct Label<'p> {
    /// The element that holds it, if it has one to itself.
    pub element: Option<NodeRef<'p>>,
    pub text: String,
    /// Whether it is marked as a label, or could be data.
    pub is_sure: bool,
}

fn label<'p>(
    text: &str,
    element: Option<NodeRef<'p>>,
    is_marked: bool,
    keywords: &Keywords,
) -> Option<Label<'p>> {
    let text = tidy(Some(text).filter(|text| text.len() < 20 * MAX_LABEL_BYTES)?);
    let is_sure = is_marked || text.ends_with([':', '：']) || keywords.is_named_by(&text);
    let is_wordy =
        text.len() <= MAX_LABEL_BYTES && text.split(' ').count() <= 4 && text.contains(char::is_alphabetic);
    (is_wordy && (is_sure || !has_digit(&text))).then_some(Label { element, text, is_sure })
}

/// The sibling before an element.
pub fn beside<'p>(element: NodeRef<'p>, keywords: &Keywords) -> Option<Label<'p>> {
    let previous = element.previous().filter(|previous| !previous.is("h1 title"))?;
    let is_in_properties =
        || element.and_ancestors().skip(1).take(4).any(|outer| is_called(outer, PROPERTIES));
    let is_marked = previous.is("th dt label")
        || (is_second_of_two(element) && element.is("td") && is_in_properties())
        || previous.classes().any(|class| class.contains("label") || class.ends_with("key"));
    label(previous.text(), Some(previous), is_marked, keywords)
}

/// Whether an element has one sibling, which comes before it.
pub fn is_second_of_two(element: NodeRef<'_>) -> bool {
    element.next().is_none() && element.and_earlier_siblings().take(3).count() == 2
}

/// What an element's own text starts with: a first child, or words and a colon.
pub fn within<'p>(element: NodeRef<'p>, keywords: &Keywords) -> Option<Label<'p>> {
    let text = element.text();
    let start = &text[..text.floor_char_boundary(20 * MAX_LABEL_BYTES)];
    let child = element.descendants().next().filter(|child| {
        let (inner, outer) = (child.letter_range(), element.letter_range());
        inner.start == outer.start && inner.end < outer.end
    });
    let in_child = child.and_then(|child| label(child.text(), Some(child), false, keywords));
    in_child.filter(|label| label.is_sure).or_else(|| before_colon(start, keywords))
}

fn before_colon<'p>(text: &str, keywords: &Keywords) -> Option<Label<'p>> {
    let words = text.split_inclusive([':', '：']).next()?;
    (words.len() < text.trim_end().len() && !has_digit(words)).then(|| label(words, None, false, keywords))?
}

/// The label that a text node starts with or follows, if an XPath string can hold it.
pub fn of_text_node(node: NodeRef<'_>, keywords: &Keywords) -> Option<String> {
    let previous = || label(node.previous()?.text(), None, false, keywords).filter(|label| label.is_sure);
    let label = before_colon(node.text(), keywords).or_else(previous)?;
    Some(label.text).filter(|text| !text.contains(['\'', '\\', '{']))
}
