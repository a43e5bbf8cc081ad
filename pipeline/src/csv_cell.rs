//! Writes one cell of a CSV file.

use crate::byte_test::{any_word, has_byte};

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

#[inline(always)]
fn has_any<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> bool {
    any_word(bytes, |word| wanted.iter().fold(false, |is_found, &byte| is_found | has_byte(word, byte)))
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
