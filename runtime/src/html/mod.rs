//! From bytes to a tree: the charset, the tokenizer, the tree rules and the tape that they fill.

pub mod charset;
pub(crate) mod decode;
mod escape;
pub(crate) mod name;
pub(crate) mod tables;
pub(crate) mod tape;
pub mod tokenizer;
pub mod tree;
pub(crate) mod xml;

pub use escape::escape;
