//! The lenient cursor and the strict reader, against serde_json and on every set of instructions.

use crate::checks::{json_cursor, json_strict};

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    // serde_json takes no BOM.
    let text = text.trim_start_matches('\u{FEFF}');
    json_strict::check(text);
    if serde_json::from_str::<serde_json::Value>(text).is_ok() {
        json_cursor::check_valid(text);
    }
    json_cursor::check_any(text);
}
