//! XML that ends with something open.

use super::Page;
use crate::error::StreamError;
use crate::html::tree::Unended;
use crate::{DocumentKind, Error, FetchError, Origin, fault};

/// What it means if a page is cut off.
pub(super) enum OnCutOff {
    /// It is the input, so the extraction fails.
    Fail,
    /// It was followed, so fetching this URL has failed.
    FailFetch(Box<str>),
    /// It is embedded, or is a window that more of a stream follows, so its end closes all that is open.
    CloseAll,
}

impl OnCutOff {
    #[inline]
    pub fn of(origin: &Origin) -> OnCutOff {
        if origin.is_partial || origin.kind == DocumentKind::Embedded {
            OnCutOff::CloseAll
        } else {
            OnCutOff::Fail
        }
    }
}

impl Page<'_> {
    /// The error for XML whose tape has reached an end that leaves `unended` open.
    pub(crate) fn check_end(&self, unended: Option<Unended>) -> Result<(), Error> {
        let Some(unended) = unended.filter(|_| self.is_xml) else { return Ok(()) };
        let error = StreamError::CutOff(unended.describe(&self.source));
        match &self.on_cut_off {
            OnCutOff::Fail => Err(error.into()),
            OnCutOff::FailFetch(url) => Err(FetchError::new(&**url, error.to_string()).into()),
            OnCutOff::CloseAll => Ok(()),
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
            fault::fail(error);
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
