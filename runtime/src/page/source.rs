//! A page's text, which pages made from its parts share.

use std::borrow::Cow;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Source<'a> {
    Borrowed(&'a str),
    /// An `Arc<str>` would have to copy the text.
    Shared(Arc<String>),
}

impl<'a> From<Cow<'a, str>> for Source<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        match text {
            Cow::Borrowed(text) => Source::Borrowed(text),
            Cow::Owned(text) => Source::Shared(Arc::new(text)),
        }
    }
}

impl std::ops::Deref for Source<'_> {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        match self {
            Source::Borrowed(text) => text,
            Source::Shared(text) => text,
        }
    }
}
