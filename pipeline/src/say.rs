//! Messages for the person who runs a program.

use std::io::{self, Write};

/// Prints a line on standard error. File names and pages may hold control characters, which are escaped.
pub fn say(message: &str) -> io::Result<()> {
    let mut line = String::with_capacity(message.len() + 1);
    for character in message.chars() {
        if character.is_control() {
            line.extend(character.escape_debug());
        } else {
            line.push(character);
        }
    }
    line.push('\n');
    io::stderr().write_all(line.as_bytes())
}
