//! A cookie is bytes in no known charset, but the store holds text. So each byte above ASCII stands there as a
//! private-use character, as in the charset `x-user-defined`. Unlike Latin-1, that makes none a space or a control.

use encoding_rs::X_USER_DEFINED;

pub(in crate::fetch) fn to_text(bytes: &[u8]) -> String {
    X_USER_DEFINED.decode_without_bom_handling(bytes).0.into_owned()
}

/// Undoes [`to_text`].
pub(in crate::fetch) fn to_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}
