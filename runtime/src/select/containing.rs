//! Whether an element's text holds a phrase, without reading nested elements' text again and again.

use std::cell::Cell;

use super::Memo;
use crate::case::fold;
use crate::filter::lower_case;
use crate::{Node, Page, decode, dom};

/// An element with fewer entries is read directly, which spares most pages a search of all their text.
const FEW_ENTRIES: u32 = 512;

/// Whether the text of `element`, in lower case, holds `phrase`. `memo` must be for that phrase alone.
#[inline]
pub fn text_contains(element: Node, phrase: &str, memo: &Memo, page: &Page<'_>) -> bool {
    let end = dom::content_end(element, page);
    if end - element.entry < FEW_ENTRIES {
        return lower_case(dom::text(element, page)).contains(phrase);
    }
    memo.0.get_or_init(|| match_ends(phrase, page))[element.entry as usize].get() <= end
}

/// For each entry, the first entry such that the text between the two holds `phrase`.
fn match_ends(phrase: &str, page: &Page<'_>) -> Box<[Cell<u32>]> {
    let (mut text, mut offsets) = (String::new(), vec![0]);
    for pair in page.tape.entries.windows(2) {
        let piece = page.source.get(pair[0].end as usize..pair[1].start as usize).unwrap_or_default();
        text.extend(decode(piece, pair[0].text).chars().map(fold));
        offsets.push(text.len());
    }
    let mut next_match = text.find(phrase);
    let end_from = |&offset: &usize| {
        if next_match.is_some_and(|start| start < offset) {
            next_match = text[offset..].find(phrase).map(|start| offset + start);
        }
        let entry_after =
            |start: usize| offsets.partition_point(|&other| other < start + phrase.len()) as u32;
        Cell::new(next_match.map_or(u32::MAX, entry_after))
    };
    offsets.iter().map(end_from).collect()
}
