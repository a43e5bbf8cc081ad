//! The `run` command, shared by the `scrapec` program and the programs that it builds.

mod command;
mod document;
mod inputs;
mod network;
mod options;
mod output;
mod parallel;
mod standalone;
mod warnings;

use scrapec_runtime::{Compiled, Context, Error, Input};

pub use command::run;
pub use options::RunOptions;
pub use standalone::main;

/// Appends a document's result as one JSON value, without a newline. [`Error::NoMatch`] becomes `null`.
pub type Extractor = dyn Fn(Input<'_>, &mut Context, &mut Vec<u8>) -> Result<(), Error> + Send + Sync;

/// The [`Extractor`] of a compiled pattern.
pub fn compiled<P: Compiled>(
    input: Input<'_>,
    context: &mut Context,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    P::extract_with(input, context).map(|result| write_json(&result, out))
}

/// Appends `value` as JSON on one line.
///
/// # Panics
/// If the value has no JSON form, such as a map whose keys are lists. A pattern's result always has one.
pub fn write_json(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("the value has a JSON form");
}
