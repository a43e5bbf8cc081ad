//! The command line that `scrapec` and the programs that it builds share.
//!
//! The pipeline does the work and returns values. This layer reads the arguments, prints messages, draws the
//! progress bar, handles signals and gives the exit status.

pub mod crawl;
mod limits;
pub mod program;
mod run;
mod signals;
mod standalone;
mod status;
mod terminal;
