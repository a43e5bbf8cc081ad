//! Finds the text that may hold some words, by searching the source for letters and digits.

use super::entries::Entries;
use super::offsets::few;
use crate::Page;
use crate::prefilter::{escape, occurrences};
use crate::simd::with_lanes;

/// Where a page's text may hold each run of letters and digits that has been asked for.
#[derive(Default)]
pub(super) struct Pieces {
    escapes: Option<Vec<u32>>,
    known: Vec<(String, Entries)>,
}

impl Pieces {
    /// The entries of a complete source-rule tape before which words that hold `part` may start.
    pub fn with(&mut self, part: &str, page: &Page<'_>) -> &Entries {
        let index = self.known.iter().position(|(known, _)| known == part).unwrap_or_else(|| {
            let escapes = self.escapes.get_or_insert_with(|| escapes(page));
            self.known.push((part.to_owned(), pieces(part, escapes, page)));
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
#[allow(clippy::redundant_closure, reason = "only a closure is sure to be inlined, and get the instructions")]
fn escapes(page: &Page<'_>) -> Vec<u32> {
    let (source, bytes) = (&*page.source, page.source.as_bytes());
    let mut places = with_lanes!(page.instructions, lanes => few(
        lanes,
        bytes,
        #[inline(always)]
        |block| escape::possible_starts(block),
    ));
    places.retain(|&at| escape::escaped(&source[at as usize..]).next().is_some());
    let joints = page.tape.entries.iter().filter(|entry| entry.kind.joins_text());
    let before_joints = joints.filter_map(|entry| entry.start.checked_sub(1));
    places.extend(before_joints.filter(|&at| bytes[at as usize].is_ascii_alphanumeric()));
    places
}

fn pieces(part: &str, escapes: &[u32], page: &Page<'_>) -> Entries {
    let (tape, places) = (&page.tape, occurrences(part, page.source.as_bytes(), page.instructions));
    let mut pieces = Entries::default();
    for &offset in places.iter().chain(escapes) {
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
