//! Why a state cannot be used.

use std::io;
use std::path::PathBuf;

/// Why the progress of a run cannot be kept or resumed. A path is the state's folder, unless more is said.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Another process has it open.
    #[error("the state {0} is in use by another process")]
    InUse(PathBuf),
    /// Its database is another program's.
    #[error("{0} holds a state.sqlite that is not scrapec's")]
    Foreign(PathBuf),
    /// It has the first format version, and this program reads the second.
    #[error("the state {0} has format version {1}, and this scrapec reads version {2}")]
    Version(PathBuf, i32, i32),
    /// What is named here was different when the run began.
    #[error("{1} has changed since the run in {0} began; undo that, or give --state a new folder")]
    Changed(PathBuf, String),
    /// The run began with a cookie jar of the user's.
    #[error(
        "the run in {0} keeps its cookies in a --cookie-jar; give it again, or give --state a new folder"
    )]
    NeedsCookieJar(PathBuf),
    /// The spool at this path is shorter than was committed.
    #[error("{0} has lost some of its contents; give --state a new folder")]
    Truncated(PathBuf),
    /// The folder cannot be made or locked.
    #[error("cannot keep the state in {0}: {1}")]
    Unusable(PathBuf, #[source] io::Error),
    /// The archive at this path cannot be written from it.
    #[error("cannot write to {0}: {1}")]
    Unwritable(PathBuf, #[source] io::Error),
    /// Its cookies cannot be loaded.
    #[error("{0}")]
    Cookies(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// Its files or its database cannot be read or written.
    #[error("cannot keep the state: {0}")]
    Io(#[from] io::Error),
}

impl Error {
    /// Whether it is in use or is not this run's, which is a mistake on the command line.
    pub(crate) fn is_refusal(&self) -> bool {
        use Error::*;
        matches!(self, InUse(_) | Foreign(_) | Version(..) | Changed(..) | NeedsCookieJar(_))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        io::Error::other(error).into()
    }
}
