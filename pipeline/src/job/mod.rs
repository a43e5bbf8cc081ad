//! Runs job files. Rows go from source to target in batches, and a target changes only once the
//! whole job has succeeded.

mod blank_rows;
mod cache;
mod csv;
mod document;
mod error;
mod export;
mod files;
mod import;
mod login;
mod matched;
mod options;
mod pattern;
mod query;
mod queue;
mod reader;
mod report;
mod rows;
mod select;
mod style;
mod tree;

pub use error::Error;
pub use options::Options;
use reader::Reader;
pub use report::Report;
pub use rows::Rows;
use scrapec_job::Code;

/// Runs a job. After an error no target has changed, unless the error says so.
#[doc(hidden)]
pub fn run(code: &dyn Code, options: Options) -> Result<Report, Error> {
    let mut job = code.job();
    if options.csv_raw {
        export::drop_formula_guard(&mut job.export);
    }
    // A password that is not set is found out before any work is done.
    let make_exporter = export::prepare(&job.export)?;
    let mut reader = Reader::open(code, &job, options)?;
    let mut exporter = make_exporter(reader.elements())?;
    while reader.advance(&mut |table| exporter.write(&table))? {}

    let mut report = reader.report();
    if report.rows == 0 {
        report.warnings.push("no row has any element, so nothing was exported".to_owned());
    }
    exporter.commit().map(|()| report)
}
