//! Writes events as JSON, byte for byte as serde_json would.

use scrapec_runtime::extractor::Event;

use crate::byte_test::{any_word, has_byte, has_byte_below};

/// Appends to a buffer, on one line.
pub(crate) struct JsonWriter<'a> {
    out: &'a mut Vec<u8>,
    /// Whether a value has just ended, so that a key or another value needs a comma.
    is_after_value: bool,
}

impl<'a> JsonWriter<'a> {
    pub(crate) fn new(out: &'a mut Vec<u8>) -> Self {
        JsonWriter { out, is_after_value: false }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, event: Event<'_>) {
        if self.is_after_value && !matches!(event, Event::EndList | Event::EndObject) {
            self.out.push(b',');
        }
        self.is_after_value = !matches!(event, Event::StartList | Event::StartObject | Event::Key(_));
        match event {
            Event::Null => self.out.extend_from_slice(b"null"),
            Event::Bool(value) => write_json(&value, self.out),
            Event::Int(value) => write_json(&value, self.out),
            Event::Float(value) => write_json(&value, self.out),
            Event::Text(text) => write_string(text, self.out),
            Event::Key(key) => {
                write_string(key, self.out);
                self.out.push(b':');
            }
            Event::StartList => self.out.push(b'['),
            Event::EndList => self.out.push(b']'),
            Event::StartObject => self.out.push(b'{'),
            Event::EndObject => self.out.push(b'}'),
        }
    }
}

/// serde_json looks at each byte, and most text has none to escape.
fn write_string(text: &str, out: &mut Vec<u8>) {
    let needs_escape = |word| has_byte(word, b'"') | has_byte(word, b'\\') | has_byte_below(word, b' ');
    if any_word(text.as_bytes(), needs_escape) {
        return write_json(&text, out);
    }
    out.reserve(text.len() + 2);
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

/// Appends `value` as JSON on one line.
pub(crate) fn write_json(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("the value has a JSON form");
}

#[cfg(test)]
mod tests {
    use scrapec_runtime::extractor::emit;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_written_as_serde_json_writes_it() {
        let texts = Vec::from_iter(('\0'..='é').map(|character| format!("a{character}b")));
        let value = json!([texts, {"a\"": {}, "b": [[], null, true, -7, 0.1, 1e300, 3.0], "": ""}]);
        let mut written = Vec::new();
        let mut writer = JsonWriter::new(&mut written);
        emit(&value, &mut |event| writer.push(event));
        assert_eq!(String::from_utf8(written).unwrap(), value.to_string());
    }
}
