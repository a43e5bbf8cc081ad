//! A part of the pattern that found nothing, and the nearest miss in the page.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use scrapec_compiler::Unoptimized;

use super::location::Location;
use super::text::shortened;

/// The longest stretch that is underlined.
const UNDERLINED_BYTES: usize = 80;
/// How many equally near misses are listed.
const TIES: usize = 5;

/// A part of the pattern that found nothing.
#[derive(Clone)]
pub struct Mismatch {
    /// Where the step that has it starts in the pattern. The later, the further matching got.
    pub(super) step: usize,
    /// The bytes of the pattern.
    pub(super) place: Range<usize>,
    /// The text in that place that the page lacks, if it can be named.
    pub(super) literal: String,
    pub(super) problem: Problem,
    /// The nearest miss, or else where the part looked.
    pub(super) near: Option<Location>,
    /// Other misses that are just as near: what the page has there, and where.
    pub(super) ties: Vec<(String, Location)>,
    /// The last part of the pattern that matched, and what it matched.
    pub(super) reached: Option<(Range<usize>, Location)>,
    /// A match that lies outside the stretch which was searched.
    pub(super) elsewhere: Option<Location>,
    /// Why each later alternative found nothing either.
    pub(super) alternatives: Vec<Mismatch>,
}

#[derive(Clone)]
pub(super) enum Problem {
    /// Both are written as a page would have them.
    Missing {
        wanted: String,
        found: Option<String>,
        is_alike: bool,
    },
    Other(String),
}

impl Mismatch {
    pub(super) fn new(place: Range<usize>, problem: Problem, near: Option<Location>) -> Mismatch {
        Mismatch {
            step: place.start,
            place,
            literal: String::new(),
            problem,
            near,
            ties: Vec::new(),
            reached: None,
            elsewhere: None,
            alternatives: Vec::new(),
        }
    }

    /// One mismatch for those of several alternatives, which come in any order and with repeats.
    pub(super) fn of_alternatives(all: impl Iterator<Item = Mismatch>) -> Option<Mismatch> {
        let flattened =
            all.flat_map(|mut one| std::mem::take(&mut one.alternatives).into_iter().chain([one]));
        let mut all = Vec::from_iter(flattened);
        all.sort_by_key(|one| one.place.start);
        all.dedup_by_key(|one| one.place.start);
        let mut all = all.into_iter();
        all.next().map(|first| Mismatch { alternatives: all.collect(), ..first })
    }

    /// What the page has in place of what is wanted, if the two are not alike.
    fn unlike(&self) -> Option<(&String, &Location)> {
        let Problem::Missing { found, is_alike: false, .. } = &self.problem else { return None };
        found.as_ref().zip(self.near.as_ref())
    }

    /// Remembers another miss of the same part of the pattern.
    pub(super) fn tie_with(&mut self, other: &Mismatch) {
        let theirs =
            other.unlike().into_iter().chain(other.ties.iter().map(|(found, location)| (found, location)));
        for (found, location) in theirs.filter(|_| other.literal == self.literal) {
            let is_new = self.unlike().is_some_and(|(own, _)| own != found)
                && self.ties.iter().all(|(known, _)| known != found);
            if is_new && self.ties.len() < TIES {
                self.ties.push((found.clone(), location.clone()));
            }
        }
    }

    fn message(&self) -> String {
        match &self.problem {
            Problem::Missing { wanted, found, is_alike } => {
                let found = found.as_ref().map(|found| shortened(found)).map(|found| match is_alike {
                    true => format!("; `{found}` is"),
                    false => format!("; the nearest is `{found}`"),
                });
                format!("`{}` is not here{}", shortened(wanted), found.unwrap_or_default())
            }
            Problem::Other(message) => message.clone(),
        }
    }

    /// Its place, narrowed to the literal if that is spelled out there.
    fn narrowed(&self, pattern: &str) -> Range<usize> {
        let written = pattern.get(self.place.clone()).unwrap_or_default().to_ascii_lowercase();
        let literal = self.literal.to_ascii_lowercase();
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let stands_alone = |&at: &usize| {
            !written[..at].ends_with(is_word) && !written[at + literal.len()..].starts_with(is_word)
        };
        let found = written.match_indices(&literal).map(|(at, _)| at).find(stands_alone);
        match found.filter(|_| !literal.is_empty()) {
            Some(at) => self.place.start + at..self.place.start + at + literal.len(),
            None => self.place.clone(),
        }
    }

    /// The message after `heading`, with excerpts of the pattern and of the page called `name`.
    pub fn render(&self, heading: &str, unoptimized: &Unoptimized, name: &str, input: &str) -> String {
        let (pattern, pattern_name) = (unoptimized.text(), unoptimized.name());
        let title = Level::ERROR.no_name().primary_title(format!("{heading}: {}", self.message()));
        let mut group = Group::with_title(title);
        if !self.place.is_empty() {
            group = group.element(excerpt(&pattern, self.narrowed(&pattern), pattern_name.to_owned(), ""));
        }
        let called = |kind: Option<&str>| kind.map_or(name.to_owned(), |kind| format!("{kind} {name}"));
        let is_miss = matches!(self.problem, Problem::Missing { found: Some(_), .. });
        let locations = [
            (&self.near, if is_miss { "the nearest miss" } else { "it looked here" }),
            (&self.elsewhere, "this would match, but it is not where the pattern looks"),
        ];
        for (location, label) in locations {
            if let Some((text, range, kind)) = location.as_ref().map(|location| location.shown(input)) {
                group = group.element(excerpt(text, range, called(kind), label));
            }
        }
        for (found, location) in self.ties.iter().filter(|_| is_miss) {
            let (text, range, kind) = location.shown(input);
            let note = format!(
                "just as near is `{}`, at {}:{}",
                shortened(found),
                called(kind),
                line_of(text, range.start)
            );
            group = group.element(Level::NOTE.message(note));
        }
        if let Some((place, location)) = &self.reached {
            let (text, range, kind) = location.shown(input);
            let written = shortened(pattern.get(place.clone()).unwrap_or_default());
            let (line, its_line) = (line_of(&pattern, place.start), line_of(text, range.start));
            let note = format!(
                "the last part to match was `{written}` of line {line}, at line {its_line} of {}",
                called(kind)
            );
            group = group.element(Level::NOTE.message(note));
        }
        let own = Renderer::plain().term_width(120).render(&[group]);
        let later =
            self.alternatives.iter().map(|one| one.render("the next alternative", unoptimized, name, input));
        later.fold(own, |all, one| format!("{all}\n{one}"))
    }
}

fn line_of(text: &str, offset: usize) -> usize {
    1 + text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count()
}

/// The first line of `range` that is not blank.
fn excerpt<'t>(
    text: &'t str,
    range: Range<usize>,
    name: String,
    label: &'t str,
) -> Snippet<'t, Annotation<'t>> {
    let (start, end) = (text.floor_char_boundary(range.start), text.floor_char_boundary(range.end));
    let start = text[start..end].find(|c: char| !c.is_whitespace()).map_or(start, |blank| start + blank);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
    let end = text.floor_char_boundary(end.min(line_end).min(start + UNDERLINED_BYTES));
    let underline = AnnotationKind::Primary.span(start - line_start..end - line_start);
    Snippet::source(&text[line_start..line_end])
        .path(name)
        .line_start(line_of(text, start))
        .annotation(underline.label(Some(label).filter(|label| !label.is_empty())))
}
