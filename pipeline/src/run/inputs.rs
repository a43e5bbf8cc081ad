//! What the INPUT arguments stand for.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, iter};

use same_file::Handle;
use walkdir::{DirEntry, WalkDir};

use crate::error::RunError;
use crate::fetch::urls::{parse_http, without_userinfo};

/// Where a document comes from.
#[derive(Clone, PartialEq)]
pub(super) enum Source {
    Stdin,
    Url(String),
    /// The URL that the pattern builds.
    Request(String),
    /// A file, or a folder until [`expand`] has listed it.
    Path(PathBuf),
    /// Something that listing a folder could not read, and why.
    Unreadable(PathBuf, String),
}

impl Source {
    pub(super) fn from_arguments(arguments: &[PathBuf]) -> Result<Vec<Source>, RunError> {
        let sources: Vec<_> = arguments.iter().map(|argument| Source::from_argument(argument)).collect();
        if sources.iter().filter(|&source| *source == Source::Stdin).count() > 1 {
            return Err(RunError::mistake("standard input (-) can be read only once"));
        }
        Ok(if sources.is_empty() { vec![Source::Stdin] } else { sources })
    }

    fn from_argument(argument: &Path) -> Source {
        // Any scheme counts, so that `ftp://user:password@host` is not reported as a file, in full.
        let is_scheme = |text: &str| text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        match argument.to_str() {
            Some("-") => Source::Stdin,
            Some(text) if text.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) => {
                Source::Url(text.to_owned())
            }
            _ => Source::Path(argument.to_owned()),
        }
    }

    pub(super) fn url(&self) -> Option<&str> {
        match self {
            Source::Url(url) | Source::Request(url) => Some(url),
            _ => None,
        }
    }

    /// What `--with-source` calls it.
    pub(super) fn name(&self) -> String {
        match self {
            Source::Stdin => "-".to_owned(),
            Source::Url(url) | Source::Request(url) => without_userinfo(url),
            Source::Path(path) | Source::Unreadable(path, _) => path.to_string_lossy().into_owned(),
        }
    }

    /// What messages call it. A built URL is cut to its origin, as a variable in it may be a secret.
    pub(super) fn label(&self) -> String {
        match self {
            Source::Request(url) => {
                parse_http(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
            }
            _ => self.name(),
        }
    }
}

/// Lists a folder as it is consumed, less what the run writes. Any other source is itself.
pub(super) fn expand<'a>(
    source: &'a Source,
    written: &'a [Handle],
) -> Box<dyn Iterator<Item = Source> + Send + 'a> {
    let folder = match source {
        Source::Path(path) if path.is_dir() => path,
        _ => return Box::new(iter::once(source.clone())),
    };
    let mut files = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            !(is_hidden(entry.file_name()) || entry.file_type().is_dir() && is_one_of(entry.path(), written))
        })
        .filter_map(move |entry| match entry {
            Ok(entry) => (is_document(&entry) && !is_one_of(entry.path(), written))
                .then(|| Source::Path(entry.into_path())),
            Err(error) => {
                let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                Some(Source::Unreadable(error.path().unwrap_or(folder).to_owned(), reason))
            }
        });
    let empty = || Source::Unreadable(folder.clone(), "the folder has no files to read".to_owned());
    Box::new(iter::once(files.next().unwrap_or_else(empty)).chain(files))
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Links to folders are not entered, so there are no loops. A broken link is kept, to be reported.
fn is_document(entry: &DirEntry) -> bool {
    if !entry.path_is_symlink() {
        return entry.file_type().is_file();
    }
    match fs::metadata(entry.path()) {
        Ok(target) => target.is_file(),
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied),
    }
}

fn is_one_of(path: &Path, files: &[Handle]) -> bool {
    !files.is_empty() && Handle::from_path(path).is_ok_and(|file| files.contains(&file))
}
