//! Why a job fails.

use std::fmt::{self, Display};

use scrapec_runtime::FetchError;

use crate::sql;

/// Why a job failed. It never holds a password.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
    is_mistake: bool,
}

impl Error {
    pub(super) fn new(message: impl Display) -> Error {
        Error { message: message.to_string(), is_mistake: false }
    }

    pub(super) fn mistake(message: impl Display) -> Error {
        Error { is_mistake: true, ..Error::new(message) }
    }

    /// For `map_err`: says what could not be done to `object`.
    pub(super) fn cannot<E: Display>(verb: &str, object: impl Display) -> impl FnOnce(E) -> Error {
        move |error| Error::new(format!("cannot {verb} {object}: {error}"))
    }

    /// Whether the job file or an option is wrong, and not the data or the world.
    pub fn is_mistake(&self) -> bool {
        self.is_mistake
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

impl From<sql::Error> for Error {
    fn from(error: sql::Error) -> Error {
        Error::new(error)
    }
}

impl From<FetchError> for Error {
    fn from(error: FetchError) -> Error {
        Error::new(error)
    }
}
