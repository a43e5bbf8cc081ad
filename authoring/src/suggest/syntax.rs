//! The languages that patterns are suggested in.

use scrapec::Language;

use super::value_type::ValueType;

/// A language that patterns are suggested in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// GraphQuery, which can select more.
    GraphQuery,
    /// ScrapeMark.
    ScrapeMark,
}

impl Syntax {
    /// The language to parse a suggested pattern in.
    pub fn language(self) -> Language {
        match self {
            Syntax::GraphQuery => Language::GraphQuery,
            Syntax::ScrapeMark => Language::ScrapeMark,
        }
    }

    /// ScrapeMark's `bool` only says whether there is any text.
    pub(super) fn types(self) -> impl Iterator<Item = ValueType> {
        ValueType::ALL.into_iter().filter(move |&ty| self == Syntax::GraphQuery || ty != ValueType::Bool)
    }

    pub(super) fn allows_name(self, name: &str) -> bool {
        !name.is_empty()
            && match self {
                Syntax::GraphQuery => {
                    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                        && !(name.starts_with("__") && name.ends_with("__"))
                }
                Syntax::ScrapeMark => !name.contains(|c: char| ".|[]{}<>\"".contains(c) || c.is_control()),
            }
    }

    pub(super) fn rule_for_names(self) -> &'static str {
        match self {
            Syntax::GraphQuery => "GraphQuery takes ASCII letters, digits and `_`, without `__` at both ends",
            Syntax::ScrapeMark => "ScrapeMark takes any characters but . | [ ] { } < > \"",
        }
    }
}
