//! Why no pattern is suggested.

use std::fmt;

use super::syntax::Syntax;
use super::text::quoted;
use super::value_type::ValueType;

/// Why no pattern is suggested. Fields and pages are given by the caller's names for them.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants say what their fields are")]
pub enum Error {
    /// No field was given.
    NoFields,
    /// No page was given.
    NoPages,
    /// The language does not allow a field's name.
    BadName { field: String, syntax: Syntax },
    /// A field's type is not one that is suggested in the language.
    BadType { field: String, ty: String, syntax: Syntax },
    /// A field is given two different types.
    TwoTypes { field: String },
    /// A value is not of its field's type, which `wanted` describes.
    BadValue { field: String, value: String, wanted: &'static str },
    /// All of a field's values are blank.
    NoValue { field: String },
    /// With several pages, a field has neither one value nor one for each page.
    ValueCount { field: String, values: usize, pages: usize },
    /// A page could not be decoded or parsed.
    Unreadable { page: String, source: scrapec::Error },
    /// A page is JSON.
    Json { page: String },
    /// These values are not in their pages.
    NotFound(Vec<MissingValue>),
    /// One object was asked for, but a field has several values in one page.
    SeveralRecords,
    /// A list was asked for, but the values are not in a record that repeats.
    NotInList,
    /// A page with no value for a field has nothing in the place where the `example` page has that value.
    NoCounterpart { field: String, page: String, example: String },
    /// No pattern that was tried gives this on every page.
    NoPattern(Goal),
}

/// What a pattern was to give.
#[derive(Debug, PartialEq, Eq)]
pub enum Goal {
    /// The field with this name.
    Field(String),
    /// One object with all the fields, each of which can be had alone.
    Object,
    /// A list of records.
    List,
}

/// An example value that its page does not have.
#[derive(Debug)]
#[non_exhaustive]
pub struct MissingValue {
    /// The field's name.
    pub field: String,
    /// The value.
    pub value: String,
    /// The page's name.
    pub page: String,
    /// The page's text that is most like it, if any is.
    pub nearest: Option<String>,
}

impl fmt::Display for MissingValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let MissingValue { field, value, page, nearest } = self;
        write!(formatter, "the value of `{field}`, {}, is not in {page}", quoted(value))?;
        nearest.iter().try_for_each(|text| write!(formatter, "\nThe nearest text is {}", quoted(text)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Error::NoFields => "there are no fields".to_owned(),
            Error::NoPages => "there are no pages".to_owned(),
            Error::BadName { field, syntax } => {
                format!("choose another name for the field {field:?}: {}", syntax.rule_for_names())
            }
            Error::BadType { field, ty, syntax } => format!(
                "`{field}` cannot have the type {ty:?} here; choose from {}",
                Vec::from_iter(syntax.types().map(ValueType::name)).join(", ")
            ),
            Error::TwoTypes { field } => format!("`{field}` is given two types; name its type once"),
            Error::BadValue { field, value, wanted } => {
                format!("the value of `{field}`, {}, cannot be converted to {wanted}", quoted(value))
            }
            Error::NoValue { field } => format!("`{field}` has no value; give the text that the page shows for it"),
            Error::ValueCount { field, values, pages } => format!(
                "`{field}` has {values} values for {pages} pages; give it once, or once for each page in order"
            ),
            Error::Unreadable { page, source } => format!("{page}: {source}"),
            Error::Json { page } => {
                format!("{page} is JSON, and suggest reads HTML and XML; use GraphQuery's json(\"path\")")
            }
            Error::NotFound(values) => Vec::from_iter(values.iter().map(MissingValue::to_string)).join("\n"),
            Error::SeveralRecords => "for a single object, give each field once for each page".to_owned(),
            Error::NotInList => {
                "the values are not in a record that repeats; take them all from one item of the list".to_owned()
            }
            Error::NoCounterpart { field, page, example } => {
                format!("nothing in {page} stands where `{field}` does in {example}")
            }
            Error::NoPattern(goal) => format!("found no pattern that gives {goal} on every page"),
        })
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Goal::Field(name) => write!(formatter, "`{name}`"),
            Goal::Object => formatter.write_str("these fields together"),
            Goal::List => formatter.write_str("this list"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Error::Unreadable { source, .. } = self { Some(source) } else { None }
    }
}
