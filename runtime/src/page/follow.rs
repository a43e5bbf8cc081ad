//! Opens the page that a link leads to.

use std::borrow::Cow;

use super::{OnCutOff, Page, Source};
use crate::html::tree::browser::Stop;
use crate::value::filter::url::is_http;
use crate::{Context, Document, Error, FetchError, Input, Reading, Warning, budget};

impl Page<'_> {
    /// Fetches and decodes the page at a resolved `link`. A dead link gives a warning and `None`.
    pub fn follow(link: &str, reading: Reading, context: &mut Context) -> Result<Option<Self>, Error> {
        if budget::have_run_out() {
            return Err(Error::TooManySteps);
        }
        let url = link.split_once('#').map_or(link, |(url, _)| url);
        if !is_http(url) || context.fetcher.as_ref().is_some_and(|fetcher| !fetcher.is_well_formed(url)) {
            context.warn(Warning::DeadLink { url: link.to_owned(), status: None });
            return Ok(None);
        }
        let Some(fetcher) = &context.fetcher else {
            return Err(FetchError::new(url, "there is no fetcher; set one with `Context::fetcher`").into());
        };
        let response = fetcher.fetch(url)?;
        if matches!(response.status, 404 | 410) {
            context.warn(Warning::DeadLink { url: url.to_owned(), status: Some(response.status) });
            return Ok(None);
        }
        let response = response.error_for_status()?;
        let Document { text, origin } = Document::read(Input::from(&response), None)?;
        budget::allow_for(text.len());
        let source = Source {
            text: Cow::Owned(text.into_owned()),
            url: Some(response.url),
            charset: origin.charset,
            is_xml: origin.is_xml,
            on_cut_off: OnCutOff::FailFetch(url.into()),
        };
        Page::of_source(source, reading, context.instructions, &mut |_| Stop::NEVER).map(Some)
    }
}

impl Warning {
    /// The warning that a followed `page` does not match.
    #[doc(hidden)]
    pub fn mismatch(page: &Page<'_>) -> Warning {
        Warning::PageDoesNotMatch { url: page.url().unwrap_or_default().to_owned() }
    }
}
