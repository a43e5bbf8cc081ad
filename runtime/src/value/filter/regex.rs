//! Regular expressions, in the syntax of the `regex` crate. Front ends translate their own to it.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::Text;
use crate::budget;

/// Room for a large Unicode class under the largest count, as in `\pL{1,1000}`.
const MAX_COMPILED_BYTES: usize = 64 << 20;

/// A compiled regular expression that is cheap to clone. The default one matches nothing.
#[derive(Clone, Default)]
pub struct Regex(Option<Arc<regex::Regex>>);

impl Regex {
    /// Compiles `source`, or says what is wrong with it.
    pub fn new(source: &str) -> Result<Regex, String> {
        match regex::RegexBuilder::new(source).size_limit(MAX_COMPILED_BYTES).build() {
            Ok(regex) => Ok(Regex(Some(Arc::new(regex)))),
            Err(error) => Err(error.to_string().rsplit("error: ").next().unwrap_or_default().to_owned()),
        }
    }

    /// What it was compiled from.
    pub fn source(&self) -> &str {
        self.0.as_ref().map_or("[^\\s\\S]", |regex| regex.as_str())
    }

    /// Whether it matches somewhere in `text`.
    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| budget::take_search(text.len()) && regex.is_match(text))
    }

    /// For each match in `text`, its first group, or all of it if there are no groups.
    pub fn matches<'a>(&self, text: &Text<'a>) -> Vec<Text<'a>> {
        match text {
            Cow::Borrowed(text) => self.each_match(text, Cow::Borrowed),
            Cow::Owned(text) => self.each_match(text, |found| Cow::Owned(found.to_owned())),
        }
    }

    fn each_match<'t, T>(&self, text: &'t str, keep: impl Fn(&'t str) -> T) -> Vec<T> {
        let Some(regex) = self.0.as_ref().filter(|_| budget::take_text(text.len())) else {
            return Vec::new();
        };
        if regex.captures_len() == 1 {
            return regex.find_iter(text).map(|found| keep(found.as_str())).collect();
        }
        regex
            .captures_iter(text)
            .map(|groups| keep(groups.get(1).map_or("", |group| group.as_str())))
            .collect()
    }

    /// `text` with each match replaced. In `with`, `$1` to `$9` stand for groups and `$0` for the match.
    pub fn replace<'a>(&self, text: Text<'a>, with: &str) -> Text<'a> {
        let Some(regex) = &self.0 else { return text };
        let expand = |groups: &regex::Captures<'_>| {
            let mut parts = with.split('$');
            let mut expanded = parts.next().unwrap_or_default().to_owned();
            for part in parts {
                expanded.extend(match part.chars().next().and_then(|c| c.to_digit(10)) {
                    Some(index) => {
                        [groups.get(index as usize).map_or("", |group| group.as_str()), &part[1..]]
                    }
                    None => ["$", part],
                });
            }
            if budget::take_text(expanded.len()) { expanded } else { String::new() }
        };
        match regex.replace_all(&text, expand) {
            Cow::Owned(replaced) => Cow::Owned(replaced),
            Cow::Borrowed(_) => text,
        }
    }
}

/// A regular expression of generated code, compiled when it is first used.
pub struct StaticRegex(&'static str, OnceLock<Regex>);

impl StaticRegex {
    /// `source` must have compiled once already.
    pub const fn new(source: &'static str) -> Self {
        StaticRegex(source, OnceLock::new())
    }

    /// The compiled expression.
    #[inline]
    pub fn get(&self) -> &Regex {
        self.1.get_or_init(|| Regex::new(self.0).expect("the compiler checked it"))
    }
}

impl fmt::Debug for Regex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "/{}/", self.source())
    }
}
