//! Why an output cannot be written.

use std::io;

use crate::sql;

/// Why an output cannot be written. Its message never holds a password.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    Mistake(String),
    #[error("{0}")]
    Io(#[source] io::Error),
    #[error("cannot write to {0}: {1}")]
    Unwritable(String, #[source] io::Error),
    #[error("{0}")]
    Database(#[source] sql::Error),
}

impl Error {
    pub(super) fn mistake(message: impl ToString) -> Error {
        Error(Cause::Mistake(message.to_string()))
    }

    /// Whether the command line is at fault.
    pub fn is_mistake(&self) -> bool {
        matches!(self.0, Cause::Mistake(_))
    }

    /// Whether the reader of a pipe has gone.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&self.0, Cause::Io(error) | Cause::Unwritable(_, error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Names the output. A database's own errors do that themselves.
    pub(super) fn writing_to(self, name: &str) -> Error {
        if let Cause::Io(error) = self.0 { Error(Cause::Unwritable(name.to_owned(), error)) } else { self }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error(Cause::Io(error))
    }
}

impl From<sql::Error> for Error {
    fn from(error: sql::Error) -> Error {
        Error(Cause::Database(error))
    }
}
