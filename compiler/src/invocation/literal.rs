//! Finds a place in a string's value in the literal that spells it.

/// The offset in `literal` of byte `offset` of its value.
pub(super) fn offset_in(literal: &str, offset: usize) -> usize {
    let mut at = literal.find('"').map_or(0, |quote| quote + 1);
    if literal.starts_with('r') {
        return at + offset;
    }
    let mut decoded = 0;
    while let Some((written, length)) = first_unit(&literal[at..])
        && decoded + length <= offset
    {
        at += written;
        decoded += length;
    }
    at
}

/// How many bytes the first character or escape of `rest` takes as written, and in the value.
fn first_unit(rest: &str) -> Option<(usize, usize)> {
    Some(match rest.as_bytes() {
        [b'\\', b'x', ..] => (4, 1),
        [b'\\', b'u', ..] => {
            let end = rest.find('}')?;
            let code = u32::from_str_radix(&rest[3..end].replace('_', ""), 16).ok()?;
            (end + 1, char::from_u32(code)?.len_utf8())
        }
        [b'\\', b'\n' | b'\r', ..] => (rest.len() - rest[1..].trim_ascii_start().len(), 0),
        [b'\\', ..] => (2, 1),
        _ => rest.chars().next().map(|c| (c.len_utf8(), c.len_utf8()))?,
    })
}

#[cfg(test)]
mod tests {
    use super::offset_in;

    #[test]
    fn escapes_are_stepped_over() {
        let literal = "\"é\\n\\x41\\u{20AC}\\\n   X\"";
        assert!(literal[offset_in(literal, "é\nA€".len())..].starts_with('X'));
        assert_eq!(offset_in("r#\"\\nX\"#", 2), 5);
    }
}
