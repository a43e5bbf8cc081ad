//! Escapes: the ways to write an ASCII letter, digit or hyphen other than as itself, in any case. They are
//! character references, and the two letters outside ASCII that fold into it.

use crate::case::fold;
use crate::html::decode::{TextKind, decode_first};
use crate::simd::{Block, ByteSet};

/// The named references that stand for such characters, once folded.
const NAMED: [&str; 2] = ["&fjlig;", "&Idot;"];

/// Whether a search for `c` misses only the [`escaped`] ones.
pub(crate) const fn is_plain(c: u8) -> bool {
    c.is_ascii_alphanumeric() || c == b'-'
}

/// Where an escape may start: `&#`, one of [`NAMED`], or U+0130 and U+212A, which fold to `i` and `k`.
#[inline(always)]
pub(crate) fn possible_starts(block: impl Block) -> u64 {
    const FIRST: ByteSet = ByteSet::of(b"&\xC4\xE2");
    const SECOND: ByteSet = ByteSet::of(b"#fI\xB0\x84");
    block.among(&FIRST) & (block.among(&SECOND) >> 1 | 1 << 63)
}

/// The plain characters, folded, that `source` starts with. It begins at one of [`possible_starts`].
pub(crate) fn escaped(source: &str) -> impl Iterator<Item = u8> {
    let is_worth_decoding = !source.starts_with('&')
        || source.starts_with("&#")
        || NAMED.iter().any(|name| source.starts_with(name));
    let chars = is_worth_decoding.then(|| decode_first(source, TextKind::Data).chars());
    let may_fold_to_ascii = |c: &char| c.is_ascii() || matches!(c, '\u{130}' | '\u{212A}');
    chars.into_iter().flatten().filter(may_fold_to_ascii).map(|c| fold(c) as u8).filter(|&c| is_plain(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_escape_is_known() {
        let is_one = |c: char| fold(c).is_ascii() && is_plain(fold(c) as u8);
        assert_eq!(String::from_iter(('\u{80}'..=char::MAX).filter(|&c| is_one(c))), "\u{130}\u{212A}");
        let named =
            htmlize::ENTITIES.entries().filter(|(_, text)| str::from_utf8(text).unwrap().contains(is_one));
        let mut named: Vec<&str> = named.map(|(name, _)| str::from_utf8(name).unwrap()).collect();
        named.sort_by_key(|name| name.to_lowercase());
        assert_eq!(named, NAMED);
    }
}
