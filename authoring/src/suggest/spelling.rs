//! Finds how a text spells a number, a date or the like: the part of it that converts to that value.

use std::ops::Range;

use scrapec::Context;

use super::text::has_digit;
use super::value_type::ValueType;

/// A spelling is not extended past this, so that a long run of figures is not converted over and over.
const MAX_BYTES: usize = 60;

/// A value to look for by what texts convert to.
pub struct Converted<'v> {
    pub ty: ValueType,
    /// The decimal mark or the format that texts are read with.
    pub argument: &'static str,
    pub value: &'v str,
    pub context: Context,
}

impl Converted<'_> {
    /// Whether a field of the type gives the value for this text.
    pub fn is_value_of(&mut self, text: &str) -> bool {
        self.ty.read(text, self.argument, "", &mut self.context).is_some_and(|value| value == self.value)
    }

    /// The first few parts of `text` that spell the value, each without the words around it.
    pub fn spellings(&mut self, text: &str, most: usize) -> Vec<Range<usize>> {
        let (tokens, mut found) = (tokens(text), Vec::<Range<usize>>::new());
        for (index, last) in tokens.iter().enumerate() {
            // The `.00` of `12.00` changes nothing, and still belongs to it.
            if let Some(previous) = found.last_mut()
                && previous.len() < MAX_BYTES
                && matches!(&text[previous.end..last.start], "." | "," | ":")
                && has_digit(&text[last.clone()])
                && self.is_value_of(&text[previous.start..last.end])
            {
                previous.end = last.end;
                continue;
            }
            if found.len() == most {
                break;
            }
            let taken = found.last().map_or(0, |previous| previous.end);
            let firsts = tokens[..=index]
                .iter()
                .rev()
                .take(self.most_tokens())
                .take_while(|first| first.start >= taken);
            let mut parts =
                firsts.map(|first| first.start..last.end).skip_while(|part| !has_digit(&text[part.clone()]));
            found.extend(parts.find(|part| self.is_value_of(&text[part.clone()])));
        }
        found
    }

    /// How many runs of letters or of digits one value may take. Only a whole text is a `bool`.
    fn most_tokens(&self) -> usize {
        match self.ty {
            ValueType::Bool => 0,
            ValueType::Number | ValueType::Int => 5,
            ValueType::Date => 6,
            _ => 14,
        }
    }
}

/// Each run of letters, and each of digits.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::<Range<usize>>::new();
    for (at, c) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        match tokens.last_mut() {
            Some(last) if last.end == at && text[..at].ends_with(char::is_numeric) == c.is_numeric() => {
                last.end += c.len_utf8()
            }
            _ => tokens.push(at..at + c.len_utf8()),
        }
    }
    tokens
}
