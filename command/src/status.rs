//! How a command ends.

use std::fmt::Display;
use std::process::ExitCode;

use scrapec_pipeline::RunError;
use scrapec_pipeline::monitor::Summary;
use scrapec_pipeline::say::say;

/// Reports why a run stopped, if it did. The status is 0, 1 if anything failed while running, or 2 for a mistake.
pub(crate) fn exit_status(outcome: Result<Summary, RunError>) -> ExitCode {
    match outcome {
        Ok(summary) if summary.failures_in_all_runs() == 0 => ExitCode::SUCCESS,
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => fail(&error, error.is_mistake()),
    }
}

pub(crate) fn fail(reason: impl Display, is_mistake: bool) -> ExitCode {
    // If standard error is gone, the exit status has to tell.
    _ = say(&format!("error: {reason}"));
    ExitCode::from(if is_mistake { 2 } else { 1 })
}
