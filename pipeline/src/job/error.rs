//! Why a job fails.

use std::fmt::{self, Display};

use scrapec_runtime::FetchError;

use crate::fetch::SetupError;
use crate::fetch::urls::UrlError;
use crate::sql;

/// Why a job failed. It never holds a password.
///
/// The message is complete by itself. [`source`](std::error::Error::source) gives what is behind it, such as an
/// [`io::Error`](std::io::Error), a [`FetchError`], a [`SetupError`] or the pattern's error.
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Cause>);

type Source = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("cannot {verb} {object}: {source}")]
    Cannot { verb: &'static str, object: String, source: Source },
    #[error("{place}: {source}")]
    At { place: String, source: Source },
    #[error("{0}")]
    Other(#[source] Source),
    #[error("{0}")]
    Setup(#[source] SetupError),
    #[error("{place}: `RowStyleDefinition`: the job has no element `{name}`, only `{}`", known.join("`, `"))]
    UnknownElement { place: String, name: String, known: Vec<String> },
    #[error("`SourceUrl` is {0}")]
    SourceUrl(#[source] UrlError),
    /// It has no source, as that would show a value which is not Unicode.
    #[error("the job needs the environment variable {0}, which is not set or not UTF-8")]
    Variable(String),
    #[error("{0}: a job gets only pages, and this list has a POST or another sitemap")]
    NotOnlyPages(String),
    #[error("cannot fetch {url}: the server answered {status}")]
    Status { url: String, status: u16 },
    #[error("cannot download {url}: it is over the limit of {limit} bytes")]
    TooLarge { url: String, limit: u64 },
    #[error("{place}: {source}; --buffered reads the document whole")]
    Stream { place: String, source: scrapec_runtime::Error },
    #[error(
        "ConCatFilter: the element `{element}` must be equal in all rows, but is both {first:?} and {other:?}"
    )]
    Unequal { element: String, first: String, other: String },
}

impl Error {
    pub(super) fn other(source: impl std::error::Error + Send + Sync + 'static) -> Error {
        Cause::Other(source.into()).into()
    }

    /// `place` names a document, and perhaps a line.
    pub(super) fn at(place: impl Display, source: impl std::error::Error + Send + Sync + 'static) -> Error {
        Cause::At { place: place.to_string(), source: source.into() }.into()
    }

    /// For `map_err`: says what could not be done to `object`.
    pub(super) fn cannot<E: Into<Source>>(
        verb: &'static str,
        object: impl Display,
    ) -> impl FnOnce(E) -> Error {
        move |source| Cause::Cannot { verb, object: object.to_string(), source: source.into() }.into()
    }

    /// Whether the job file or an option is wrong, and not the data or the world.
    pub fn is_mistake(&self) -> bool {
        matches!(*self.0, Cause::Setup(_) | Cause::UnknownElement { .. })
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        Error(Box::new(cause))
    }
}

impl From<sql::Error> for Error {
    fn from(error: sql::Error) -> Error {
        Error::other(error)
    }
}

impl From<FetchError> for Error {
    fn from(error: FetchError) -> Error {
        Error::other(error)
    }
}
