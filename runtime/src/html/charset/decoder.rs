//! Decodes a document whose bytes arrive in chunks, as [`read`](super::read) would decode the whole.
//!
//! ASCII is passed on at once. Other bytes are held until their charset is declared or all but certain.
//! If the whole document turns out to have another after all, that is an error.

use encoding_rs::{CoderResult, Encoding, UTF_8};

use super::undeclared::{GUESS_BYTES, LEAD_BYTES};
use super::{Hints, PRESCAN_BYTES, Tally, declaration};
use crate::error::StreamError;

/// Enough to tell a BOM, and UTF-16 without one.
const FIRST_BYTES: usize = 6;
/// It starts a switch of ISO-2022-JP, in which all bytes are ASCII.
const ESCAPE: u8 = 0x1B;
/// Once a malformed sequence has been seen, one kind of sequence must lead by this many to decide.
const CLEAR_LEAD: usize = 16;
/// With this much held, any lead decides.
const MOST_HELD_BYTES: usize = 16 << 20;
/// The search for a declaration starts at the top, so further down it is made only now and then.
const PROMPTLY_SCANNED_BYTES: usize = 4096;

pub(crate) struct Decoder {
    hints: Hints,
    /// The bytes that may declare a charset.
    start: Vec<u8>,
    /// How many of them have been searched, and what they declare.
    scanned: usize,
    declared: Option<&'static Encoding>,
    is_past_head: bool,
    tally: Tally,
    /// The last ASCII that was passed on, which is `lead` bytes, and then the bytes that are held.
    held: Vec<u8>,
    lead: usize,
    /// `None` while only ASCII has been passed on.
    decoder: Option<encoding_rs::Decoder>,
}

impl Decoder {
    pub fn new(hints: Hints) -> Decoder {
        Decoder {
            hints,
            start: Vec::new(),
            scanned: 0,
            declared: None,
            is_past_head: false,
            tally: Tally::default(),
            held: Vec::new(),
            lead: 0,
            decoder: None,
        }
    }

    /// The document's charset, as far as it is known.
    pub fn charset(&self) -> &'static Encoding {
        self.decoder.as_ref().map(encoding_rs::Decoder::encoding).or(self.declared).unwrap_or(UTF_8)
    }

    /// Appends what can be decoded to `text`.
    pub fn push(&mut self, bytes: &[u8], is_last: bool, text: &mut String) -> Result<(), StreamError> {
        self.prescan(bytes, is_last);
        if self.declared.is_none() {
            self.tally.add(bytes, is_last);
        }
        let is_contradicted = |used: &'static Encoding| match self.declared {
            Some(declared) => declared != used,
            None if is_last => self.tally.is_utf8() != (used == UTF_8),
            None => used == UTF_8 && self.tally.malformed >= self.tally.well_formed + CLEAR_LEAD,
        };
        if self.decoder.as_ref().is_some_and(|decoder| is_contradicted(decoder.encoding())) {
            return Err(StreamError::Charset);
        }
        if let Some(decoder) = &mut self.decoder {
            decode(decoder, bytes, is_last, text);
            return Ok(());
        }
        self.held.extend_from_slice(bytes);
        if self.start.len() < FIRST_BYTES && !is_last {
            return Ok(());
        }
        if self.declared.is_none_or(Encoding::is_ascii_compatible) {
            self.pass_ascii(text);
        }
        if let Some(encoding) = self.decide(is_last) {
            let decoder = self.decoder.insert(encoding.new_decoder_without_bom_handling());
            decode(decoder, &std::mem::take(&mut self.held)[self.lead..], is_last, text);
        }
        Ok(())
    }

    fn prescan(&mut self, bytes: &[u8], is_last: bool) {
        let known = self.start.len();
        self.start.extend_from_slice(&bytes[..bytes.len().min(PRESCAN_BYTES - known)]);
        let length = self.start.len();
        // Only a tag's end can complete a declaration.
        let is_due = if length <= PROMPTLY_SCANNED_BYTES {
            known < FIRST_BYTES || bytes.contains(&b'>')
        } else {
            length >= self.scanned + self.scanned / 16
        };
        if length > self.scanned && (is_due || is_last || length == PRESCAN_BYTES) {
            (self.scanned, self.declared) = (length, self.hints.declared(&self.start));
            self.is_past_head |= length == PRESCAN_BYTES
                || (self.declared.is_none() && declaration::is_past_head(&self.start, self.hints.format));
        }
    }

    /// Passes on the ASCII that the held bytes start with.
    fn pass_ascii(&mut self, text: &mut String) {
        let held = &self.held[self.lead..];
        // The test for all of it is many times faster than the search for its end.
        let ascii = if held.is_ascii() { held } else { &held[..Encoding::ascii_valid_up_to(held)] };
        let may_switch = self.declared.is_none() && self.scanned < PRESCAN_BYTES;
        let ascii = &ascii[..memchr::memchr(ESCAPE, ascii).filter(|_| may_switch).unwrap_or(ascii.len())];
        text.push_str(simdutf8::basic::from_utf8(ascii).unwrap_or_default());
        let passed = self.lead + ascii.len();
        self.lead = passed.min(LEAD_BYTES);
        self.held.drain(..passed - self.lead);
    }

    /// The charset of the held bytes, if there are any and it can be told yet.
    fn decide(&mut self, is_last: bool) -> Option<&'static Encoding> {
        let held = self.held.len() - self.lead;
        if held == 0 {
            return None;
        }
        if self.scanned < self.start.len() && self.is_past_head {
            (self.scanned, self.declared) = (self.start.len(), self.hints.declared(&self.start));
        }
        let Tally { well_formed, malformed, .. } = self.tally;
        let is_clear = if malformed == 0 {
            // The first bytes of a word in another charset may look like UTF-8.
            well_formed >= CLEAR_LEAD || (well_formed > 0 && self.held.last().is_some_and(u8::is_ascii))
        } else {
            well_formed >= malformed + CLEAR_LEAD
                || (malformed >= well_formed + CLEAR_LEAD && held >= GUESS_BYTES)
        };
        let is_due = is_last || (self.is_past_head && is_clear) || held >= MOST_HELD_BYTES;
        self.declared.or_else(|| {
            is_due.then(|| {
                if self.tally.is_utf8() { UTF_8 } else { self.hints.inferred(&self.start, &self.held) }
            })
        })
    }
}

fn decode(decoder: &mut encoding_rs::Decoder, mut bytes: &[u8], is_last: bool, text: &mut String) {
    loop {
        text.reserve(bytes.len() + bytes.len() / 2 + 16);
        let (result, read, _) = decoder.decode_to_string(bytes, text, is_last);
        if result == CoderResult::InputEmpty {
            return;
        }
        bytes = &bytes[read..];
    }
}
