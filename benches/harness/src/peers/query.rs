//! What a peer is to extract.

use jiff::Timestamp;
use scraper::ElementRef;
use serde::Serialize;

/// The cells of each list, record after record.
pub type Lists = Vec<Vec<Cell>>;

/// A field's value.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// Decoded text.
    Text(String),
    /// A number, if there is one.
    Number(Option<f64>),
    /// An instant.
    Instant(Timestamp),
}

/// The lists that one pass over a page fills.
pub struct Query {
    pub(crate) lists: Vec<List>,
    /// Work across lists.
    pub(crate) join: fn(Lists) -> Lists,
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
    pub(crate) finish: fn(String) -> Cell,
}

impl Query {
    /// Of lists that have nothing to do with each other.
    pub fn new(lists: impl IntoIterator<Item = List>) -> Query {
        Query { lists: lists.into_iter().collect(), join: |lists| lists }
    }

    /// Finishes each list's texts, in place. `decode` is for peers that leave references in.
    pub(crate) fn finish(&self, texts: Vec<Vec<String>>, decode: bool) -> Lists {
        let list = |(texts, list): (Vec<String>, &List)| {
            let mut fields = list.fields.iter().cycle();
            let cell = |text: String| {
                let field = fields.next().unwrap();
                (field.finish)(match (decode && text.contains('&'), field.attribute) {
                    (false, _) => text,
                    (true, None) => htmlize::unescape(text).into_owned(),
                    (true, Some(_)) => htmlize::unescape_attribute(text).into_owned(),
                })
            };
            texts.into_iter().map(cell).collect()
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
    pub const TEXT: Field = Field { within: "", attribute: None, finish: Cell::Text };

    /// An attribute of the record.
    pub const fn attribute(name: &'static str) -> Field {
        Field { attribute: Some(name), ..Field::TEXT }
    }

    pub(crate) const fn of(self, within: &'static str) -> Field {
        Field { within, ..self }
    }

    /// Sets what becomes of the decoded text.
    #[must_use]
    pub const fn then(self, finish: fn(String) -> Cell) -> Field {
        Field { finish, ..self }
    }
}

fn trim(text: &mut String) {
    text.truncate(text.trim_end().len());
    text.drain(..text.len() - text.trim_start().len());
}

impl Cell {
    pub(crate) fn trimmed(mut text: String) -> Cell {
        trim(&mut text);
        Cell::Text(text)
    }

    /// The text from the first digit to the last, as a number.
    pub(crate) fn number(text: String) -> Cell {
        Cell::Number(text.trim_matches(|character: char| !character.is_ascii_digit()).parse().ok())
    }
}

/// Trims text and makes each run of spaces one.
pub fn collapsed(mut text: String) -> Cell {
    trim(&mut text);
    if text.bytes().any(|byte| byte < b' ') || text.contains("  ") {
        return Cell::Text(text.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    }
    Cell::Text(text)
}
