//! XML that ends with something open.

use super::Page;
use crate::html::tree::Unended;
use crate::stream::StreamError;
use crate::{DocumentKind, Error, FetchError, Origin, extraction};

/// What a page's text is to the extraction, which decides what it means if that is cut off.
pub(super) enum Standing {
    Input,
    /// The page at this URL.
    Followed(Box<str>),
    /// A string that was found in a document, or a window that more of a stream follows. Its end closes all.
    Part,
}

impl Standing {
    #[inline]
    pub fn of(origin: &Origin) -> Standing {
        if origin.is_partial || origin.kind == DocumentKind::Embedded {
            Standing::Part
        } else {
            Standing::Input
        }
    }
}

impl Page<'_> {
    /// The error for XML whose tape has reached an end that leaves `unended` open.
    pub(crate) fn check_end(&self, unended: Option<Unended>) -> Result<(), Error> {
        let Some(unended) = unended.filter(|_| self.is_xml) else { return Ok(()) };
        let error = StreamError::CutOff(unended.describe(&self.source));
        match &self.standing {
            Standing::Input => Err(error.into()),
            Standing::Followed(url) => Err(FetchError::new(&**url, error.to_string()).into()),
            Standing::Part => Ok(()),
        }
    }

    /// As [`Page::check_end`], for the page's own rule.
    pub(super) fn check_own_end(&self) -> Result<(), Error> {
        self.check_end(self.rule.as_ref().and_then(|rule| rule.unended))
    }

    /// Fails the extraction if the tape has reached the end of XML that is cut off.
    #[cold]
    pub(super) fn note_end(&self) {
        if let Err(error) = self.check_own_end() {
            extraction::fail(error);
        }
    }

    /// Stands for a search that would read the rest of the page and is known to find nothing there.
    #[inline]
    pub(crate) fn pass_rest(&mut self) {
        if self.is_xml {
            self.reach(u32::MAX);
        }
    }
}
