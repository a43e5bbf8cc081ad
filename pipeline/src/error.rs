//! Why a run or a crawl cannot go on.

use std::io;

use scrapec_runtime::counted;

use crate::fetch::SetupError;
use crate::{sink, state};

/// Why a run or a crawl cannot go on. A page that fails is no such error, but is counted in the summary.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The options ask for something that cannot be done, and this says what.
    #[error("{0}")]
    Mistake(String),
    /// The options for fetching cannot be used.
    #[error("{0}")]
    Session(#[source] SetupError),
    /// The results cannot be written.
    #[error("{0}")]
    Output(#[from] sink::Error),
    /// The progress cannot be kept, or is that of another run.
    #[error("{0}")]
    State(#[from] state::Error),
    /// The cookies cannot be saved.
    #[error("{0}")]
    Cookies(#[source] io::Error),
    /// More pages have failed than `--max-errors` allows.
    #[error(
        "stopped after {}, as --max-errors is {most}{}",
        counted(*failures, "failure"),
        if *includes_earlier { "; raise it, or add --retry-failed" } else { "" }
    )]
    TooManyFailures {
        /// How many, in all runs.
        failures: u64,
        /// The limit.
        most: u64,
        /// Whether some failed before the run was resumed.
        includes_earlier: bool,
    },
    /// Every input failed, so the output with this name was left as it was.
    #[error("every input failed, so {0} was not written")]
    OnlyFailures(String),
    /// A message could not be passed on, so results may be missing with no way to say so.
    #[error("cannot report a message: {0}")]
    Unreported(#[source] io::Error),
    /// No thread could be started.
    #[error("cannot start a thread: {0}")]
    NoThread(#[source] io::Error),
    /// A thread panicked.
    #[error("a thread panicked, which is a bug in scrapec")]
    Panicked,
}

impl RunError {
    pub(crate) fn mistake(message: impl Into<String>) -> RunError {
        RunError::Mistake(message.into())
    }

    /// Whether the options are at fault, and not the data or the world.
    pub fn is_mistake(&self) -> bool {
        match self {
            RunError::Mistake(_) | RunError::Session(_) => true,
            RunError::Output(error) => error.is_mistake(),
            RunError::State(error) => error.is_refusal(),
            _ => false,
        }
    }

    /// Whether the reader of the results has gone, as it does when it has all that it wants.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, RunError::Output(error) if error.is_closed_pipe())
    }
}
