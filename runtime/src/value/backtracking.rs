//! Regular expressions with look-around and back-references, in the syntax of `fancy-regex`. Front
//! ends translate their own to it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fancy_regex::Error::RuntimeError;
use fancy_regex::RuntimeError::BacktrackLimitExceeded;
use fancy_regex::{Regex, RegexBuilder};
use memchr::memmem::Finder;
use smallvec::SmallVec;

use crate::budget;
use crate::{Error, Text};

/// The engine does not tell how often it has backtracked, and its limit is fixed when a regex is built.
/// So a search that goes past this many backtracks pays a step for each, and starts again with a regex that is
/// allowed four times as many.
const FIRST_BACKTRACKS: usize = 1 << 14;
const RETRIES: usize = 16;

/// Ranges of a text, such as a match and its groups.
pub(crate) type Spans = SmallVec<[Range<usize>; 8]>;

/// A compiled regular expression that is cheap to clone. A search that backtracks too much is an error.
#[derive(Clone)]
pub struct Backtracking(Arc<Compiled>);

struct Compiled {
    source: String,
    as_written: String,
    group_names: Vec<Option<String>>,
    engine: Engine,
}

enum Engine {
    Plain(Box<Finder<'static>>),
    Regex { first: Box<Regex>, patient: Box<[OnceLock<Option<Box<Regex>>>; RETRIES]> },
}

impl Backtracking {
    /// Compiles `translated`, or says what is wrong with it. Errors of a search quote `as_written`.
    pub fn new(translated: &str, as_written: &str) -> Result<Self, String> {
        let (engine, group_names) = match plain_text(translated) {
            Some(text) => (Engine::Plain(Box::new(Finder::new(&text).into_owned())), Vec::new()),
            None => {
                let first = Box::new(build(translated, 0)?);
                let names = first.capture_names().skip(1).map(|name| name.map(str::to_owned)).collect();
                (Engine::Regex { first, patient: Box::default() }, names)
            }
        };
        let (source, as_written) = (translated.to_owned(), as_written.to_owned());
        Ok(Backtracking(Arc::new(Compiled { source, as_written, group_names, engine })))
    }

    /// What it was compiled from.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// How the pattern wrote it.
    pub fn as_written(&self) -> &str {
        &self.0.as_written
    }

    /// The one text that it matches, if it has only ordinary characters.
    pub fn plain_text(&self) -> Option<String> {
        plain_text(self.source())
    }

    /// The number of capture groups, not counting the whole match.
    pub fn groups(&self) -> usize {
        self.0.group_names.len()
    }

    /// The number of the group called `name`.
    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.0.group_names.iter().position(|known| known.as_deref() == Some(name)).map(|index| index + 1)
    }

    /// The first match from `start` on, and then its groups. One that took no part is empty.
    #[inline]
    pub fn search(&self, text: &str, start: usize) -> Result<Option<Spans>, Error> {
        match &self.0.engine {
            Engine::Plain(finder) => {
                let at = finder.find(&text.as_bytes()[start..]).map(|at| start + at);
                Ok(at.map(|at| only(at..at + finder.needle().len())))
            }
            Engine::Regex { first, patient } => self
                .search_with(first, text, start)
                .or_else(|error| self.search_again(error, &**patient, text, start)),
        }
    }

    #[inline]
    fn search_with(&self, regex: &Regex, text: &str, start: usize) -> fancy_regex::Result<Option<Spans>> {
        if self.groups() == 0 {
            return Ok(regex.find_from_pos(text, start)?.map(|found| only(found.range())));
        }
        let groups = regex.captures_from_pos(text, start)?;
        Ok(groups
            .map(|groups| groups.iter().map(|group| group.map_or(0..0, |group| group.range())).collect()))
    }

    #[cold]
    fn search_again(
        &self,
        mut error: fancy_regex::Error,
        patient: &[OnceLock<Option<Box<Regex>>>],
        text: &str,
        start: usize,
    ) -> Result<Option<Spans>, Error> {
        for (retry, regex) in (1..).zip(patient) {
            let spent = backtracks(retry - 1);
            // A job's filters run outside any extraction, so one search has a bound of its own too.
            let can_pay = budget::take(spent)
                && spent.saturating_mul(4) <= budget::left().min(budget::allowance(text.len()));
            if !can_pay || !matches!(error, RuntimeError(BacktrackLimitExceeded)) {
                break;
            }
            let Some(regex) = regex.get_or_init(|| build(self.source(), retry).ok().map(Box::new)) else {
                break;
            };
            match self.search_with(regex, text, start) {
                Ok(found) => return Ok(found),
                Err(again) => error = again,
            }
        }
        Err(Error::Backtracking(self.as_written().to_owned()))
    }

    /// Whether it matches somewhere in `text`.
    pub fn is_match(&self, text: &str) -> Result<bool, Error> {
        Ok(self.search(text, 0)?.is_some())
    }

    /// Visits each match but for an empty one that touches the one before.
    #[inline]
    pub(crate) fn each_match(&self, text: &str, mut visit: impl FnMut(&[Range<usize>])) -> Result<(), Error> {
        let (mut start, mut last_end) = (0, None);
        while let Some(groups) = self.search(text, start)? {
            start = groups[0].end;
            if last_end.replace(start) != Some(start) {
                visit(&groups);
            }
            if groups[0].is_empty() {
                let Some(next) = text[start..].chars().next() else { break };
                start += next.len_utf8();
            }
        }
        Ok(())
    }

    /// `text` with each match replaced. In `template`, `${1}` is a group, `${0}` the match and `${}` a `$`.
    #[inline]
    pub fn replace<'a>(&self, text: Text<'a>, template: &str) -> Result<Text<'a>, Error> {
        let (mut replaced, mut copied) = (None::<String>, 0);
        self.each_match(&text, |groups| {
            let replaced = replaced.get_or_insert_with(|| String::with_capacity(text.len()));
            replaced.push_str(&text[copied..groups[0].start]);
            expand(template, &text, groups, replaced);
            copied = groups[0].end;
        })?;
        Ok(match replaced {
            Some(replaced) => Cow::Owned(replaced + &text[copied..]),
            None => text,
        })
    }

    /// What lies between the matches that are not empty, with their groups among it; and the first of
    /// those matches.
    pub(crate) fn split(&self, text: &str) -> Result<(Spans, Range<usize>), Error> {
        let (mut parts, mut first, mut start) = (Spans::new(), None, 0);
        self.each_match(text, |groups| {
            if !groups[0].is_empty() {
                first.get_or_insert(groups[0].clone());
                parts.push(start..groups[0].start);
                parts.extend(groups[1..].iter().cloned());
                start = groups[0].end;
            }
        })?;
        parts.push(start..text.len());
        Ok((parts, first.unwrap_or_default()))
    }
}

fn only(span: Range<usize>) -> Spans {
    Spans::from_iter([span])
}

fn backtracks(retry: u32) -> usize {
    FIRST_BACKTRACKS.saturating_mul(4usize.saturating_pow(retry))
}

fn build(source: &str, retry: u32) -> Result<Regex, String> {
    RegexBuilder::new(source).backtrack_limit(backtracks(retry)).build().map_err(|error| error.to_string())
}

/// The one text that `source` matches, if it has only ordinary characters and escaped special ones.
fn plain_text(source: &str) -> Option<String> {
    let is_special = |c: &char| r"\.+*?()|[]{}^$".contains(*c);
    let (mut text, mut chars) = (String::new(), source.chars());
    while let Some(c) = chars.next() {
        text.push(if c == '\\' {
            chars.next().filter(is_special)
        } else {
            Some(c).filter(|c| !is_special(c))
        }?);
    }
    Some(text).filter(|text| !text.is_empty())
}

fn expand(mut template: &str, text: &str, groups: &[Range<usize>], output: &mut String) {
    while let Some((before, after)) = template.split_once('$')
        && let Some((number, rest)) = after.strip_prefix('{').and_then(|after| after.split_once('}'))
    {
        let group = number.parse().ok().and_then(|number: usize| groups.get(number));
        output.extend([before, group.map_or("$", |group| &text[group.clone()])]);
        template = rest;
    }
    output.push_str(template);
}

/// A [`Backtracking`] of generated code, compiled when it is first used.
pub struct StaticBacktracking(&'static str, &'static str, OnceLock<Backtracking>);

impl StaticBacktracking {
    /// `translated` must have compiled once already.
    pub const fn new(translated: &'static str, as_written: &'static str) -> Self {
        StaticBacktracking(translated, as_written, OnceLock::new())
    }

    /// The compiled expression.
    #[inline]
    pub fn get(&self) -> &Backtracking {
        self.2.get_or_init(|| Backtracking::new(self.0, self.1).expect("the compiler checked it"))
    }
}

impl fmt::Debug for Backtracking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "/{}/", self.as_written())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_text_goes_without_an_engine() {
        assert_eq!(plain_text(r"a-b \(1\.5\)").as_deref(), Some("a-b (1.5)"));
        for source in ["", "a.", r"\d", r"\<", "a|b"] {
            assert_eq!(plain_text(source), None, "{source}");
        }
    }

    #[test]
    fn endless_backtracking_is_an_error_that_names_the_regex() {
        let regex = Backtracking::new(r"^(a|aa)+\1(?=b)", "mine").unwrap();
        let text = "a".repeat(80) + "cb";
        assert_eq!(regex.replace(text.into(), ""), Err(Error::Backtracking("mine".into())));
    }

    #[test]
    fn a_long_text_is_not_mistaken_for_endless_backtracking() {
        let regex = Backtracking::new(r"(\w)\1", "").unwrap();
        let text = "ab".repeat(1_500_000);
        assert!(regex.replace((text.clone() + "cc").into(), "").unwrap() == text);
    }
}
