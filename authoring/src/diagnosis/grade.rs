//! How nearly a candidate passes, and which of two misses is the nearer.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::fault::{Fault, Problem};
use super::{Spot, Tracer};

/// What each kind of miss costs. A name says less than a value, so a wrong one is never close.
pub(super) mod loss {
    /// The most that a close miss costs.
    pub const CLOSE: f32 = 0.5;
    pub const ALIKE_NAME: f32 = 0.6;
    /// The element is of the right kind, and has something that is ruled out.
    pub const RULED_OUT: f32 = 0.85;
    pub const OTHER_NAME: f32 = 0.9;
    pub const OTHER_VALUE: f32 = 1.0;
    /// Some other part of the pattern accounts for it.
    pub const CLAIMED_VALUE: f32 = 1.05;
    pub const NO_ATTRIBUTE: f32 = 1.1;
    pub const NOTHING: f32 = 2.0;
    /// Candidates this near to the best are worth following further.
    pub const MARGIN: f32 = 0.15;
}

/// Texts count as alike from this similarity on.
const ALIKE: f64 = 0.6;
/// How much of a text is compared.
const COMPARED_BYTES: usize = 240;
/// How many candidates that miss are followed further.
const FOLLOWED_MISSES: usize = 300;

#[derive(Clone, Default)]
pub(super) struct Grade {
    pub loss: f32,
    /// How many tests it passes.
    pub passed: usize,
    /// Of its faults, the first in the pattern.
    pub fault: Option<Arc<Fault>>,
}

/// What is being tested, and by which part of the pattern.
#[derive(Clone, Default)]
pub(super) struct Focus {
    pub place: Range<usize>,
    pub spot: Option<Spot>,
    /// The attribute that it is the value of.
    pub attribute: Option<String>,
}

impl Grade {
    pub const PASSED: Grade = Grade { loss: 0.0, passed: 1, fault: None };

    pub fn failed(loss: f32, fault: Fault) -> Grade {
        Grade { loss, passed: 0, fault: Some(Arc::new(fault)) }
    }

    pub fn is_exact(&self) -> bool {
        self.fault.is_none()
    }

    pub fn is_close(&self) -> bool {
        self.loss <= loss::CLOSE
    }

    fn step(&self) -> usize {
        self.fault.as_ref().map_or(usize::MAX, |fault| fault.step)
    }

    pub fn and(self, other: Grade) -> Grade {
        let fault = if other.step() < self.step() { other.fault } else { self.fault };
        Grade { loss: self.loss + other.loss, passed: self.passed + other.passed, fault }
    }

    pub fn amend(mut self, change: impl FnOnce(&mut Fault)) -> Grade {
        if let Some(fault) = &mut self.fault {
            change(Arc::make_mut(fault));
        }
        self
    }

    /// Close misses come first. Of the others, those that got furthest.
    pub fn compare(&self, other: &Grade) -> Ordering {
        let progress = |grade: &Grade| if grade.is_close() { usize::MAX } else { grade.step() };
        progress(other).cmp(&progress(self)).then(self.loss.total_cmp(&other.loss))
    }
}

/// The best of some candidates. Of equals it is the first, or the innermost of those inside that one.
pub(super) fn best(candidates: impl IntoIterator<Item = (Grade, Option<Spot>)>) -> Option<Grade> {
    let better = |best: (Grade, Option<Spot>), next: (Grade, Option<Spot>)| {
        let is_inside =
            best.1.as_ref().zip(next.1.as_ref()).is_some_and(|(outer, inner)| outer.contains(inner));
        match next.0.compare(&best.0) {
            Ordering::Less => next,
            Ordering::Equal => {
                let is_better = is_inside && (next.0.passed > 1 || next.0.is_close());
                let ((winner, spot), (other, _)) = if is_better { (next, best) } else { (best, next) };
                (winner.amend(|fault| other.fault.iter().for_each(|other| fault.tie_with(other))), spot)
            }
            Ordering::Greater => best,
        }
    };
    candidates.into_iter().reduce(better).map(|(grade, _)| grade)
}

/// Drops the candidates that are too far behind for later steps to make up for it.
pub(super) fn narrow_down<T>(candidates: &mut Vec<T>, grade: impl Fn(&T) -> &Grade) {
    let Some(leader) = candidates.iter().map(&grade).min_by(|a, b| a.compare(b)).cloned() else { return };
    candidates.retain(|one| {
        let one = grade(one);
        one.is_close() || one.step() == leader.step() && one.loss <= leader.loss + loss::MARGIN
    });
    candidates.sort_by(|a, b| grade(a).compare(grade(b)));
    candidates.truncate(candidates.partition_point(|one| grade(one).is_exact()) + FOLLOWED_MISSES);
}

/// From 0 to 1: how like `wanted` is `actual`, or the most alike run of its words.
fn similarity(wanted: &str, actual: &str) -> f64 {
    let of = |actual: &str| {
        let (short, long) = if wanted.len() < actual.len() { (wanted, actual) } else { (actual, wanted) };
        let share = short.len() as f64 / long.len().max(1) as f64;
        if short.len() >= 3 && long.contains(short) && (short == wanted || share >= 0.4) {
            ALIKE + (1.0 - ALIKE) * share
        } else {
            let by_edits =
                if share < ALIKE { 0.0 } else { strsim::normalized_damerau_levenshtein(wanted, actual) };
            if shares_stem(wanted, actual) { by_edits.max(ALIKE) } else { by_edits }
        }
    };
    let words = Vec::from_iter(actual.split(' '));
    // A run of words counts for a little less than the whole.
    let runs = words.windows(wanted.split(' ').count()).map(|run| 0.97 * of(&run.join(" ")));
    runs.fold(of(actual), f64::max)
}

/// Whether `actual` has three quarters of `wanted` from one of its ends, and at least four bytes.
fn shares_stem(wanted: &str, actual: &str) -> bool {
    let spare = wanted.len().saturating_sub((wanted.len() * 3).div_ceil(4).max(4));
    let ends = [wanted.get(..wanted.len() - spare), wanted.get(spare..)];
    spare > 0 && ends.into_iter().flatten().any(|stem| actual.contains(stem))
}

fn comparable(text: &str) -> String {
    let text = text.trim_start();
    Vec::from_iter(text[..text.floor_char_boundary(COMPARED_BYTES)].split_whitespace())
        .join(" ")
        .to_lowercase()
}

impl Tracer<'_, '_> {
    /// The grade of a value that is `actual` and should be `wanted`. `spell` writes each for the message.
    pub(super) fn wrong_value(
        &self,
        wanted: &str,
        actual: &str,
        focus: &Focus,
        spell: impl Fn(&str) -> String,
    ) -> Grade {
        let (ours, theirs) = (comparable(wanted), comparable(actual));
        let is_claimed = ours != theirs && self.subject.shape.literals.contains(&theirs);
        let similarity = if is_claimed { 0.0 } else { similarity(&ours, &theirs) };
        let loss = match similarity {
            ALIKE.. => loss::CLOSE * ((1.1 - similarity) / (1.1 - ALIKE)) as f32,
            _ if is_claimed || theirs.is_empty() => loss::CLAIMED_VALUE,
            _ => loss::OTHER_VALUE,
        };
        let found = Some(spell(actual[..actual.floor_char_boundary(4 * COMPARED_BYTES)].trim()));
        let found = found.filter(|found| !found.is_empty());
        Grade::failed(loss, focus.missing(wanted, spell(wanted), found, similarity >= ALIKE))
    }

    /// The grade of an element that is called `actual` and should be called `wanted`.
    pub(super) fn wrong_name(&self, wanted: &str, actual: &str, focus: &Focus) -> Grade {
        let is_heading = |name: &str| matches!(name.as_bytes(), [b'h', b'1'..=b'6']);
        let is_alike = !self.subject.shape.literals.contains(actual)
            && (is_heading(wanted) && is_heading(actual)
                || wanted.len() > 3 && similarity(wanted, actual) >= ALIKE);
        let found = focus.spot.as_ref().map(|spot| spot.sample(self.input)).filter(|tag| !tag.is_empty());
        let found = found.map_or_else(
            || format!("<{actual}>"),
            |tag| tag[..tag.floor_char_boundary(COMPARED_BYTES)].to_owned(),
        );
        let loss = if is_alike { loss::ALIKE_NAME } else { loss::OTHER_NAME };
        Grade::failed(loss, focus.missing(wanted, format!("<{wanted}>"), Some(found), is_alike))
    }
}

impl Focus {
    pub fn missing(&self, literal: &str, wanted: String, found: Option<String>, is_alike: bool) -> Fault {
        let problem = Problem::Missing { wanted, found, is_alike };
        Fault { literal: literal.to_owned(), ..Fault::new(self.place.clone(), problem, self.spot.clone()) }
    }

    pub fn fails(&self, loss: f32, message: impl Into<String>) -> Grade {
        Grade::failed(loss, Fault::new(self.place.clone(), Problem::Other(message.into()), self.spot.clone()))
    }

    pub fn on(&self, spot: Option<Spot>) -> Focus {
        Focus { place: self.place.clone(), spot: spot.or_else(|| self.spot.clone()), attribute: None }
    }
}
