//! Writes one cell of a CSV file.

/// Appends `cell`, in quotes if it needs them. With an empty separator nothing is quoted.
/// If it `guards_formulas`, what a spreadsheet would evaluate gets an apostrophe in front.
#[inline]
pub(crate) fn write_cell(out: &mut Vec<u8>, cell: &str, separator: &str, guards_formulas: bool) {
    if guards_formulas && is_formula(cell) {
        return write_quoted_if_needed(out, &format!("'{cell}"), separator);
    }
    write_quoted_if_needed(out, cell, separator);
}

#[inline]
fn write_quoted_if_needed(out: &mut Vec<u8>, cell: &str, separator: &str) {
    let needs_quotes = separator.as_bytes().first().is_some_and(|&first| {
        // One pass with no branch settles nearly every cell.
        let is_notable = |byte: u8| (byte == first) | (byte == b'"') | (byte == b'\r') | (byte == b'\n');
        cell.bytes().fold(false, |any, byte| any | is_notable(byte))
            && (separator.len() == 1 || cell.contains(['"', '\r', '\n']) || cell.contains(separator))
    });
    if !needs_quotes {
        return out.extend_from_slice(cell.as_bytes());
    }
    out.push(b'"');
    for part in cell.as_bytes().split_inclusive(|&byte| byte == b'"') {
        out.extend_from_slice(part);
        out.extend(part.ends_with(b"\"").then_some(b'"'));
    }
    out.push(b'"');
}

#[inline]
fn is_formula(cell: &str) -> bool {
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
