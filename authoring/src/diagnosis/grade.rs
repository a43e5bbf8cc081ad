//! How nearly a candidate passes, and which of two misses is the nearer.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::location::Location;
use super::mismatch::{Mismatch, Problem};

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

/// How many candidates that miss are followed further.
const FOLLOWED_MISSES: usize = 300;

/// How nearly a candidate passes. It has a mismatch exactly if it does not.
#[derive(Clone, Default)]
pub(super) struct Grade {
    /// The sum of what its misses cost.
    pub loss: f32,
    /// How many tests it passes.
    pub passed: usize,
    /// Of its mismatches, the first in the pattern.
    pub mismatch: Option<Arc<Mismatch>>,
}

/// What is being tested, and by which part of the pattern.
#[derive(Clone, Default)]
pub(super) struct Focus {
    pub place: Range<usize>,
    pub location: Option<Location>,
    /// The attribute that it is the value of.
    pub attribute: Option<String>,
}

impl Grade {
    pub const PASSED: Grade = Grade { loss: 0.0, passed: 1, mismatch: None };

    pub fn failed(loss: f32, mismatch: Mismatch) -> Grade {
        Grade { loss, passed: 0, mismatch: Some(Arc::new(mismatch)) }
    }

    pub fn is_exact(&self) -> bool {
        self.mismatch.is_none()
    }

    pub fn is_close(&self) -> bool {
        self.loss <= loss::CLOSE
    }

    fn step(&self) -> usize {
        self.mismatch.as_ref().map_or(usize::MAX, |mismatch| mismatch.step)
    }

    pub fn and(self, other: Grade) -> Grade {
        let mismatch = if other.step() < self.step() { other.mismatch } else { self.mismatch };
        Grade { loss: self.loss + other.loss, passed: self.passed + other.passed, mismatch }
    }

    pub fn amend(mut self, change: impl FnOnce(&mut Mismatch)) -> Grade {
        if let Some(mismatch) = &mut self.mismatch {
            change(Arc::make_mut(mismatch));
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
pub(super) fn best(candidates: impl IntoIterator<Item = (Grade, Option<Location>)>) -> Option<Grade> {
    let better = |best: (Grade, Option<Location>), next: (Grade, Option<Location>)| {
        let is_inside =
            best.1.as_ref().zip(next.1.as_ref()).is_some_and(|(outer, inner)| outer.contains(inner));
        match next.0.compare(&best.0) {
            Ordering::Less => next,
            Ordering::Equal => {
                let is_better = is_inside && (next.0.passed > 1 || next.0.is_close());
                let ((winner, location), (other, _)) = if is_better { (next, best) } else { (best, next) };
                (
                    winner.amend(|mismatch| other.mismatch.iter().for_each(|other| mismatch.tie_with(other))),
                    location,
                )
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

impl Focus {
    pub fn lacks(
        &self,
        loss: f32,
        literal: &str,
        wanted: String,
        found: Option<String>,
        is_alike: bool,
    ) -> Grade {
        let problem = Problem::Missing { wanted, found, is_alike };
        let mismatch = Mismatch::new(self.place.clone(), problem, self.location.clone());
        Grade::failed(loss, Mismatch { literal: literal.to_owned(), ..mismatch })
    }

    pub fn fails(&self, loss: f32, message: impl Into<String>) -> Grade {
        let problem = Problem::Other(message.into());
        Grade::failed(loss, Mismatch::new(self.place.clone(), problem, self.location.clone()))
    }

    pub fn on(&self, location: Option<Location>) -> Focus {
        Focus {
            place: self.place.clone(),
            location: location.or_else(|| self.location.clone()),
            attribute: None,
        }
    }
}
