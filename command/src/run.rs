//! The commands `run`, `url` and `tree`.

use std::path::PathBuf;
use std::process::ExitCode;

use scrapec_pipeline::RunError;
use scrapec_pipeline::extract::Set;
use scrapec_pipeline::monitor::Summary;
use scrapec_pipeline::options::{CommonOptions, FetchOptions, Settings, parse_format};
use scrapec_pipeline::run::{Destination, RunOptions, request_of};
use scrapec_pipeline::say::say;
use scrapec_pipeline::sink::{Layout, Sink, SinkOptions};
use scrapec_runtime::Format;
use scrapec_runtime::extractor::Extractor;
use scrapec_runtime::schema::Schema;

use crate::status::{exit_status, fail};
use crate::terminal::Terminal;

/// Writes a result for each document or archived page, in input order.
///
/// The status is 0, 1 if anything failed while running, or 2 for a mistake on the command line.
pub fn run(extractor: &dyn Extractor, options: RunOptions) -> ExitCode {
    exit_status(try_run(extractor, options))
}

/// As [`run`], but gives the counts, or why the run stopped. A page that fails does not stop it.
pub fn try_run(extractor: &dyn Extractor, options: RunOptions) -> Result<Summary, RunError> {
    run_to(extractor, options, Destination::Output)
}

/// As [`try_run`], but hands each line, less its newline, to `each` in place of the output.
///
/// ```no_run
/// use scrapec_command::program::{self, Extractor, RunError, RunOptions};
///
/// fn links(pattern: &dyn Extractor) -> Result<Vec<Vec<u8>>, RunError> {
///     let mut options = RunOptions { inputs: vec!["crawl.warc.gz".into()], ..Default::default() };
///     options.common.skip_empty = true;
///     let mut lines = Vec::new();
///     program::run_with(pattern, options, |line| lines.push(line.to_vec()))?;
///     Ok(lines)
/// }
/// ```
pub fn run_with(
    extractor: &dyn Extractor,
    options: RunOptions,
    mut each: impl FnMut(&[u8]) + Send,
) -> Result<Summary, RunError> {
    let mut line = Vec::new();
    let mut receive = |lines: &[u8]| {
        for piece in lines.split_inclusive(|&byte| byte == b'\n') {
            line.extend_from_slice(piece);
            if line.pop_if(|last| *last == b'\n').is_some() {
                each(&line);
                line.clear();
            }
        }
    };
    run_to(extractor, options, Destination::Lines(&mut receive))
}

fn run_to(
    extractor: &dyn Extractor,
    options: RunOptions,
    destination: Destination<'_>,
) -> Result<Summary, RunError> {
    let terminal = Terminal::new(&options.common, false);
    scrapec_pipeline::run::run(extractor, options, destination, terminal)
}

/// Runs a job. The status is as for [`run`].
#[cfg(feature = "jobs")]
pub fn run_job(code: &dyn scrapec_job::Code, options: RunOptions) -> ExitCode {
    match scrapec_pipeline::run::job_options(code, &options)
        .map(|options| scrapec_pipeline::job::run(code, options))
    {
        Ok(Ok(report)) => {
            report.print();
            ExitCode::SUCCESS
        }
        Ok(Err(error)) => fail(&error, error.is_mistake()),
        Err(error) => exit_status(Err(error)),
    }
}

/// Runs a command with the only one of `patterns`, or with all of them as a set. Each has its stem.
pub fn with_patterns(
    patterns: &[(&str, &dyn Extractor)],
    command: impl FnOnce(&dyn Extractor) -> ExitCode,
) -> ExitCode {
    match patterns {
        [(_, only)] => command(*only),
        _ => Set::new(patterns.iter().copied())
            .map_or_else(|error| exit_status(Err(error)), |set| command(&set)),
    }
}

/// Prints the pattern's request as a line of JSON. The status is as for [`run`].
pub fn url(extractor: &dyn Extractor, settings: &Settings) -> ExitCode {
    let print = || {
        for warning in settings.unused(extractor.setting_names()) {
            say(&format!("warning: {warning}")).map_err(RunError::Unreported)?;
        }
        let request = request_of(extractor, &mut settings.context()?)?;
        let line = serde_json::to_string(&request).expect("a request has a JSON form") + "\n";
        let mut stdout = Sink::open(&SinkOptions::default(), &Layout::Bare(Schema::Any), "", None)?;
        stdout.write(line.as_bytes()).and_then(|()| stdout.finish())?;
        Ok(Summary::default())
    };
    exit_status(print())
}

/// The input and options of `tree`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct TreeOptions {
    /// A file, an http(s) URL, or - for standard input
    input: PathBuf,

    /// Read it as html, xml or json, whatever its name, header and first bytes say
    #[arg(long, value_name = "FORMAT", value_parser = parse_format)]
    format: Option<Format>,

    #[command(flatten)]
    fetch: FetchOptions,
}

/// Prints the text that `outline` makes of one document. The status is as for [`run`].
pub fn tree(outline: &dyn Extractor, TreeOptions { input, format, fetch }: TreeOptions) -> ExitCode {
    if input.is_dir() {
        return fail(format!("{} is a folder, and tree shows one document", input.display()), true);
    }
    let settings = Settings { format, ..Settings::default() };
    let common = CommonOptions { settings, fetch, quiet: true, ..CommonOptions::default() };
    let options = RunOptions { inputs: vec![input], common, ..RunOptions::default() };
    exit_status(run_to(outline, options, Destination::OutputAsText))
}
