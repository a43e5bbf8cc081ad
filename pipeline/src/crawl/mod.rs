//! Fetches pages politely, extracts from them, follows their links, and resumes.

mod engine;
mod entry;
mod event;
mod execute;
mod frontier;
mod host;
mod implicit_state;
mod open_files;
mod options;
mod other_shards;
mod outcomes;
mod patterns;
mod pending;
mod phases;
mod pool;
mod progress;
mod reader;
mod redaction;
mod requests;
mod robots;
mod schedule;
mod scope;
mod seeds;
mod staging;
mod start_lists;
mod state_location;
mod warc_writer;

pub use engine::{Ending, Interrupt};
pub use execute::crawl;
pub use options::CrawlOptions;
