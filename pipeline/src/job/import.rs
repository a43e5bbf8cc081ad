//! The importers of files and URLs.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use scrapec_job::{DocumentSource, Selector};
use scrapec_runtime::{Context, Encoding, Fetcher, Input};
use url::Url;

use super::cache::Cache;
use super::document::Document;
use super::error::{Cause, Error};
use super::login;
use super::report::Report;
use crate::fetch::urls::without_userinfo;
use crate::fetch::{Request, Session};
use crate::intake::{MIN_STREAMED_BYTES, Stream};
use crate::links::{BaseTag, Links};
use crate::url_list::{self, BadEntry, Listed};

pub(super) struct Importer {
    /// `None` if the job cannot make a request, or once its cookies are saved.
    session: Option<Arc<Session>>,
    cache: Cache,
    file: Option<String>,
    /// The URLs that the job names, and that are still to come.
    named: VecDeque<Url>,
    /// The URL that was asked for last.
    last_page: Option<Url>,
    /// All that this run has asked for or been sent to.
    imported: HashSet<String>,
    encoding: Option<&'static Encoding>,
    is_csv: bool,
}

impl Importer {
    pub fn new(
        source: &DocumentSource,
        selector: &Selector,
        encoding: Option<&'static Encoding>,
        session: Option<Arc<Session>>,
        cache: Cache,
        report: &mut Report,
    ) -> Result<Importer, Error> {
        let (file, named) = match source {
            DocumentSource::File { path } => (Some(path.clone()), VecDeque::new()),
            DocumentSource::Url { site } | DocumentSource::Pages { site, .. } => {
                (None, [login::site(site)?].into())
            }
            DocumentSource::UrlList { path } => (None, read_list(path, report)?),
        };
        if let Some(session) = &session {
            // A URL is trusted even if its page comes from the cache, as its links may lead to the same host.
            named.iter().for_each(|url| session.trust(url));
        }
        let (imported, is_csv) = (HashSet::new(), matches!(selector, Selector::Csv { .. }));
        Ok(Importer { session, cache, file, named, last_page: None, imported, encoding, is_csv })
    }

    /// The next document. `link` is what the last one gave as the way to the next page.
    pub fn next(
        &mut self,
        link: Option<&str>,
        context: &Context,
        report: &mut Report,
    ) -> Result<Option<Document>, Error> {
        if let Some(path) = self.file.take() {
            let file = File::open(&path).map_err(Error::cannot("read", &path))?;
            let length = file.metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
            return Document { length, ..Document::new(path, Box::new(file)) }.open(self.encoding).map(Some);
        }
        let is_named = !self.named.is_empty();
        let url = match link {
            Some(link) if !is_named => self.resolve(link, context)?,
            _ => self.named.pop_front(),
        };
        let Some((url, session)) = url.zip(self.session.as_ref()) else { return Ok(None) };
        // What is no page stays out of the cache.
        let fetch = || {
            let page = fetch(session, &url, is_named)?;
            let content_type = page.content_type.clone();
            Ok(Document { content_type, ..page.open(self.encoding)? })
        };
        let page = self.cache.get(&url, report, fetch)?.open(self.encoding)?;
        self.last_page = Some(url);
        let is_new = self.imported.insert(page.url.clone().unwrap_or_default());
        self.imported.insert(page.name.clone());
        Ok((is_named || is_new).then_some(page))
    }

    /// Where a link on the last page leads, if that is a new page. A bare `#` is a link that is turned off.
    fn resolve(&self, link: &str, context: &Context) -> Result<Option<Url>, Error> {
        let Some(last) = self.last_page.as_ref().filter(|_| !link.trim_start().starts_with('#')) else {
            return Ok(None);
        };
        let Document { name, url, content_type, body, .. } = self.cache.read(last)?.open(self.encoding)?;
        let mut start = Vec::new();
        if !self.is_csv {
            body.take(MIN_STREAMED_BYTES).read_to_end(&mut start).map_err(Error::cannot("read", name))?;
        }
        let page = Input::Bytes { bytes: &start, content_type: content_type.as_deref() };
        let url =
            url.and_then(|url| Links::of(page, &url, None, BaseTag::Later, context).resolve(link).next());
        Ok(url.filter(|url| !self.imported.contains(&without_userinfo(url.as_str()))))
    }

    /// Saves the cookies.
    pub fn finish(mut self) -> Result<(), Error> {
        self.session.take().map_or(Ok(()), |session| session.save_cookies()).map_err(Error::other)
    }
}

impl Drop for Importer {
    /// The server may have replaced the session's cookie before the job failed or was given up.
    fn drop(&mut self) {
        if let Some(session) = &self.session {
            _ = session.save_cookies();
        }
    }
}

/// A link from a page is held to the host rule and the session's limit.
fn fetch(session: &Session, url: &Url, is_named: bool) -> Result<Document, Error> {
    let name = without_userinfo(url.as_str());
    let (status, url, content_type, body): (_, _, _, Stream<'_>) = if is_named {
        let download = session.open(Request::get(url.as_str()))?;
        (download.status, download.url.clone(), download.content_type.clone(), Box::new(download))
    } else {
        let response = session.fetch(url.as_str())?;
        (response.status, response.url, response.content_type, Box::new(Cursor::new(response.body)))
    };
    match status {
        200..300 => Ok(Document { url: Some(url), content_type, ..Document::new(name, body) }),
        _ => Err(Cause::Status { url: name, status }.into()),
    }
}

/// One bad entry fails the job before anything is fetched.
fn read_list(path: &str, report: &mut Report) -> Result<VecDeque<Url>, Error> {
    let mut urls = VecDeque::new();
    // The cause travels through the list's reader inside an I/O error.
    let mut add = |entry| match entry {
        Ok(Listed { url, form: None, is_sitemap: false, .. }) => {
            urls.push_back(url);
            Ok(())
        }
        Ok(_) => Err(io::Error::other(Cause::NotOnlyPages(path.to_owned()))),
        Err(BadEntry { unit: "line", number, problem }) => {
            Err(io::Error::other(Cause::At { place: format!("{path}:{number}"), source: problem.into() }))
        }
        Err(entry) => Err(io::Error::other(Cause::At { place: path.to_owned(), source: entry.into() })),
    };
    let warning = File::open(path).and_then(|file| url_list::read(file, path, None, &mut add));
    let warning = warning
        .map_err(|error| error.downcast::<Cause>().map_or_else(Error::cannot("read", path), Error::from))?;
    warning.inspect(|warning| report.warn(format!("{path}: {warning}")));
    Ok(urls)
}
