//! Why a database cannot be read or written.

use std::sync::Arc;
use std::{fmt, io};

const SCHEMES: &str =
    "a database's URL starts with jdbc:sqlite:, jdbc:mysql:, jdbc:mariadb: or jdbc:postgresql:";

/// What went wrong, in the database's words where it has any. It never holds a password.
///
/// The message is complete by itself. [`source`](std::error::Error::source) leads to the driver's or the
/// system's error, if there was one.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Arc<Cause>);

type Source = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("{action}: {source}")]
    During { action: String, source: Error },
    #[error("{message}")]
    Driver { message: String, source: Source },
    #[error("{0}")]
    Other(#[source] Source),
    #[error("the URL names no database; {SCHEMES}")]
    NoScheme,
    #[error("`{0}` is not supported; {SCHEMES}")]
    UnknownScheme(String),
    #[cfg(not(feature = "sql"))]
    #[error(
        "this program has no driver for {0}: build it with `scrapec build --with sql`, or with scrapec's feature `sql`"
    )]
    NoDriver(String),
    #[error("the query must be one statement")]
    SeveralStatements,
    #[error("the statement gives no columns, so it was not run")]
    NoColumns,
    #[error("column {0} holds bytes that are not UTF-8 text; select hex({0})")]
    NotText(String),
    #[error("{table} is given {values} values for {fields} fields ({names})")]
    WrongWidth { table: String, values: usize, fields: usize, names: String },
    #[error("{0:?} is not a whole number")]
    Fraction(String),
    #[error("the database's driver panicked")]
    Panicked,
    #[error("the connection is closed")]
    Closed,
}

impl Error {
    /// Wraps an error that is defined beside the code which raises it.
    pub(crate) fn other(error: impl std::error::Error + Send + Sync + 'static) -> Error {
        Cause::Other(Box::new(error)).into()
    }

    /// Says what was being done.
    pub(crate) fn during(self, action: impl fmt::Display) -> Error {
        Cause::During { action: action.to_string(), source: self }.into()
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        Error(Arc::new(cause))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::other(error)
    }
}
