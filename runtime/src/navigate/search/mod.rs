//! Finds elements, attributes and text in an area, in source order.

mod elements;
mod run;
mod words;

pub use elements::{attribute, enter, next_candidate, next_element, pass};
pub use words::{find_words, first_at_word_start, last_at_word_end, last_words, whole_words};
