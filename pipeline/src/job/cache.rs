//! Keeps fetched pages, one file for each URL.
//!
//! An entry is four lines and then the body: the format's name and version, the URL that was asked
//! for, the URL that answered, and the `Content-Type`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use url::Url;

use super::document::Document;
use super::error::{Cause, Error};
use super::report::Report;
use crate::atomic_file::{Access, AtomicFile};
use crate::fetch::urls::without_userinfo;

const FORMAT: &str = "scrapec cache 1";
/// With the hash, this stays under the 143 bytes that the most cramped file systems allow.
const MAX_SHOWN_BYTES: usize = 100;
const MAX_LINE_BYTES: u64 = 1 << 20;

pub(super) struct Cache {
    folder: PathBuf,
    refresh: bool,
    max_body: u64,
    /// The entries that this run has written or counted.
    seen: HashSet<PathBuf>,
}

impl Cache {
    pub fn new(folder: PathBuf, refresh: bool, max_body: u64) -> Cache {
        Cache { folder, refresh, max_body, seen: HashSet::new() }
    }

    /// The page at `url`, which `fetch` gets if it is not here.
    pub fn get(
        &mut self,
        url: &Url,
        report: &mut Report,
        fetch: impl FnOnce() -> Result<Document, Error>,
    ) -> Result<Document, Error> {
        let (path, name) = (self.folder.join(file_name(url)), without_userinfo(url.as_str()));
        let is_new = self.seen.insert(path.clone());
        let modified = match fs::metadata(&path).and_then(|metadata| metadata.modified()) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
            other => Some(other.map_err(Error::cannot("read", path.display()))?),
        };
        match modified.filter(|_| !(self.refresh && is_new)) {
            None => self.write(&path, &name, fetch()?)?,
            Some(modified) if is_new => {
                report.cached_pages += 1;
                report.oldest_page = report.oldest_page.max(modified.elapsed().unwrap_or_default());
            }
            Some(_) => {}
        }
        self.read(url)
    }

    /// A page that is here.
    pub fn read(&self, url: &Url) -> Result<Document, Error> {
        let path = self.folder.join(file_name(url));
        read(&path, without_userinfo(url.as_str()))
            .map_err(Error::cannot("read the cache entry", path.display()))
    }

    fn write(&self, path: &Path, name: &str, page: Document) -> Result<(), Error> {
        let cannot_write =
            |error: io::Error| Error::cannot("write to the cache in", self.folder.display())(error);
        fs::create_dir_all(&self.folder).map_err(cannot_write)?;
        let mut file = AtomicFile::create(path, Access::Ordinary).map_err(cannot_write)?;
        let (url, content_type) = (page.url.unwrap_or_default(), page.content_type.unwrap_or_default());
        file.write_all(format!("{FORMAT}\n{name}\n{url}\n{content_type}\n").as_bytes())
            .map_err(cannot_write)?;
        let length = io::copy(&mut page.body.take(self.max_body.saturating_add(1)), &mut file)
            .map_err(Error::cannot("download", name))?;
        if length > self.max_body {
            return Err(Cause::TooLarge { url: name.to_owned(), limit: self.max_body }.into());
        }
        file.commit().map_err(cannot_write)
    }
}

fn read(path: &Path, name: String) -> io::Result<Document> {
    let mut body = BufReader::new(File::open(path)?);
    let length = Some(body.get_ref().metadata()?.len());
    let lines: Vec<String> =
        body.by_ref().take(MAX_LINE_BYTES).lines().take(4).map_while(Result::ok).collect();
    match <[String; 4]>::try_from(lines) {
        Ok([format, _, url, content_type]) if format == FORMAT => {
            let content_type = Some(content_type).filter(|text| !text.is_empty());
            Ok(Document { url: Some(url), content_type, length, ..Document::new(name, Box::new(body)) })
        }
        _ => Err(io::Error::other("it is damaged or from a later version; delete it, or use --refresh")),
    }
}

/// The URL as far as a file's name can show it, and a hash of it with its user but not its password.
fn file_name(url: &Url) -> String {
    let whole = without_userinfo(url.as_str());
    let hash = Sha256::new().chain_update(url.username()).chain_update(" ").chain_update(&whole).finalize();
    let is_safe = |c: char| c.is_ascii_alphanumeric() || ".-=".contains(c);
    let shown = whole.replacen("://", "_", 1).replace(|c| !is_safe(c), "_");
    let hash: String = hash[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}.{hash}", &shown[..shown.len().min(MAX_SHOWN_BYTES)])
}
