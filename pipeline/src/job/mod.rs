//! Runs job files. Rows go from source to target in batches, and a target changes only once the
//! whole job has succeeded.

mod cache;
mod csv;
mod documents;
mod error;
mod export;
mod files;
mod gate;
mod login;
mod matched;
mod pattern;
mod query;
mod queue;
mod reader;
mod report;
mod rows;
mod style;
mod tree;

use std::path::PathBuf;

pub use error::Error;
use export::Exporter;
use reader::Reader;
pub use report::Report;
pub use rows::Rows;
use scrapec_job::Code;
use scrapec_runtime::Context;

use crate::{Session, SessionBuilder};

/// What a job takes from its caller. Start from the default.
pub struct Options {
    /// Fetches pages anew, in place of those in the cache.
    pub refresh: bool,
    /// The folder that fetched pages are kept in. The default is `cache`.
    pub cache: PathBuf,
    /// How pages are fetched.
    pub session: SessionBuilder,
    /// The limit for a page whose URL the job names. The default is 4 GiB.
    pub max_download: u64,
    /// Reads each document whole before matching, however large it is.
    pub buffered: bool,
    /// Leaves out the CSV style's guard against formulas, as `escape = no` does.
    pub csv_raw: bool,
    /// The clock, functions and other settings of the job's pattern.
    pub context: Context,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            refresh: false,
            cache: "cache".into(),
            session: Session::builder(),
            max_download: 4 << 30,
            buffered: false,
            csv_raw: false,
            context: Context::new(),
        }
    }
}

/// Runs a job. After an error no target has changed, unless the error says so.
pub fn run(code: &dyn Code, options: Options) -> Result<Report, Error> {
    let mut job = code.job();
    if options.csv_raw {
        export::drop_formula_guard(&mut job.export);
    }
    // A password that is not set is found out before any work is done.
    export::check(&job.export)?;
    let mut reader = Reader::open(code, &job, options)?;
    let mut exporter = Exporter::new(&job.export, reader.elements())?;
    while reader.advance(&mut |table| exporter.write(&table))? {}

    let mut report = reader.report();
    if report.rows == 0 {
        report.warnings.push("no row has any element, so nothing was exported".to_owned());
    }
    exporter.commit().map(|()| report)
}
