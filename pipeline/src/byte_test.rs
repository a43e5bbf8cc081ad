//! Tests eight bytes at a time. Most cells and strings are too short to repay a call to `memchr`.

const ONES: u64 = u64::MAX / 255;

/// Whether `test` holds for any of some words that hold all of `bytes` and no other byte. The words may overlap.
#[inline(always)]
pub(crate) fn any_word(bytes: &[u8], test: impl Fn(u64) -> bool) -> bool {
    if let Some(&last) = bytes.last_chunk() {
        bytes.as_chunks().0.iter().any(|&word| test(u64::from_ne_bytes(word)))
            || test(u64::from_ne_bytes(last))
    } else if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        test(u64::from(u32::from_ne_bytes(first)) << 32 | u64::from(u32::from_ne_bytes(last)))
    } else if let Some((&first, &last)) = bytes.first().zip(bytes.last()) {
        test(u64::from_ne_bytes([first, bytes[bytes.len() / 2], last, last, last, last, last, last]))
    } else {
        false
    }
}

#[inline(always)]
pub(crate) fn has_byte(word: u64, byte: u8) -> bool {
    has_byte_below(word ^ (ONES * u64::from(byte)), 1)
}

/// `limit` is at most 128.
#[inline(always)]
pub(crate) fn has_byte_below(word: u64, limit: u8) -> bool {
    word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7) != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_found_at_every_place_and_no_other_is_taken_for_it() {
        for length in 1..20 {
            for (at, byte) in (0..length).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
                let mut bytes = vec![b'-'; length];
                bytes[at] = byte;
                assert_eq!(any_word(&bytes, |word| has_byte(word, b',')), byte == b',', "{bytes:?}");
                assert_eq!(any_word(&bytes, |word| has_byte_below(word, b' ')), byte < b' ', "{bytes:?}");
            }
        }
    }
}
