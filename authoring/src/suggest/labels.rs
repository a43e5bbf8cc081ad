//! Finds the words by which a page itself names a value, as in `<th>Height</th>` or `Height: 30 m`.

use super::names::{Topic, is_called};
use super::text::{has_digit, tidy};
use super::tree::{Id, Run, Tree};

const MAX_LABEL_BYTES: usize = 60;
/// What pages call a table of labels and values.
const PROPERTIES: &str =
    "spec specs specification specifications attributes properties details facts infobox";

pub struct Label {
    /// The element that holds it, if it has one to itself.
    pub element: Option<Id>,
    pub text: String,
    /// Whether it is marked as a label, or could be data.
    pub is_sure: bool,
}

fn label(text: &str, element: Option<Id>, is_marked: bool, topic: &Topic) -> Option<Label> {
    let text = tidy(Some(text).filter(|text| text.len() < 20 * MAX_LABEL_BYTES)?);
    let is_sure = is_marked || text.ends_with([':', '：']) || topic.is_named_by(&text);
    let is_wordy =
        text.len() <= MAX_LABEL_BYTES && text.split(' ').count() <= 4 && text.contains(char::is_alphabetic);
    (is_wordy && (is_sure || !has_digit(&text))).then_some(Label { element, text, is_sure })
}

/// The sibling before an element.
pub fn beside(tree: &Tree, id: Id, topic: &Topic) -> Option<Label> {
    let previous = tree[id].previous.filter(|&previous| !tree[previous].is("h1 title"))?;
    let is_in_properties = || tree.lineage(id).skip(1).take(4).any(|id| is_called(&tree[id], PROPERTIES));
    let is_marked = tree[previous].is("th dt label")
        || (tree[previous].previous.is_none()
            && tree[id].next.is_none()
            && tree[id].is("td")
            && is_in_properties())
        || tree[previous].classes().any(|class| class.contains("label") || class.ends_with("key"));
    label(tree.text_of(previous), Some(previous), is_marked, topic)
}

/// What an element's own text starts with: a first child, or words and a colon.
pub fn within(tree: &Tree, id: Id, topic: &Topic) -> Option<Label> {
    let text = tree.text_of(id);
    let start = &text[..text.floor_char_boundary(20 * MAX_LABEL_BYTES)];
    let child = Some(id + 1).filter(|&child| {
        let (inner, outer) =
            (tree.elements.get(child).map(|inner| &inner.span.letters), &tree[id].span.letters);
        child < tree[id].end && inner.is_some_and(|inner| inner.start == outer.start && inner.end < outer.end)
    });
    let in_child = child.and_then(|child| label(tree.text_of(child), Some(child), false, topic));
    in_child.filter(|label| label.is_sure).or_else(|| before_colon(start, topic))
}

fn before_colon(text: &str, topic: &Topic) -> Option<Label> {
    let words = text.split_inclusive([':', '：']).next()?;
    (words.len() < text.trim_end().len() && !has_digit(words)).then(|| label(words, None, false, topic))?
}

/// The label that a text node starts with or follows, if an XPath string can hold it.
pub fn of_run(tree: &Tree, run: &Run, topic: &Topic) -> Option<String> {
    let previous =
        || label(tree.text_of(run.previous?), run.previous, false, topic).filter(|label| label.is_sure);
    let label = before_colon(&tree.text[run.span.text.clone()], topic).or_else(previous)?;
    Some(label.text).filter(|text| !text.contains(['\'', '\\', '{']))
}
