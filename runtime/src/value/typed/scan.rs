//! The numbers and words that dates, times and durations are made of. A reader gives the text after its part.

use std::ops::RangeInclusive;

/// The text before each run of digits, and the text from that run on.
pub(super) fn numbers(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_digit = |at: usize| text.as_bytes()[at].is_ascii_digit();
    (0..text.len())
        .filter(move |&at| is_digit(at) && (at == 0 || !is_digit(at - 1)))
        .map(|at| text.split_at(at))
}

/// The run of digits that starts `text`, which may be empty.
pub(super) fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The value of that run, if it has one of the `widths`.
pub(super) fn number(text: &str, widths: RangeInclusive<usize>) -> Option<(i32, &str)> {
    let (digits, rest) = digits(text);
    Some((widths.contains(&digits.len()).then(|| digits.parse().ok())??, rest))
}

/// As [`number`], after `mark`.
pub(super) fn number_after(mark: char, text: &str, widths: RangeInclusive<usize>) -> Option<(i32, &str)> {
    number(text.strip_prefix(mark)?, widths)
}

/// The digits of a fraction such as `.25` or `,25`, which are empty if there is none.
pub(super) fn fraction(text: &str) -> (&str, &str) {
    text.strip_prefix(['.', ',']).map(digits).filter(|(digits, _)| !digits.is_empty()).unwrap_or(("", text))
}

/// Whether `before` ends with a digit and one of `marks`, so that the next digits are part of something longer.
pub(super) fn continues(before: &str, marks: &[char]) -> bool {
    before.strip_suffix(marks).is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()))
}

/// The word that starts `text`, which may be empty. The texts of inline elements run together, so a
/// capital can start the next one, as in `pmShare` and `PMShare`.
pub(super) fn word(text: &str) -> (&str, &str) {
    let after_capitals = text.trim_start_matches(char::is_uppercase);
    let capitals = &text[..text.len() - after_capitals.len()];
    match capitals.char_indices().next_back() {
        Some((last @ 1.., _)) if after_capitals.starts_with(char::is_lowercase) => text.split_at(last),
        _ => text.split_at(text.len() - after_capitals.trim_start_matches(char::is_lowercase).len()),
    }
}

/// As [`word`], for the one that ends `text`.
pub(super) fn last_word(text: &str) -> &str {
    let before = match text.trim_end_matches(char::is_lowercase) {
        rest if rest.len() == text.len() => rest.trim_end_matches(char::is_uppercase),
        rest => rest.strip_suffix(char::is_uppercase).unwrap_or(rest),
    };
    &text[before.len()..]
}

/// The text after any white space and one of `words`, in any case.
pub(super) fn after_word<'t>(text: &'t str, words: &[&str]) -> Option<&'t str> {
    let (word, rest) = word(text.trim_start());
    words.iter().any(|wanted| wanted.eq_ignore_ascii_case(word)).then_some(rest)
}
