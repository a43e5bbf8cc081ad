//! The commands that read documents, shared by the `scrapec` program and the programs that it builds.

mod command;
mod document;
mod extractor;
mod inputs;
mod json_argument;
mod network;
mod options;
mod output;
mod parallel;
mod pattern_request;
mod settings;
mod standalone;
mod warnings;

pub use command::{run, tree, url};
pub use extractor::Extractor;
pub use options::{RunOptions, TreeOptions};
pub use settings::Settings;
pub use standalone::main;

/// Appends `value` as JSON on one line.
///
/// # Panics
/// If the value has no JSON form, such as a map whose keys are lists. A pattern's result always has one.
pub fn write_json(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("the value has a JSON form");
}
