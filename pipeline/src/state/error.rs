//! Why a state cannot be used.

use std::{fmt, io};

/// The message is whole.
#[derive(Debug)]
pub enum Error {
    /// The folder is in use, or is not this run's. That is a mistake on the command line.
    Refused(String),
    /// It cannot be read or written.
    Failed(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Error::Refused(message) | Error::Failed(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error::Failed(format!("cannot keep the state: {error}"))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        io::Error::other(error).into()
    }
}
