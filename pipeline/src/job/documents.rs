//! The importers of files and URLs.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use scrapec_job::{Origin, Selector};
use scrapec_runtime::{Context, Encoding, Fetcher, Input};
use url::Url;

use super::cache::Cache;
use super::{Error, Report, login};
use crate::fetch::urls::without_userinfo;
use crate::intake::{self, MIN_STREAMED_BYTES, Stream, content_type};
use crate::links::{BaseTag, Links};
use crate::url_list::{self, BadEntry, Listed};
use crate::{Request, Session};

pub(super) struct Document {
    /// What messages call it.
    pub name: String,
    /// The URL that answered.
    pub url: Option<String>,
    pub content_type: Option<String>,
    /// The size in bytes, as it is stored, if it is known.
    pub length: Option<u64>,
    pub is_unpacked: bool,
    pub body: Stream<'static>,
}

impl Document {
    /// Passes it through the intake. `encoding` is the importer's setting, which beats a header.
    fn open(mut self, encoding: Option<&'static Encoding>) -> Result<Document, Error> {
        self.content_type = match &self.url {
            Some(url) => content_type::of_download(self.content_type, url),
            None => content_type::of_name(&self.name).map(str::to_owned),
        };
        if let Some(encoding) = encoding {
            self.content_type =
                Some(content_type::with_charset(self.content_type.as_deref(), encoding.name()));
        }
        let opened = intake::open(self.body, self.content_type.as_deref());
        let opened = opened.map_err(|refusal| Error::new(format!("{}: {refusal}", self.name)))?;
        (self.body, self.is_unpacked) = (opened.page, opened.is_unpacked);
        Ok(self)
    }
}

pub(super) struct Documents {
    session: Arc<Session>,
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
    is_finished: bool,
}

impl Documents {
    pub fn new(
        origin: &Origin,
        selector: &Selector,
        encoding: Option<&'static Encoding>,
        session: Arc<Session>,
        cache: Cache,
        report: &mut Report,
    ) -> Result<Documents, Error> {
        let (file, named) = match origin {
            Origin::File { path } => (Some(path.clone()), VecDeque::new()),
            Origin::Url { site } | Origin::Pages { site, .. } => (None, [login::site(site)?].into()),
            Origin::UrlList { path } => (None, read_list(path, report)?),
        };
        // Also those that come from the cache, as their links may lead to the same host.
        named.iter().for_each(|url| session.trust(url));
        let (imported, is_csv) = (HashSet::new(), matches!(selector, Selector::Csv { .. }));
        Ok(Documents {
            session,
            cache,
            file,
            named,
            last_page: None,
            imported,
            encoding,
            is_csv,
            is_finished: false,
        })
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
            let document = Document {
                name: path,
                url: None,
                content_type: None,
                length,
                is_unpacked: false,
                body: Box::new(file),
            };
            return document.open(self.encoding).map(Some);
        }
        let is_named = !self.named.is_empty();
        let url = match link {
            Some(link) if !is_named => self.resolve(link, context)?,
            _ => self.named.pop_front(),
        };
        let Some(url) = url else { return Ok(None) };
        // What is no page stays out of the cache.
        let fetch = || {
            let page = fetch(&self.session, &url, is_named)?;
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
        self.is_finished = true;
        self.session.save_cookies().map_err(Error::new)
    }
}

impl Drop for Documents {
    /// The server may have replaced the session's cookie before the job failed or was given up.
    fn drop(&mut self) {
        if !self.is_finished {
            _ = self.session.save_cookies();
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
        200..300 => {
            Ok(Document { name, url: Some(url), content_type, length: None, is_unpacked: false, body })
        }
        _ => Err(Error::new(format!("cannot fetch {name}: the server answered {status}"))),
    }
}

/// One bad entry fails the job before anything is fetched.
fn read_list(path: &str, report: &mut Report) -> Result<VecDeque<Url>, Error> {
    let (mut urls, mut problem) = (VecDeque::new(), None);
    let mut add = |item| {
        let found = match item {
            Ok(Listed { url, form: None, is_sitemap: false, .. }) => {
                urls.push_back(url);
                return Ok(());
            }
            Ok(_) => format!("{path}: a job gets only pages, and this list has a POST or another sitemap"),
            Err(BadEntry { unit: "line", number, problem }) => format!("{path}:{number}: {problem}"),
            Err(entry) => format!("{path}: {entry}"),
        };
        Err(io::Error::other(problem.insert(found).clone()))
    };
    let warning = File::open(path).and_then(|file| url_list::read(file, path, None, &mut add));
    problem.map_or(Ok(()), |problem| Err(Error::new(problem)))?;
    warning
        .map_err(Error::cannot("read", path))?
        .inspect(|warning| report.warn(format!("{path}: {warning}")));
    Ok(urls)
}
