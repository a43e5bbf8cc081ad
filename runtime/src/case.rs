//! Ignoring case: comparing the simple lower-case form of each character.

/// The simple lower-case form of `c`.
#[inline]
pub fn fold(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    // Only U+0130 has a longer full mapping, and its first character is the simple one.
    c.to_lowercase().next().unwrap_or(c)
}

/// `text` with each character folded.
pub fn folded(text: &str) -> String {
    text.chars().map(fold).collect()
}

/// Whether the two differ in nothing but case.
#[inline]
pub(crate) fn same_ignoring_case(a: &str, b: &str) -> bool {
    a.chars().map(fold).eq(b.chars().map(fold))
}

/// Whether two names are the same, ignoring case. An ASCII name equals only an ASCII name.
#[inline(always)]
pub(crate) fn same_name(a: &[u8], b: &[u8]) -> bool {
    let is_same_byte = |(a, b): (&u8, &u8)| a == b || a.eq_ignore_ascii_case(b);
    a.len() == b.len() && a.iter().zip(b).all(is_same_byte) || !b.is_ascii() && same_beyond_ascii(a, b)
}

#[cold]
fn same_beyond_ascii(a: &[u8], b: &[u8]) -> bool {
    !a.is_ascii() && same_ignoring_case(&String::from_utf8_lossy(a), &String::from_utf8_lossy(b))
}

/// The first UTF-8 bytes of all the characters that fold to `lower`.
#[inline]
pub(crate) fn first_bytes(lower: char) -> [u8; 3] {
    let first_byte = |c: char| c.encode_utf8(&mut [0; 4]).as_bytes()[0];
    let upper = if lower.is_ascii() { Some(lower.to_ascii_uppercase()) } else { lower.to_uppercase().next() };
    let third = match lower {
        'i' => 'İ',
        'k' => '\u{212A}',
        'å' => '\u{212B}',
        'ω' => '\u{2126}',
        'ß' => 'ẞ',
        'θ' => 'ϴ',
        _ => lower,
    };
    [lower, upper.unwrap_or(lower), third].map(first_byte)
}

/// What follows `prefix`, if `text` starts with it in any case.
pub(crate) fn without_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    prefix.chars().try_fold(text, |rest, wanted| rest.strip_prefix(|c| fold(c) == fold(wanted)))
}

/// What precedes `suffix`, if `text` ends with it in any case.
pub(crate) fn without_suffix<'t>(text: &'t str, suffix: &str) -> Option<&'t str> {
    suffix.chars().rev().try_fold(text, |rest, wanted| rest.strip_suffix(|c| fold(c) == fold(wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_bytes_cover_every_character() {
        for c in '\0'..=char::MAX {
            assert!(first_bytes(fold(c)).contains(&c.encode_utf8(&mut [0; 4]).as_bytes()[0]), "{c:?}");
        }
    }
}
