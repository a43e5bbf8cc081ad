//! Whether a node's text holds a phrase, without reading nested elements' text again and again.

use crate::case::fold;
use crate::html::tables::{self, Question, Table};
use crate::value::filter::lower_case;
use crate::{Node, Page, decode, dom};

/// An element with fewer entries is read directly.
const FEW_ENTRIES: u32 = 8;

/// Whether the text of `node`, in lower case, holds `phrase`.
#[inline]
pub fn text_contains(node: Node, phrase: &str, page: &Page<'_>) -> bool {
    look_up(node, phrase, true, page).unwrap_or_else(|| lower_case(dom::text(node, page)).contains(phrase))
}

/// Whether the text of `node` holds `phrase` just as it is.
#[inline]
pub fn text_holds(node: Node, phrase: &str, page: &Page<'_>) -> bool {
    look_up(node, phrase, false, page).unwrap_or_else(|| dom::text(node, page).contains(phrase))
}

#[inline]
fn look_up(node: Node, phrase: &str, any_case: bool, page: &Page<'_>) -> Option<bool> {
    let end = Some(dom::content_end(node, page)).filter(|end| end - node.entry >= FEW_ENTRIES)?;
    // Joining text takes several times as long as passing over its entries.
    let cost = 4 * (end - node.entry) as usize;
    let question = Question::Phrase { phrase: phrase.into(), any_case };
    let ends = tables::table(question, cost, &page.tape, &|| match_ends(phrase, any_case, page))?;
    Some(ends[node.entry as usize] <= end)
}

/// For each entry, the first entry such that the text between the two holds `phrase`.
fn match_ends(phrase: &str, any_case: bool, page: &Page<'_>) -> Table {
    let (mut text, mut offsets) = (String::new(), vec![0]);
    for pair in page.tape.entries.windows(2) {
        let piece = page.source.get(pair[0].end as usize..pair[1].start as usize).unwrap_or_default();
        match decode(piece, pair[0].text) {
            piece if any_case => text.extend(piece.chars().map(fold)),
            piece => text.push_str(&piece),
        }
        offsets.push(text.len());
    }
    let find_from = |offset: usize| {
        let start = offset + text[offset..].find(phrase)?;
        Some((start, offsets.partition_point(|&other| other < start + phrase.len()) as u32))
    };
    let mut next_match = find_from(0);
    let end_from = |&offset: &usize| {
        if next_match.is_some_and(|(start, _)| start < offset) {
            next_match = find_from(offset);
        }
        next_match.map_or(u32::MAX, |(_, entry_after)| entry_after)
    };
    offsets.iter().map(end_from).collect()
}
