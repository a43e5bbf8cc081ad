//! Decodes a document whose bytes arrive in chunks, as [`decode`](super::decode) would decode the whole.

use encoding_rs::{CoderResult, Encoding, UTF_8};

use super::{GUESS_BYTES, PRESCAN_BYTES, declaration, declared, guess};
use crate::stream::StreamError;

/// Enough to tell a BOM, and UTF-16 without one.
const FIRST_BYTES: usize = 6;
/// The guess looks at this much ASCII before the first byte that is not.
const LEAD_BYTES: usize = 2;
const CHARACTER_BYTES: usize = 4;
/// It starts a switch of ISO-2022-JP, in which all bytes are ASCII.
const ESCAPE: u8 = 0x1B;

pub(crate) struct Decoder {
    content_type: Option<String>,
    state: State,
    /// The bytes that may declare a charset.
    start: Vec<u8>,
    /// Bytes that are not yet decoded.
    held: Vec<u8>,
    /// The last ASCII that was passed on.
    lead: Vec<u8>,
}

enum State {
    /// All has been ASCII, which any charset that may still be named reads alike.
    Ascii,
    /// Nothing is declared, and what came was valid UTF-8.
    AssumedUtf8,
    Utf8,
    Other(encoding_rs::Decoder),
}

impl Decoder {
    pub fn new(content_type: Option<String>) -> Decoder {
        Decoder { content_type, state: State::Ascii, start: Vec::new(), held: Vec::new(), lead: Vec::new() }
    }

    /// Appends what can be decoded to `text`, even if there is an error.
    pub fn push(&mut self, mut bytes: &[u8], is_last: bool, text: &mut String) -> Result<(), StreamError> {
        let known = self.start.len();
        self.start.extend_from_slice(&bytes[..bytes.len().min(PRESCAN_BYTES - known)]);
        let is_scanned = is_last || self.start.len() == PRESCAN_BYTES;
        if matches!(self.state, State::Ascii) {
            if self.held.is_empty() && known >= FIRST_BYTES {
                bytes = self.pass_ascii(bytes, text);
            }
            self.held.extend_from_slice(bytes);
            let is_first = known < FIRST_BYTES;
            if is_first && self.start.len() < FIRST_BYTES && !is_last {
                return Ok(());
            }
            // Only a tag's end can complete a declaration, and searching for one starts at the top.
            let may_be_declared = known < PRESCAN_BYTES && (is_scanned || bytes.contains(&b'>'));
            let may_be_guessed =
                self.held.len() - bytes.len() < CHARACTER_BYTES || self.held.len() >= GUESS_BYTES;
            let may_decide = is_first || is_last || may_be_declared || may_be_guessed;
            if self.held.is_empty() || !may_decide {
                return Ok(());
            }
            let held = std::mem::take(&mut self.held);
            let rest = self.decide(&held, is_first, is_scanned, is_last, text);
            match self.state {
                State::Ascii if rest.len() == held.len() => self.held = held,
                State::Ascii => self.held = rest.to_vec(),
                _ => self.decode(rest, is_last, text)?,
            }
            return Ok(());
        }
        if is_scanned
            && known < PRESCAN_BYTES
            && self.declared().is_some_and(|named| named != self.encoding())
        {
            return Err(StreamError::Charset);
        }
        self.decode(bytes, is_last, text)
    }

    fn declared(&self) -> Option<&'static Encoding> {
        declared(&self.start, self.content_type.as_deref())
    }

    fn encoding(&self) -> &'static Encoding {
        if let State::Other(decoder) = &self.state { decoder.encoding() } else { UTF_8 }
    }

    /// Passes on the ASCII that `bytes` start with, and gives the rest.
    fn pass_ascii<'b>(&mut self, bytes: &'b [u8], text: &mut String) -> &'b [u8] {
        let ascii = &bytes[..Encoding::ascii_valid_up_to(bytes)];
        let (ascii, rest) = bytes.split_at(memchr::memchr(ESCAPE, ascii).unwrap_or(ascii.len()));
        text.push_str(simdutf8::basic::from_utf8(ascii).unwrap_or_default());
        self.lead.extend_from_slice(&ascii[ascii.len().saturating_sub(LEAD_BYTES)..]);
        self.lead.drain(..self.lead.len().saturating_sub(LEAD_BYTES));
        rest
    }

    /// Settles the charset if that can be done yet, and gives the part of `held` that is left to decode.
    fn decide<'b>(
        &mut self,
        mut held: &'b [u8],
        is_first: bool,
        is_scanned: bool,
        is_last: bool,
        text: &mut String,
    ) -> &'b [u8] {
        let mut encoding = self.declared();
        if encoding.is_none() && is_first {
            held = self.pass_ascii(held, text);
        }
        if encoding.is_none() && !held.is_empty() {
            match simdutf8::compat::from_utf8(held)
                .err()
                .filter(|error| is_last || error.error_len().is_some())
            {
                Some(error) if is_last || held.len() >= error.valid_up_to() + GUESS_BYTES => {
                    let sample = [&self.lead, held].concat();
                    encoding = Some(guess(&sample, self.lead.len() + error.valid_up_to()));
                }
                Some(_) => {}
                // The first bytes of a character in another charset may look like those of one in UTF-8.
                None if held.len() < CHARACTER_BYTES && !is_last => {}
                None if is_scanned || declaration::is_past_head(&self.start) => {
                    self.state = State::AssumedUtf8
                }
                None => {}
            }
        }
        match encoding {
            Some(encoding) if encoding == UTF_8 => self.state = State::Utf8,
            Some(encoding) => self.state = State::Other(encoding.new_decoder_without_bom_handling()),
            None => {}
        }
        held
    }

    fn decode(&mut self, mut bytes: &[u8], is_last: bool, text: &mut String) -> Result<(), StreamError> {
        if let State::Other(decoder) = &mut self.state {
            loop {
                text.reserve(bytes.len() + bytes.len() / 2 + 16);
                let (result, read, _) = decoder.decode_to_string(bytes, text, is_last);
                if result == CoderResult::InputEmpty {
                    return Ok(());
                }
                bytes = &bytes[read..];
            }
        }
        // A character that the last chunk began is finished byte by byte.
        while !self.held.is_empty()
            && let [next, rest @ ..] = bytes
        {
            let mut begun = std::mem::take(&mut self.held);
            begun.push(*next);
            self.push_utf8(&begun, text)?;
            bytes = rest;
        }
        self.push_utf8(bytes, text)?;
        match self.state {
            _ if !is_last || self.held.is_empty() => {}
            State::AssumedUtf8 => return Err(StreamError::CutOff("a character".into())),
            _ => text.push(char::REPLACEMENT_CHARACTER),
        }
        Ok(())
    }

    /// Holds back a character that is cut off.
    fn push_utf8(&mut self, bytes: &[u8], text: &mut String) -> Result<(), StreamError> {
        let is_begun = |&start: &usize| {
            str::from_utf8(&bytes[start..])
                .is_err_and(|error| (error.valid_up_to(), error.error_len()) == (0, None))
        };
        let begun = (bytes.len().saturating_sub(3)..bytes.len()).find(is_begun);
        let (whole, begun) = bytes.split_at(begun.unwrap_or(bytes.len()));
        self.held.extend_from_slice(begun);
        match simdutf8::basic::from_utf8(whole) {
            Ok(valid) => text.push_str(valid),
            Err(_) if matches!(self.state, State::AssumedUtf8) => {
                text.extend(whole.utf8_chunks().next().map(|chunk| chunk.valid()));
                return Err(StreamError::Charset);
            }
            Err(_) => text.push_str(&String::from_utf8_lossy(whole)),
        }
        Ok(())
    }
}
