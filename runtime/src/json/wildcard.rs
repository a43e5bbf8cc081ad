//! Matching with `*` and `?`.

/// Whether all of `text` fits `pattern`: `*` is any text, `?` any one character, and `\` takes the
/// next one literally.
///
/// Only the latest `*` is ever retried, as it can take whatever an earlier one could. So the time is
/// at most the product of the two lengths.
pub(super) fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern.chars(), text.chars());
    let mut after_star = None;
    loop {
        let fits = match pattern.next() {
            Some('*') if pattern.as_str().is_empty() => return true,
            Some('*') => {
                after_star = Some((pattern.clone(), text.clone()));
                true
            }
            Some('?') => text.next().is_some(),
            Some('\\') => text.next() == pattern.next().or(Some('\\')),
            Some(literal) => text.next() == Some(literal),
            None if text.as_str().is_empty() => return true,
            None => false,
        };
        if !fits {
            let Some((retried_pattern, retried_text)) = &mut after_star else { return false };
            if retried_text.next().is_none() {
                return false;
            }
            (pattern, text) = (retried_pattern.clone(), retried_text.clone());
        }
    }
}
