//! A cookie is bytes in no known charset, but the store holds text. So each byte above ASCII stands there as a
//! private-use character, as in the charset `x-user-defined`. Unlike Latin-1, that makes none a space or a control.

const OFFSET: u32 = 0xF700;

pub(in crate::fetch) fn to_text(bytes: &[u8]) -> String {
    let to_char = |&byte: &u8| match byte {
        ..0x80 => char::from(byte),
        _ => char::from_u32(OFFSET + u32::from(byte)).expect("it is in the private use area"),
    };
    bytes.iter().map(to_char).collect()
}

/// Undoes [`to_text`].
pub(in crate::fetch) fn to_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}
