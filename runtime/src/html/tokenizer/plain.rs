//! Reads the name of a tag whose end is not in doubt, with no branch that depends on what kind of tag it is.

use std::hint::select_unpredictable;

use super::ends_name;
use crate::Name;
use crate::simd::ONES;
use crate::simd::near;

/// What stands at a `<`. Nearly always it is a tag with a known name and a sure end. If it is not, its
/// name is [`Name::NONE`].
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct PlainTag {
    pub start: u32,
    /// Where a tag that starts here would end, or 0 if that is in doubt.
    pub end: u32,
    pub name: Name,
    pub is_end: bool,
    /// It ends in `/>`. [`Token::is_self_closing`](super::Token::is_self_closing) says whether that slash counts.
    pub ends_in_slash: bool,
}

impl PlainTag {
    #[inline(always)]
    pub(super) fn unknown(start: u32) -> PlainTag {
        PlainTag { start, end: 0, name: Name::NONE, is_end: false, ends_in_slash: false }
    }

    /// Reads from the `<` at `start` to the `>` at `last`.
    #[inline(always)]
    pub(super) fn read(input: &[u8], start: u32, last: u32) -> PlainTag {
        const ENDS_NAME: [bool; 256] = {
            let (mut table, mut byte) = ([false; 256], 0);
            while byte < 256 {
                table[byte] = ends_name(byte as u8);
                byte += 1;
            }
            table
        };
        let (Some(head), Some(&before_last)) =
            (input.get(start as usize..start as usize + 11), input.get((last as usize).wrapping_sub(1)))
        else {
            return PlainTag { end: last + 1, ..PlainTag::unknown(start) };
        };
        let is_end = head[1] == b'/';
        let name_at = 1 + usize::from(is_end);
        let word = head[name_at..].first_chunk().copied().map_or(0, u64::from_le_bytes);
        // A known short name is letters, or a letter and a digit. Of those bytes and the ones that end a
        // name, only letters have this bit.
        let has_digit = ((word >> 8) as u8).wrapping_sub(b'1') < 6;
        let stops = !(word | u64::from(has_digit) << 14) & (ONES * 0x40);
        let before_first_stop = ((stops & stops.wrapping_neg()) >> 6).wrapping_sub(1);
        let name = Name::known((word | (ONES * 0x20)) & before_first_stop).unwrap_or(Name::NONE);
        let is_whole = ENDS_NAME[usize::from(head[name_at + stops.trailing_zeros() as usize / 8])];
        let name = if stops == 0 && !is_whole {
            long_name(input, start as usize + name_at)
        } else {
            select_unpredictable(is_whole, name, Name::NONE)
        };
        PlainTag { start, end: last + 1, name, is_end, ends_in_slash: before_last == b'/' }
    }
}

/// The name at `start`, if it is known.
#[inline(never)]
fn long_name(input: &[u8], start: usize) -> Name {
    let stops =
        near::bits::<16>(input, start, |bytes| bytes.at_most(b' ') | bytes.equal(b'/') | bytes.equal(b'>'));
    let end = start + (stops | 1 << 16).trailing_zeros() as usize;
    let name = input.get(end).filter(|&&next| ends_name(next)).map(|_| Name::of(&input[start..end]));
    name.filter(|name| name.is_known()).unwrap_or(Name::NONE)
}
