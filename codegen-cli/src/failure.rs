//! How a command fails, and the exit status for it.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use scrapec::program::RunError;

pub enum Failure {
    /// In patterns or on the command line.
    Mistakes(Vec<String>),
    WhileRunning(String),
}

impl Failure {
    pub fn mistake(message: impl ToString) -> Failure {
        Failure::Mistakes(vec![message.to_string()])
    }

    /// For `map_err`: says what could not be done to a file.
    pub fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Failure {
        move |error| Failure::WhileRunning(format!("cannot {verb} {}: {error}", path.display()))
    }
}

impl From<scrapec_compiler::Error> for Failure {
    fn from(error: scrapec_compiler::Error) -> Failure {
        Failure::mistake(error)
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Failure {
        if error.is_mistake() { Failure::mistake(error) } else { Failure::WhileRunning(error.to_string()) }
    }
}

pub fn report(failure: Failure) -> ExitCode {
    let (messages, status) = match failure {
        Failure::Mistakes(messages) => (messages, 2),
        Failure::WhileRunning(message) => (vec![message], 1),
    };
    // If standard error is gone, the exit status has to tell.
    let _ = writeln!(io::stderr(), "error: {}", messages.join("\n\nerror: "));
    ExitCode::from(status)
}
