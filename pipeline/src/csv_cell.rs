//! Writes one cell of a CSV file.

/// Appends `cell`, in quotes if it needs them. With an empty separator nothing is quoted.
/// If it `guards_formulas`, what a spreadsheet would evaluate gets an apostrophe in front.
#[inline(always)]
pub(crate) fn write_cell(out: &mut Vec<u8>, cell: &str, separator: &str, guards_formulas: bool) {
    if guards_formulas && is_formula(cell) {
        return write_quoted_if_needed(out, &format!("'{cell}"), separator);
    }
    write_quoted_if_needed(out, cell, separator);
}

#[inline(always)]
fn write_quoted_if_needed(out: &mut Vec<u8>, cell: &str, separator: &str) {
    let needs_quotes = separator.as_bytes().first().is_some_and(|&first| {
        has_any(cell.as_bytes(), [first, b'"', b'\r', b'\n'])
            && (separator.len() == 1 || cell.contains(['"', '\r', '\n']) || cell.contains(separator))
    });
    if needs_quotes { write_quoted(out, cell) } else { out.extend_from_slice(cell.as_bytes()) }
}

fn write_quoted(out: &mut Vec<u8>, cell: &str) {
    out.push(b'"');
    match has_any(cell.as_bytes(), [b'"']) {
        true => out.extend_from_slice(cell.replace('"', "\"\"").as_bytes()),
        false => out.extend_from_slice(cell.as_bytes()),
    }
    out.push(b'"');
}

/// Most cells are too short to repay a call to `memchr`, so this tests a word at a time, with overlap.
#[inline(always)]
fn has_any<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> bool {
    const ONES: u64 = u64::MAX / 255;
    let in_word = |word: u64| {
        let zeros =
            wanted.map(|byte| word ^ (ONES * u64::from(byte))).map(|bits| bits.wrapping_sub(ONES) & !bits);
        zeros.iter().fold(0, |all, one| all | one) & (ONES << 7) != 0
    };
    if let Some(&last) = bytes.last_chunk() {
        bytes.as_chunks().0.iter().any(|&word| in_word(u64::from_ne_bytes(word)))
            || in_word(u64::from_ne_bytes(last))
    } else if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        in_word(u64::from(u32::from_ne_bytes(first)) << 32 | u64::from(u32::from_ne_bytes(last)))
    } else {
        bytes.iter().any(|byte| wanted.contains(byte))
    }
}

#[inline]
fn is_formula(cell: &str) -> bool {
    // Most cells start with a letter or a digit, and are settled by that.
    cell.as_bytes().first().is_some_and(|first| !first.is_ascii_alphanumeric()) && starts_formula(cell)
}

/// A spreadsheet may trim a cell before it looks for a formula.
fn starts_formula(cell: &str) -> bool {
    let cell = cell.trim_start();
    match cell.as_bytes().first() {
        Some(b'=' | b'@') => true,
        Some(b'+' | b'-') => !is_unsigned_number(&cell[1..]),
        _ => false,
    }
}

/// `([0-9]+([.,][0-9]+)*|\.[0-9]+)([eE][+-]?[0-9]+)?`
fn is_unsigned_number(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
        && mantissa.strip_prefix('.').map_or_else(|| mantissa.split(['.', ',']).all(is_digits), is_digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_found_at_every_place_and_no_other_is_taken_for_it() {
        for length in 1..20 {
            for (at, byte) in (0..length).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
                let mut cell = vec![b'-'; length];
                cell[at] = byte;
                assert_eq!(has_any(&cell, *b",\n"), b",\n".contains(&byte), "{cell:?}");
            }
        }
    }
}
