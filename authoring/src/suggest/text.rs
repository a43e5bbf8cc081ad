//! Compares text as a reader would, who cannot tell one kind or amount of space from another.

/// Messages show this many characters of a text.
const SHOWN: usize = 160;

/// Soft hyphens, zero-width spaces and direction marks.
pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}'
    )
}

/// Without any spaces.
pub fn letters(text: &str) -> String {
    text.chars().filter(|&c| !c.is_whitespace() && !is_invisible(c)).collect()
}

/// With one plain space between words.
pub fn tidy(text: &str) -> String {
    Vec::from_iter(text.replace(is_invisible, "").split_whitespace()).join(" ")
}

pub fn has_digit(text: &str) -> bool {
    text.chars().any(char::is_numeric)
}

/// Whether it is a price, a date or the like, whose fellows all have digits too.
pub fn is_figure(text: &str) -> bool {
    4 * text.chars().filter(|c| c.is_numeric()).count() > text.chars().count()
}

/// Where `part` stands in `text` without splitting a word or a number.
pub fn places<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    // Scripts without case are mostly those that put no spaces between words.
    let is_cased = |c: char| c.is_lowercase() || c.is_uppercase();
    let splits = move |left: &str, right: &str| {
        let pair = left.chars().next_back().zip(right.chars().next());
        pair.is_some_and(|(a, b)| (a.is_numeric() && b.is_numeric()) || (is_cased(a) && is_cased(b)))
    };
    let all = text.match_indices(part).map(|(at, _)| at);
    all.filter(move |&at| !splits(&text[..at], part) && !splits(part, &text[at + part.len()..]))
}

/// For a message.
pub fn quoted(text: &str) -> String {
    let shown = text.char_indices().nth(SHOWN).map_or(text.to_owned(), |(at, _)| format!("{}…", &text[..at]));
    serde_json::Value::from(shown).to_string()
}
