//! Finds words in decoded text, ignoring case.
//!
//! The `words` to look for are not empty and are already [folded](crate::case::fold). In them a
//! space stands for one or more ASCII spaces of any kind, and NUL for exactly one U+0020.

use super::run::Run;
use crate::budget;
use crate::case::{first_bytes, fold};
use crate::page::Position;
use crate::page::index;
use crate::simd::near::{self, Bytes};
use crate::simd::{BLOCK, Block, Lanes, with_lanes};
use crate::{Area, Page};

/// The earliest place in `area` where one run of text has `words`.
#[inline(always)]
pub fn find_words(words: &str, area: Area, page: &mut Page<'_>) -> Option<Area> {
    if budget::have_run_out() {
        return None;
    }
    let found = search_runs(Sieve::new(words), words, area, page);
    budget::take_search(found.unwrap_or(area).end.offset.saturating_sub(area.start.offset) as usize);
    found
}

fn search_runs(sieve: Sieve, words: &str, area: Area, page: &mut Page<'_>) -> Option<Area> {
    let is_indexed = index::is_indexed(page);
    let mut index = area.start.entry;
    while index <= area.end.entry && page.reach(index) {
        let mut last = area.end.entry.min(page.tape.len() - 1);
        if is_indexed {
            (index, last) = index::pieces_with(words, index..=area.end.entry, page)?.into_inner();
            last = last.min(page.tape.len() - 1);
        }
        let found = with_lanes!(page.instructions, lanes => {
            for index in index..last + 1 {
                if let Some(found) = find_in_piece(lanes, sieve, words, area, index, page) {
                    return Some(found);
                }
            }
            None
        });
        if found.is_some() {
            return found;
        }
        index = last + 1;
    }
    None
}

/// The first place in an attribute's value where `words` start at a word's edge.
#[inline]
pub fn first_at_word_start(words: &str, value: Area, page: &Page<'_>) -> Option<Area> {
    at_word_starts(words, value, page).next()
}

/// The first place in an attribute's value where `words` start and end at a word's edge.
#[inline(always)]
pub fn whole_words(words: &str, value: Area, page: &Page<'_>) -> Option<Area> {
    let (source, range) = (page.source.as_bytes(), value.range());
    let is_plain = |byte: u8| byte.is_ascii_graphic() && byte != b'&';
    let Some(first) = words.bytes().next().filter(|_| words.bytes().all(is_plain)) else {
        return decoded_whole_words(words, value, page);
    };
    let telling = |bytes: Bytes| {
        bytes.equal(first)
            | bytes.equal(first.to_ascii_uppercase())
            | bytes.equal(b'&')
            | !bytes.at_most(0x7F)
    };
    for at in near::places::<32>(source, range.clone(), telling) {
        if !is_plain(source[at]) {
            return decoded_whole_words(words, value, page);
        }
        if (at == range.start || source[at - 1].is_ascii_whitespace())
            && let Some((found, rest)) = source[at..range.end].split_at_checked(words.len())
            && rest.first().is_none_or(u8::is_ascii_whitespace)
            && (found == words.as_bytes() || found.eq_ignore_ascii_case(words.as_bytes()))
        {
            return Some(Area::of_attribute(at..at + words.len()));
        }
    }
    None
}

#[inline(never)]
fn decoded_whole_words(words: &str, value: Area, page: &Page<'_>) -> Option<Area> {
    at_word_starts(words, value, page).find(|&found| ends_word(found, value, page))
}

/// The last place in an attribute's value that has `words`.
pub fn last_words(words: &str, value: Area, page: &Page<'_>) -> Option<Area> {
    everywhere(words, value, page).last()
}

/// The last place in an attribute's value where `words` end at a word's edge.
pub fn last_at_word_end(words: &str, value: Area, page: &Page<'_>) -> Option<Area> {
    everywhere(words, value, page).filter(|&found| ends_word(found, value, page)).last()
}

#[inline]
fn ends_word(found: Area, value: Area, page: &Page<'_>) -> bool {
    Run::new(value.after(found), page).next().is_none_or(|c| c.is_ascii_whitespace())
}

#[inline]
fn at_word_starts<'p>(words: &'p str, value: Area, page: &'p Page<'_>) -> impl Iterator<Item = Area> + 'p {
    // A space may be written as a reference, so what precedes a place is found by decoding up to it.
    let mut run = Run::new(value, page);
    let mut at_edge = true;
    everywhere(words, value, page).filter(move |found| {
        let before = page.source.as_bytes()[found.start.offset as usize - 1];
        if found.start == value.start || !(before == b';' || before.is_ascii_hexdigit()) {
            return found.start == value.start || before.is_ascii_whitespace();
        }
        while run.position().offset < found.start.offset
            && let Some(c) = run.next()
        {
            at_edge = c.is_ascii_whitespace();
        }
        at_edge
    })
}

/// Every place in an attribute's value that has `words`, overlapping ones too.
#[inline]
fn everywhere<'p>(words: &'p str, value: Area, page: &'p Page<'_>) -> impl Iterator<Item = Area> + 'p {
    let mut previous: Option<Area> = None;
    std::iter::from_fn(move || {
        let mut rest = value;
        if let Some(previous) = previous {
            let mut run = Run::new(previous, page);
            run.next();
            rest.start = run.position();
        }
        previous = Some(find_in_value(words, rest, page)?);
        previous
    })
}

#[inline]
fn find_in_value(words: &str, value: Area, page: &Page<'_>) -> Option<Area> {
    sift_value(Sieve::new(words), words, value, page)
}

fn sift_value(sieve: Sieve, words: &str, value: Area, page: &Page<'_>) -> Option<Area> {
    with_lanes!(page.instructions, lanes => find_in_piece(lanes, sieve, words, value, value.start.entry, page))
}

/// Bytes without which `words` cannot start at some place, unless a reference stands there.
#[derive(Clone, Copy)]
struct Sieve {
    first: [u8; 3],
    /// For the byte after that, if the first character is one byte long.
    second: Option<[u8; 3]>,
}

impl Sieve {
    #[inline(always)]
    fn new(words: &str) -> Sieve {
        let mut chars = words.chars();
        let first = match chars.next().unwrap_or_default() {
            '\0' => *b"   ",
            '\n' => *b"\n\r\r",
            '\u{FFFD}' => [0xEF, 0, 0],
            first => first_bytes(first),
        };
        let starts_plainly = words.starts_with(|c: char| c.is_ascii_graphic());
        Sieve {
            first,
            second: chars.next().filter(|&c| starts_plainly && c.is_ascii_graphic()).map(first_bytes),
        }
    }

    #[inline(always)]
    fn candidates(self, block: impl Block) -> u64 {
        let references = block.equal(b'&');
        let mut first = block.equal(self.first[0]) | block.equal(self.first[1]);
        if let Some([lower, upper, _]) = self.second {
            // Whatever is not plain ASCII may come next, as may a comment or the end of CDATA.
            let unknown = references | block.equal(b'<') | block.equal(b']') | !block.at_most(0x7F);
            first &= (block.equal(lower) | block.equal(upper) | unknown) >> 1 | 1 << 63;
        }
        first | references | if self.first[2] == self.first[0] { 0 } else { block.equal(self.first[2]) }
    }
}

/// The first place that has `words` and starts in the text before the entry at `index`.
#[inline(always)]
fn find_in_piece(
    lanes: impl Lanes,
    sieve: Sieve,
    words: &str,
    area: Area,
    index: u32,
    page: &Page<'_>,
) -> Option<Area> {
    let range = page.piece(area, index).range;
    let mut at = range.start;
    while at < range.end {
        let in_range = u64::MAX >> BLOCK.saturating_sub(range.end - at);
        let mut candidates = sieve.candidates(lanes.load(page.source.as_bytes(), at)) & in_range;
        let mut next = at + BLOCK;
        while candidates != 0 {
            let offset = at + candidates.trailing_zeros() as usize;
            let start = Position { entry: index, offset: offset as u32 };
            let found = match starts_plainly_with(&page.source.as_bytes()[offset..range.end], words) {
                Some(true) => Ok(Position { entry: index, offset: (offset + words.len()) as u32 }),
                Some(false) => Err(offset as u32 + 1),
                None => match_at(words, Area { start, end: area.end }, page),
            };
            match found {
                Ok(end) => return Some(Area { start, end }),
                // The letters inside a reference are not text.
                Err(first_end) => {
                    candidates &= u64::MAX.checked_shl(first_end - at as u32).unwrap_or(0);
                    next = next.max(first_end as usize);
                }
            }
        }
        at = next;
    }
    None
}

/// Whether `source` starts with `words`, if bytes that need no decoding settle that.
#[inline(always)]
fn starts_plainly_with(source: &[u8], words: &str) -> Option<bool> {
    for (index, wanted) in words.bytes().enumerate() {
        match *source.get(index)? {
            // More spaces may follow one that is wanted.
            b' ' if words.as_bytes()[..index].ends_with(b" ") => return None,
            b' ' if matches!(wanted, b' ' | 0) => {}
            b' ' => return Some(false),
            b'&' | ..b' ' | 0x7F.. => return None,
            found if found.to_ascii_lowercase() != wanted => return Some(false),
            _ => {}
        }
    }
    Some(true)
}

/// Where `words` end if `area` starts with them; else the offset at which its first character ends.
#[inline(never)]
fn match_at(words: &str, area: Area, page: &Page<'_>) -> Result<Position, u32> {
    let mut run = Run::new(area, page);
    let mut wanted = words.chars();
    let same = |found: Option<char>, wanted: char| {
        found.map(fold) == Some(if wanted == '\0' { ' ' } else { wanted })
    };
    let first_matches = same(run.next(), wanted.next().unwrap_or_default());
    let first_end = run.position().offset;
    let all_match = first_matches
        && loop {
            let (found, wanted) = match wanted.next() {
                None => break true,
                Some(' ') if run.next().is_some_and(|c| c.is_ascii_whitespace()) => {
                    (run.find(|c| !c.is_ascii_whitespace()), wanted.next().unwrap_or_default())
                }
                Some(' ') => break false,
                Some(wanted) => (run.next(), wanted),
            };
            if !same(found, wanted) {
                break false;
            }
        };
    if all_match { Ok(run.position()) } else { Err(first_end) }
}
