//! Reads character references.

use std::sync::atomic::{AtomicU64, Ordering};

use htmlize::{BARE_ENTITY_MAX_LENGTH, ENTITIES, ENTITY_MAX_LENGTH, ENTITY_MIN_LENGTH};

use super::{Decoded, TextKind};

use crate::simd::ONES;

/// Short names that have been looked up, each packed with its character. The table takes far longer to ask.
static RECENT: [AtomicU64; 1024] = [const { AtomicU64::new(0) }; 1024];
/// A name has the low bytes of an item, and its character the other two.
const NAME_BITS: u32 = 48;

/// The character reference at the start of `source`.
#[inline(always)]
pub(super) fn reference(source: &[u8], kind: TextKind) -> Option<Decoded> {
    if matches!(kind, TextKind::Raw | TextKind::Cdata | TextKind::CdataWithoutNuls) {
        return None;
    }
    let decoded = match source {
        [_, b'#', b'x' | b'X', ..] => numeric(source, 3, 16)?,
        [_, b'#', ..] => numeric(source, 2, 10)?,
        _ => match recent(source) {
            Some(decoded) => decoded,
            None => named(source, kind)?,
        },
    };
    (!kind.needs_semicolons() || source[decoded.length - 1] == b';').then_some(decoded)
}

#[inline(always)]
fn numeric(source: &[u8], digits_start: usize, radix: u32) -> Option<Decoded> {
    let digits = source[digits_start..].iter().map_while(|&byte| char::from(byte).to_digit(radix));
    let (code, end) = digits.fold((0u32, digits_start), |(code, end), digit| {
        (code.saturating_mul(radix).saturating_add(digit), end + 1)
    });
    if end == digits_start {
        return None;
    }
    let c = match code {
        0 => None,
        0x80..=0x9F => encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[code as u8]).0.chars().next(),
        _ => char::from_u32(code),
    };
    Some(Decoded::one(c.unwrap_or('\u{FFFD}'), end + usize::from(source.get(end) == Some(&b';'))))
}

/// A reference of up to six letters and `;`, as most are.
struct Short {
    /// The letters, filled up with `;` to keep them apart from the same with NULs after.
    name: u64,
    length: usize,
    slot: &'static AtomicU64,
}

impl Short {
    #[inline(always)]
    fn at_start_of(source: &[u8]) -> Option<Short> {
        const SEMICOLONS: u64 = ONES * b';' as u64;
        let others = u64::from_le_bytes(*source.get(1..)?.first_chunk()?) ^ SEMICOLONS;
        let bits = (others.wrapping_sub(ONES) & !others & (ONES * 0x80)).trailing_zeros() & !7;
        if !(8..=NAME_BITS).contains(&bits) {
            return None;
        }
        let name = (others & !(u64::MAX << bits) ^ SEMICOLONS) & !(u64::MAX << NAME_BITS);
        let slot =
            &RECENT[(name.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - RECENT.len().ilog2())) as usize];
        Some(Short { name, length: bits as usize / 8 + 2, slot })
    }
}

#[inline(always)]
fn recent(source: &[u8]) -> Option<Decoded> {
    let short = Short::at_start_of(source)?;
    let item = short.slot.load(Ordering::Relaxed);
    let c = char::from_u32((item >> NAME_BITS) as u32).filter(|&c| c != '\0')?;
    (item & !(u64::MAX << NAME_BITS) == short.name).then_some(Decoded::one(c, short.length))
}

fn remember(source: &[u8], decoded: Decoded) {
    if let (Some(short), Ok(code), None) =
        (Short::at_start_of(source), u16::try_from(decoded.first), decoded.second)
    {
        short.slot.store(u64::from(code) << NAME_BITS | short.name, Ordering::Relaxed);
    }
}

fn look_up(reference: &[u8]) -> Option<Decoded> {
    let mut chars = std::str::from_utf8(ENTITIES.get(reference)?).ok()?.chars();
    Some(Decoded { first: chars.next()?, second: chars.next(), length: reference.len() })
}

#[inline(never)]
fn named(source: &[u8], kind: TextKind) -> Option<Decoded> {
    let look_up = |length: usize| look_up(&source[..length]);
    let end =
        1 + source[1..].iter().take(ENTITY_MAX_LENGTH).take_while(|b| b.is_ascii_alphanumeric()).count();
    let next = source.get(end);
    if next == Some(&b';')
        && let Some(decoded) = look_up(end + 1)
    {
        remember(source, decoded);
        return Some(decoded);
    }
    match kind {
        // `?a=1&copy=2` in a URL keeps its meaning.
        TextKind::Attribute if next == Some(&b'=') => None,
        TextKind::Attribute => look_up(end),
        _ if kind.needs_semicolons() => None,
        _ => (ENTITY_MIN_LENGTH..=end.min(BARE_ENTITY_MAX_LENGTH)).rev().find_map(look_up),
    }
}
