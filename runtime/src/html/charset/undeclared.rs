//! The charset of a document that declares none.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Guessing is slow, and has long since settled this far after the first byte that is not ASCII.
pub(super) const GUESS_BYTES: usize = 1024 * 1024;
/// The guess looks at this much ASCII before that byte.
pub(super) const LEAD_BYTES: usize = 2;

/// The evidence for and against UTF-8, in bytes that may come in chunks.
#[derive(Default)]
pub(super) struct Tally {
    /// Sequences of several bytes.
    pub well_formed: usize,
    pub malformed: usize,
    /// The start of a sequence that the last chunk ended in.
    begun: Vec<u8>,
}

impl Tally {
    pub fn of(document: &[u8]) -> Tally {
        let mut tally = Tally::default();
        tally.add(document, true);
        tally
    }

    pub fn is_utf8(&self) -> bool {
        self.malformed <= self.well_formed
    }

    pub fn add(&mut self, mut bytes: &[u8], is_last: bool) {
        while !self.begun.is_empty()
            && let [next, rest @ ..] = bytes
        {
            let mut begun = std::mem::take(&mut self.begun);
            begun.push(*next);
            self.count(&begun);
            bytes = rest;
        }
        self.count(bytes);
        if is_last && !std::mem::take(&mut self.begun).is_empty() {
            self.malformed += 1;
        }
    }

    fn count(&mut self, bytes: &[u8]) {
        let (valid, rest) = bytes.split_at(Encoding::utf8_valid_up_to(bytes));
        self.well_formed += first_bytes_in(valid);
        let mut chunks = rest.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            self.well_formed += first_bytes_in(chunk.valid().as_bytes());
            let may_go_on =
                || str::from_utf8(chunk.invalid()).is_err_and(|error| error.error_len().is_none());
            if chunks.peek().is_none() && may_go_on() {
                self.begun.extend_from_slice(chunk.invalid());
            } else {
                self.malformed += usize::from(!chunk.invalid().is_empty());
            }
        }
    }
}

/// How many sequences of several bytes some valid UTF-8 has.
fn first_bytes_in(valid: &[u8]) -> usize {
    // Sums of a byte's width keep the loop in wide vectors.
    let in_block = |block: &[u8]| block.iter().map(|&byte| u8::from(byte >= 0xC0)).sum::<u8>();
    valid.chunks(128).map(|block| usize::from(in_block(block))).sum()
}

/// The charset of a document that is not UTF-8.
pub(super) fn guess(bytes: &[u8]) -> &'static Encoding {
    let first = Encoding::ascii_valid_up_to(bytes);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Not marked as the end: a download cut off inside a character keeps its charset.
    detector.feed(&bytes[first.saturating_sub(LEAD_BYTES)..bytes.len().min(first + GUESS_BYTES)], false);
    detector.guess(None, Utf8Detection::Deny)
}
