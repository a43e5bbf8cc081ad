//! Finds the text that may hold some words, by searching the source for letters and digits.

use super::entries::Entries;
use super::offsets::{few, occurrences};
use crate::Page;
use crate::case::fold;
use crate::decode::{TextKind, decode_first};
use crate::simd::{Block, with_lanes};

/// The named references that stand for ASCII letters or digits, once folded.
const NAMED_LETTERS: [&str; 2] = ["&fjlig;", "&Idot;"];

/// Where a page's text may hold each run of letters and digits that has been asked for.
#[derive(Default)]
pub(super) struct Pieces {
    disguises: Option<Vec<u32>>,
    known: Vec<(String, Entries)>,
}

impl Pieces {
    /// The entries of a complete source-rule tape before which words that hold `part` may start.
    pub fn with(&mut self, part: &str, page: &Page<'_>) -> &Entries {
        let index = self.known.iter().position(|(known, _)| known == part).unwrap_or_else(|| {
            let disguises = self.disguises.get_or_insert_with(|| disguises(page));
            self.known.push((part.to_owned(), pieces(part, disguises, page)));
            self.known.len() - 1
        });
        &self.known[index].1
    }
}

/// The longest run of ASCII letters and digits in `words`, if it is long enough to be rare.
pub(super) fn telling_part(words: &str) -> Option<&str> {
    words.split(|c: char| !c.is_ascii_alphanumeric()).max_by_key(|run| run.len()).filter(|run| run.len() > 2)
}

/// Where a search of the source could miss a run of letters and digits: at one that is not written
/// as itself, or is cut off from the next by a comment or the like.
fn disguises(page: &Page<'_>) -> Vec<u32> {
    let (source, bytes) = (&*page.source, page.source.as_bytes());
    let is_letter = |at: usize| {
        (bytes[at] != b'&' || bytes.get(at + 1) == Some(&b'#'))
            && fold(decode_first(&source[at..], TextKind::Data).first).is_ascii_alphanumeric()
            || NAMED_LETTERS.iter().any(|name| source[at..].starts_with(name))
    };
    let mut places = with_lanes!(page.instructions, lanes => few(
        lanes,
        bytes,
        #[inline(always)]
        |block| {
            let precedes = |mask: u64| mask >> 1 | 1 << 63;
            // U+0130 and U+212A fold to `i` and `k`.
            block.equal(b'&') & precedes(block.equal(b'#') | block.equal(b'f') | block.equal(b'I'))
                | block.equal(0xC4)
                | block.equal(0xE2) & precedes(block.equal(0x84))
        },
    ));
    places.retain(|&at| is_letter(at as usize));
    let joints = page.tape.entries.iter().filter(|entry| entry.kind.joins_text());
    let before_joints = joints.filter_map(|entry| entry.start.checked_sub(1));
    places.extend(before_joints.filter(|&at| bytes[at as usize].is_ascii_alphanumeric()));
    places
}

fn pieces(part: &str, disguises: &[u32], page: &Page<'_>) -> Entries {
    let (tape, places) = (&page.tape, occurrences(part, page.source.as_bytes(), page.instructions));
    let mut pieces = Entries::default();
    for &offset in places.iter().chain(disguises) {
        let mut piece = tape.entries.partition_point(|entry| entry.start <= offset) as u32;
        if piece == 0 || piece == tape.len() || offset < tape[piece - 1].end {
            continue;
        }
        // The words may start in any earlier piece of the same run of text.
        while pieces.first_in(piece..piece + 1).is_none() {
            pieces.insert(piece..piece + 1, tape.len());
            piece -= u32::from(tape[piece - 1].kind.joins_text());
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_disguise_of_a_letter_is_known() {
        let is_letter = |c: char| fold(c).is_ascii_alphanumeric();
        assert_eq!(String::from_iter(('\u{80}'..=char::MAX).filter(|&c| is_letter(c))), "\u{130}\u{212A}");
        let named =
            htmlize::ENTITIES.entries().filter(|(_, text)| str::from_utf8(text).unwrap().contains(is_letter));
        let mut named: Vec<&str> = named.map(|(name, _)| str::from_utf8(name).unwrap()).collect();
        named.sort_by_key(|name| name.to_lowercase());
        assert_eq!(named, NAMED_LETTERS);
    }
}
