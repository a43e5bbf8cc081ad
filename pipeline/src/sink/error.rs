//! Why an output cannot be written.

use std::{fmt, io};

use crate::sql;

/// Why an output cannot be written. Its message never holds a password.
#[derive(Debug)]
pub struct Error {
    cause: Cause,
    /// What messages call the output. A database's own errors say that themselves.
    output: Option<String>,
}

#[derive(Debug)]
enum Cause {
    Mistake(String),
    Io(io::Error),
    Database(sql::Error),
}

impl Error {
    pub(super) fn mistake(message: impl ToString) -> Error {
        Error { cause: Cause::Mistake(message.to_string()), output: None }
    }

    /// Whether the command line is at fault.
    pub fn is_mistake(&self) -> bool {
        matches!(self.cause, Cause::Mistake(_))
    }

    /// Whether the reader of a pipe has gone.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&self.cause, Cause::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(super) fn writing_to(self, name: &str) -> Error {
        Error { output: Some(name.to_owned()), ..self }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error { cause: Cause::Io(error), output: None }
    }
}

impl From<sql::Error> for Error {
    fn from(error: sql::Error) -> Error {
        Error { cause: Cause::Database(error), output: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.cause, &self.output) {
            (Cause::Mistake(message), _) => f.write_str(message),
            (Cause::Io(error), Some(output)) => write!(f, "cannot write to {output}: {error}"),
            (Cause::Io(error), None) => error.fmt(f),
            (Cause::Database(error), _) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.cause {
            Cause::Mistake(_) => None,
            Cause::Io(error) => Some(error),
            Cause::Database(error) => Some(error),
        }
    }
}
