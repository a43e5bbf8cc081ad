//! What a peer is to extract.

use std::borrow::Cow;

use jiff::Timestamp;
use scraper::ElementRef;
use serde::Serialize;

/// The cells of each list, record after record.
pub type Lists<'a> = Vec<Vec<Cell<'a>>>;
/// Takes a peer's result while the tree that it borrows from is still there.
pub(crate) type Sink<'s> = &'s mut dyn FnMut(Lists<'_>);
pub(crate) type Text<'a> = Cow<'a, str>;

/// A field's value.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    /// Decoded text.
    Text(Text<'a>),
    /// A number, if there is one.
    Number(Option<f64>),
    /// An instant.
    Instant(Timestamp),
}

/// The lists that one pass over a page fills.
pub struct Query {
    pub(crate) lists: Vec<List>,
    /// Work across lists.
    pub(crate) join: fn(Lists<'_>) -> Lists<'_>,
}

/// A record for each element that a selector matches.
pub struct List {
    pub(crate) selector: &'static str,
    pub(crate) fields: Vec<Field>,
    pub(crate) takes_first: bool,
    /// What CSS cannot say: the element to use in place of a match, if any. Only scraper has a tree for it.
    pub(crate) refine: Option<for<'d> fn(ElementRef<'d>) -> Option<ElementRef<'d>>>,
}

/// The text of the elements that `within` matches below a record, or an attribute of the first.
#[derive(Clone, Copy)]
pub struct Field {
    /// Empty for the record itself.
    pub(crate) within: &'static str,
    pub(crate) attribute: Option<&'static str>,
    pub(crate) finish: fn(Text<'_>) -> Cell<'_>,
}

impl Query {
    /// Of lists that have nothing to do with each other.
    pub fn new(lists: impl IntoIterator<Item = List>) -> Query {
        Query { lists: lists.into_iter().collect(), join: |lists| lists }
    }

    /// Finishes each list's texts, in place. `decode` is for peers that leave references in.
    pub(crate) fn finish<'a>(&self, texts: Vec<Vec<impl Into<Text<'a>>>>, decode: bool) -> Lists<'a> {
        let list = |(texts, list): (Vec<_>, &List)| {
            let mut fields = list.fields.iter().cycle();
            let cell = |text: Text<'a>| {
                let field = fields.next().unwrap();
                (field.finish)(match (decode && text.contains('&'), field.attribute) {
                    (false, _) => text,
                    (true, None) => htmlize::unescape(text),
                    (true, Some(_)) => htmlize::unescape_attribute(text),
                })
            };
            texts.into_iter().map(Into::into).map(cell).collect()
        };
        (self.join)(texts.into_iter().zip(&self.lists).map(list).collect())
    }
}

impl List {
    /// Of all matches.
    pub fn of(selector: &'static str, fields: impl IntoIterator<Item = Field>) -> List {
        List { selector, fields: fields.into_iter().collect(), takes_first: false, refine: None }
    }

    pub(crate) fn first(selector: &'static str, field: Field) -> List {
        List { takes_first: true, ..List::of(selector, [field]) }
    }

    pub(crate) fn refined(self, refine: for<'d> fn(ElementRef<'d>) -> Option<ElementRef<'d>>) -> List {
        List { refine: Some(refine), ..self }
    }
}

impl Field {
    /// The record's text.
    pub const TEXT: Field = Field { within: "", attribute: None, finish: Cell::text };

    /// An attribute of the record.
    pub const fn attribute(name: &'static str) -> Field {
        Field { attribute: Some(name), ..Field::TEXT }
    }

    pub(crate) const fn of(self, within: &'static str) -> Field {
        Field { within, ..self }
    }

    /// Sets what becomes of the decoded text.
    #[must_use]
    pub const fn then(self, finish: fn(Text<'_>) -> Cell<'_>) -> Field {
        Field { finish, ..self }
    }
}

impl Cell<'_> {
    pub(crate) fn text(text: Text<'_>) -> Cell<'_> {
        Cell::Text(text)
    }

    pub(crate) fn trimmed(text: Text<'_>) -> Cell<'_> {
        Cell::Text(trim(text))
    }

    /// The text from the first digit to the last, as a number.
    pub(crate) fn number(text: Text<'_>) -> Cell<'_> {
        Cell::Number(text.trim_matches(|character: char| !character.is_ascii_digit()).parse().ok())
    }
}

fn trim(text: Text<'_>) -> Text<'_> {
    match text {
        Text::Borrowed(text) => text.trim().into(),
        Text::Owned(mut text) => {
            text.truncate(text.trim_end().len());
            text.drain(..text.len() - text.trim_start().len());
            text.into()
        }
    }
}

/// Adds a piece to a text, which stays borrowed if that is its only one.
pub(crate) fn append<'a>(text: &mut Text<'a>, piece: Text<'a>) {
    if text.is_empty() { *text = piece } else { text.to_mut().push_str(&piece) }
}

/// Trims text and makes each run of spaces one.
pub fn collapsed(text: Text<'_>) -> Cell<'_> {
    let text = trim(text);
    if text.bytes().any(|byte| byte < b' ') || text.contains("  ") {
        return Cell::Text(text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into());
    }
    Cell::Text(text)
}
