//! Runs a pattern on files, folders, pipes, URLs and archives, with several threads and in the order of the inputs.

mod archived;
mod delivery;
mod document;
mod execute;
mod inputs;
#[cfg(feature = "jobs")]
mod job;
mod network;
mod opened;
mod options;
mod parallel;
mod pattern_request;
mod progress;
mod shared;
mod task_reports;
mod tasks;

pub use execute::{Destination, run};
#[cfg(feature = "jobs")]
pub use job::job_options;
pub use options::RunOptions;
pub use pattern_request::request_of;
