//! What is kept beside each value: where it came from, and what went wrong on the way.

use super::location::Location;
use super::mismatch::Mismatch;

#[derive(Clone, Default)]
pub struct Trace {
    /// What was captured.
    pub locations: Vec<Location>,
    /// Why there is no value.
    pub miss: Option<Mismatch>,
    /// How many single values came from several matches.
    pub several: u64,
    /// How many values could not be converted, and why the first could not.
    pub unconverted: u64,
    pub unconverted_because: Option<Mismatch>,
    /// How many of those a list has left out.
    pub left_out: u64,
    /// A script or style whose text has become a part of the value.
    pub code: Option<Code>,
}

/// A script or a style.
#[derive(Clone)]
pub struct Code {
    /// The start of its text, without spaces.
    pub start: String,
    /// Where it is, and which part of the pattern read it.
    pub mismatch: Mismatch,
}

impl Trace {
    /// Adds the trace of another value.
    pub(super) fn extend(&mut self, other: Trace) {
        self.locations.extend(other.locations);
        self.several += other.several;
        self.unconverted += other.unconverted;
        self.left_out += other.left_out;
        self.code = self.code.take().or(other.code);
        self.miss = self.miss.take().or(other.miss);
        self.unconverted_because = self.unconverted_because.take().or(other.unconverted_because);
    }
}
