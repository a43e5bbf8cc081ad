//! Tells archives from documents by their first bytes.

use std::io::{self, Read};

use memchr::memmem;

use super::codec::{Codec, Compression, DICTIONARY_MAGIC, dictionary_end};
use super::record::MAGIC;
use crate::intake::sniff::{self, is_control, looks_like_page};

/// A zstd frame gives nothing before its first block is in, and a block has up to 128 KiB.
const MAX_PROBE_BYTES: usize = 256 << 10;
const MAX_PROBED_MEMBERS: usize = 32;
const READ_BYTES: usize = 1 << 10;

/// What an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub(crate) compression: Option<Compression>,
    /// Whether it is a WARC, and not a single document.
    pub(crate) is_archive: bool,
}

impl Format {
    /// Reads no more than it takes to tell, and gives back those bytes. `name` counts only if they are
    /// neither an archive's nor a page's, so that an archive with a damaged start is still one.
    pub(crate) fn detect(source: &mut impl Read, name: &str) -> io::Result<(Format, Vec<u8>)> {
        let mut head = Vec::new();
        let magics = [MAGIC, Compression::Gzip.magic(), Compression::Zstd.magic(), DICTIONARY_MAGIC];
        while magics.iter().any(|magic| magic.starts_with(&head)) && read_once(source, &mut head)? {}

        let starts_as = |compression: &Compression| head.starts_with(compression.magic());
        let format = if head.starts_with(DICTIONARY_MAGIC) {
            while head.len() < dictionary_end(&head).unwrap_or(8) && read_once(source, &mut head)? {}
            Format { compression: Some(Compression::Zstd), is_archive: true }
        } else if let Some(compression) = [Compression::Gzip, Compression::Zstd].into_iter().find(starts_as) {
            Format {
                compression: Some(compression),
                is_archive: holds_archive(compression, name, source, &mut head)?,
            }
        } else if head.strip_prefix(MAGIC).and_then(<[u8]>::first).is_some_and(u8::is_ascii_digit) {
            Format { compression: None, is_archive: true }
        } else {
            match Format::by_name(name).filter(|_| !looks_like_page(&head)) {
                Some(format) => format,
                None => Format::past_damage(source, &mut head)?,
            }
        };
        Ok((format, head))
    }

    /// Knows an archive whose start is damaged by the rest of its first header, or by a later record.
    fn past_damage(source: &mut impl Read, head: &mut Vec<u8>) -> io::Result<Format> {
        let archive = |compression| Ok(Format { compression, is_archive: true });
        if has_record_header(head) {
            return archive(None);
        }
        if looks_binary(head) && sniff::by_signature(head).is_none() {
            source.take(MAX_PROBE_BYTES.saturating_sub(head.len()) as u64).read_to_end(head)?;
            for compression in [Compression::Gzip, Compression::Zstd] {
                for at in memmem::find_iter(head, compression.magic()).take(MAX_PROBED_MEMBERS) {
                    let mut start = Vec::with_capacity(MAGIC.len());
                    let outcome = Codec::of(compression, &[])?.decoder()?.run(&head[at..], &mut start);
                    if outcome.is_ok() && start.starts_with(MAGIC) {
                        return archive(Some(compression));
                    }
                }
            }
            if memmem::find(head, b"\r\n\r\nWARC/1.").is_some() {
                return archive(None);
            }
        }
        Ok(Format { compression: None, is_archive: false })
    }

    fn by_name(name: &str) -> Option<Format> {
        let endings =
            [(".warc", None), (".warc.gz", Some(Compression::Gzip)), (".warc.zst", Some(Compression::Zstd))];
        endings
            .into_iter()
            .find(|(ending, _)| name.ends_with(ending))
            .map(|(_, compression)| Format { compression, is_archive: true })
    }
}

/// Whether a line no longer than `WARC/0.18` is followed by a record's fields.
fn has_record_header(head: &[u8]) -> bool {
    let Some(end) = head.iter().take(12).rposition(|&byte| byte == b'\n') else { return false };
    let is_page = looks_like_page(head) && head.get(MAGIC.len() - 1) != MAGIC.last();
    let lines = head[end + 1..].split(|&byte| byte == b'\n');
    let mut fields = lines.take_while(|line| line.contains(&b':'));
    !is_page && fields.any(|line| line.get(..10).is_some_and(|name| name.eq_ignore_ascii_case(b"WARC-Type:")))
}

/// UTF-16 is text too.
fn looks_binary(head: &[u8]) -> bool {
    !looks_like_page(head)
        && !matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
        && head.iter().any(is_control)
}

/// Data that is broken from the start counts as an archive, whose reader reports that and looks further.
fn holds_archive(
    compression: Compression,
    name: &str,
    source: &mut impl Read,
    head: &mut Vec<u8>,
) -> io::Result<bool> {
    let mut decoder = Codec::of(compression, &[])?.decoder()?;
    let (mut start, mut used) = (Vec::with_capacity(MAGIC.len()), 0);
    let mut is_between_members = false;
    while start.len() < MAGIC.len() && head.len() < MAX_PROBE_BYTES {
        let Ok((count, has_ended)) = decoder.run(&head[used..], &mut start) else {
            return Ok(!looks_like_page(&start));
        };
        used += count;
        is_between_members = has_ended || (is_between_members && used == head.len() && count == 0);
        if has_ended {
            decoder.restart()?;
        }
        if start.len() < MAGIC.len() && count == 0 && !read_once(source, head)? {
            return Ok(!is_between_members && MAGIC.starts_with(&start));
        }
    }
    Ok(start.starts_with(MAGIC) || (Format::by_name(name).is_some() && !looks_like_page(&start)))
}

fn read_once(source: &mut impl Read, head: &mut Vec<u8>) -> io::Result<bool> {
    let mut chunk = [0; READ_BYTES];
    let count = source.read(&mut chunk)?;
    head.extend_from_slice(&chunk[..count]);
    Ok(count > 0)
}
