//! Tree rules: how tokens nest on the tape.

pub(crate) mod browser;
pub(crate) mod literal;
pub mod nesting;
mod open_names;
mod plain_tag;
mod source;

pub(crate) use source::{SourceRule, Unended};

/// How the tags of an HTML document nest. XML always nests as it is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TreeRule {
    /// As they are written. The tape is filled only as far as [`search`](crate::navigate::search) asks.
    #[default]
    Source,
    /// As in a browser with scripting on. The tape is complete once the page is open, even for XML,
    /// and is read through [`dom`](crate::dom).
    Browser,
}

/// How a pattern wants its documents read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// How tags nest.
    pub tree: TreeRule,
    /// Under the browser rule, a document that begins with a row, a cell or another part of a table
    /// is read as if `<table>` came first.
    pub table_parts_imply_table: bool,
    /// Even a document that [looks like XML](crate::Format::of) is read as HTML.
    pub always_html: bool,
    /// `< name >` is a start tag.
    pub spaced_tags: bool,
    /// References that end in `;` are decoded in scripts and other raw text too.
    pub references_in_raw_text: bool,
}
