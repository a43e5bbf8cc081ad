//! Writes text so that it cannot act as markup.

/// Hands `write` the parts of `text`, escaped for an element's content or an attribute in either kind of quotes.
#[inline]
pub fn escape(text: &str, mut write: impl FnMut(&str)) {
    let mut written = 0;
    for (at, byte) in text.bytes().enumerate() {
        let reference = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            b'\'' => "&#39;",
            _ => continue,
        };
        write(&text[written..at]);
        write(reference);
        written = at + 1;
    }
    write(&text[written..]);
}
