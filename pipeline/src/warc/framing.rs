//! Where a record ends, and what shows that it is damaged.

use memchr::memmem;

use super::headers::Headers;
use super::members::Continuation;
use super::record::MAGIC;

/// For a record's own headers, and for those of the response in it.
pub(super) const MAX_HEADER_BYTES: usize = 1 << 20;

/// As long as `WARC/0.18` and a line end.
const VERSION_BYTES: usize = 11;

pub(super) const CUT_OFF: &str = "it is cut off";
pub(super) const WRONG_LENGTH: &str = "it does not end where its Content-Length says";

/// What stands at the start of some data.
pub(super) enum Found {
    Record {
        length: usize,
    },
    /// `is_confirmed` if the response in it gives the same length.
    Oversized {
        head: usize,
        length: u64,
        is_confirmed: bool,
    },
    /// The next record starts no sooner than `length` bytes on.
    Damage {
        reason: &'static str,
        length: usize,
    },
    /// It takes more data to tell.
    Unfinished,
}

/// `overruns` knows whether a record of some length would take in the start of the next.
pub(super) fn examine(
    rest: &[u8],
    flow: &Continuation,
    max_block: usize,
    overruns: impl Fn(u64) -> bool,
) -> Found {
    let damage = |reason, length| Found::Damage { reason, length };
    let unfinished = |length| {
        if *flow == Continuation::End && length > 0 { damage(CUT_OFF, length) } else { Found::Unfinished }
    };
    if !rest.starts_with(MAGIC) {
        return if MAGIC.starts_with(rest) {
            unfinished(rest.len())
        } else {
            damage("it does not start with WARC/", 1)
        };
    }
    let Some((headers, _)) = Headers::split(&rest[..rest.len().min(MAX_HEADER_BYTES)]) else {
        let is_endless = rest.len() >= MAX_HEADER_BYTES;
        return if is_endless {
            damage("its headers do not end", MAX_HEADER_BYTES / 2)
        } else {
            unfinished(rest.len())
        };
    };
    let (head, block) = (headers.0.len(), &rest[headers.0.len()..]);
    // Headers that were cut off have run on into those of the next record. A URL may only look like that.
    if let Some(next) = version_lines(headers.0).last().filter(|&next| next > 0)
        && (rest[next - 1] != b'/' || headers.all("WARC-Type").count() > 1)
    {
        return damage(CUT_OFF, next);
    }
    let Some(length) = headers.content_length() else {
        return damage("it has no valid Content-Length", head);
    };
    if overruns(length.saturating_add(head as u64)) {
        return damage(WRONG_LENGTH, head);
    }
    if length > max_block as u64 {
        let Some(first) = block.get(..MAX_HEADER_BYTES) else { return unfinished(head) };
        let confirms =
            |(http, _): (Headers<'_>, _)| http.content_length() == Some(length - http.0.len() as u64);
        return Found::Oversized { head, length, is_confirmed: Headers::split(first).is_some_and(confirms) };
    }
    match block.get(length as usize..).and_then(|after| ends_record(after, flow)) {
        Some(true) => Found::Record { length: head + length as usize },
        Some(false) => damage(WRONG_LENGTH, head),
        None => unfinished(head),
    }
}

pub(super) fn count_line_ends(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count()
}

/// Whether this can follow a block, if there is enough of it to tell. Some writers end a record with
/// other line ends than the standard's. Just before a break, only the next record vouches for one.
fn ends_record(after: &[u8], flow: &Continuation) -> Option<bool> {
    let next = &after[count_line_ends(&after[..after.len().min(8)])..];
    if next.starts_with(MAGIC) {
        Some(true)
    } else if matches!(flow, Continuation::Break(..)) {
        (!next.is_empty() && MAGIC.starts_with(next)).then_some(true)
    } else if after.starts_with(b"\r\n\r\n") {
        Some(true)
    } else if MAGIC.starts_with(next) {
        (*flow == Continuation::End).then_some(true)
    } else {
        Some(false)
    }
}

/// Finds a version line. The error is how much can be passed over before more data comes.
pub(super) fn find_record(bytes: &[u8]) -> Result<usize, usize> {
    version_lines(bytes).next().ok_or(bytes.len().saturating_sub(VERSION_BYTES))
}

fn version_lines(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memmem::find_iter(bytes, MAGIC).filter(|&at| {
        let line = &bytes[at + MAGIC.len()..bytes.len().min(at + VERSION_BYTES)];
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
        digits >= 3 && matches!(line[digits..], [b'\n', ..] | [b'\r', b'\n', ..])
    })
}
