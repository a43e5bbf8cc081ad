//! What an extraction takes from its caller besides the document, and what it reports back.

pub(crate) mod settings;

use std::sync::Arc;

use settings::Settings;

use crate::{Fetcher, Format, Instructions, Warning};

/// The settings of an extraction, and the warnings that it leaves.
#[derive(Clone, Default)]
pub struct Context {
    pub(crate) base_url: Option<String>,
    pub(crate) fetcher: Option<Arc<dyn Fetcher>>,
    pub(crate) instructions: Instructions,
    pub(crate) format: Option<Format>,
    /// Boxed, because most patterns need none of it and a context may be made for each page.
    pub(crate) settings: Option<Box<Settings>>,
    pub(crate) warnings: Vec<Warning>,
}

impl Context {
    /// A context with no base URL and no fetcher.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the document's own URL, against which its links are resolved.
    #[must_use]
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.base_url = Some(url.into());
        self
    }

    /// Says what the input is, in place of telling that from its text and its `Content-Type`.
    /// Followed pages, and documents that are parsed from strings, are still told by their own.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// The format that was [set](Context::format), if any.
    pub fn current_format(&self) -> Option<Format> {
        self.format
    }

    /// Sets what gets the pages that the pattern follows.
    #[must_use]
    pub fn fetcher(mut self, fetcher: Arc<dyn Fetcher>) -> Self {
        self.fetcher = Some(fetcher);
        self
    }

    /// Sets the instructions that scan documents, in place of the best that the processor has.
    #[must_use]
    pub fn instructions(mut self, instructions: Instructions) -> Self {
        self.instructions = instructions;
        self
    }

    /// Adds a warning.
    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// Hands over the warnings raised since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }
}
