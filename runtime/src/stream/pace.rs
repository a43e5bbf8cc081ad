//! Decides when to run the matcher. Each run reads again what the last one left, so running for every
//! chunk is prompt, and is quadratic where much is left.

/// Bytes that may be read again: at first, for each chunk, and as a share of the input.
const FIRST_ALLOWANCE: usize = 4 << 20;
const ALLOWANCE_PER_CHUNK: usize = 1024;
const INPUT_PER_ALLOWED_BYTE: usize = 16;
/// With no allowance left, a run waits for this many times what it would read again, within a bound.
const PATIENCE: usize = 8;
const MOST_PATIENT_BYTES: usize = 1 << 20;

pub(super) struct Pace {
    allowance: usize,
    /// What the last run left, and what has come since.
    left: usize,
    fresh: usize,
    may_have_completed: bool,
}

impl Pace {
    pub fn new() -> Pace {
        Pace { allowance: FIRST_ALLOWANCE, left: 0, fresh: 0, may_have_completed: false }
    }

    /// Takes in a chunk of `length` bytes.
    pub fn is_due(&mut self, length: usize, may_complete: bool) -> bool {
        self.allowance =
            (self.allowance + ALLOWANCE_PER_CHUNK + length / INPUT_PER_ALLOWED_BYTE).min(FIRST_ALLOWANCE);
        self.fresh += length;
        self.may_have_completed |= may_complete && length > 0;
        let enough = self.left.saturating_mul(PATIENCE).min(MOST_PATIENT_BYTES).max(self.left);
        self.may_have_completed && (self.left <= self.allowance || self.fresh >= enough)
    }

    /// Says that a run has left this many bytes.
    pub fn ran(&mut self, left: usize) {
        *self = Pace {
            allowance: self.allowance.saturating_sub(self.left),
            left,
            fresh: 0,
            may_have_completed: false,
        };
    }
}
