//! Why an output cannot be written.

use std::{fmt, io};

use crate::sql;

/// A whole message, which never holds a password.
#[derive(Debug)]
pub struct Error {
    cause: Cause,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Mistake,
    /// The message does not say where.
    Io(io::ErrorKind),
    Other,
}

impl Error {
    pub(super) fn mistake(message: impl ToString) -> Error {
        Error { cause: Cause::Mistake, message: message.to_string() }
    }

    /// Whether the command line is at fault.
    pub fn is_mistake(&self) -> bool {
        self.cause == Cause::Mistake
    }

    /// Whether the reader of a pipe has gone.
    pub fn is_closed_pipe(&self) -> bool {
        self.cause == Cause::Io(io::ErrorKind::BrokenPipe)
    }

    pub(super) fn writing_to(self, name: &str) -> Error {
        match self.cause {
            Cause::Io(_) => Error { message: format!("cannot write to {name}: {self}"), ..self },
            Cause::Mistake | Cause::Other => self,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error { cause: Cause::Io(error.kind()), message: error.to_string() }
    }
}

impl From<sql::Error> for Error {
    fn from(error: sql::Error) -> Error {
        Error { cause: Cause::Other, message: error.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
