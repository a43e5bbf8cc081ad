//! How a command ends.

use std::fmt;
use std::process::ExitCode;

use super::Summary;
use crate::{sink, state};

/// Why a run cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The reader of the results has all that it wants.
    PipeClosed,
    /// Standard error is gone, so results are missing and there is no way to say so.
    Silenced,
    /// The options ask for something that cannot be done.
    Mistake(String),
    /// The results cannot be written, or too many pages have failed.
    Failed(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::PipeClosed => "standard output is closed",
            Stop::Silenced => "standard error is closed",
            Stop::Mistake(reason) | Stop::Failed(reason) => reason,
        })
    }
}

impl std::error::Error for Stop {}

impl From<sink::Error> for Stop {
    fn from(error: sink::Error) -> Self {
        if error.is_closed_pipe() {
            Stop::PipeClosed
        } else if error.is_mistake() {
            Stop::Mistake(error.to_string())
        } else {
            Stop::Failed(error.to_string())
        }
    }
}

impl From<state::Error> for Stop {
    fn from(error: state::Error) -> Self {
        match error {
            state::Error::Refused(reason) => Stop::Mistake(reason),
            state::Error::Failed(reason) => Stop::Failed(reason),
        }
    }
}

/// Reports why a command stopped, if it did. The status is 0, 1 if anything failed while running, or 2
/// for a mistake.
pub fn exit_status(outcome: Result<Summary, Stop>) -> ExitCode {
    if let Err(Stop::Mistake(reason) | Stop::Failed(reason)) = &outcome {
        // If standard error is gone, the exit status has to tell.
        let _ = say(&format!("error: {reason}"));
    }
    match outcome {
        Ok(summary) if summary.failures_in_all_runs() == 0 => ExitCode::SUCCESS,
        Err(Stop::PipeClosed) => ExitCode::SUCCESS,
        Err(Stop::Mistake(_)) => ExitCode::from(2),
        _ => ExitCode::FAILURE,
    }
}

pub(super) fn say(message: &str) -> Result<(), Stop> {
    crate::say::say(message).map_err(|_| Stop::Silenced)
}
