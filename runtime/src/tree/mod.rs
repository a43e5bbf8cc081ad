//! Tree rules: how tokens nest on the tape.

pub mod nesting;
mod open_names;
mod source;

pub(crate) use source::SourceRule;

/// How a pattern wants its documents read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// `< name >` is a start tag.
    pub spaced_tags: bool,
    /// References that end in `;` are decoded in scripts and other raw text too.
    pub references_in_raw_text: bool,
}
