//! The command line of a built program.

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use scrapec_pipeline::RunError;
use scrapec_pipeline::options::Settings;
use scrapec_pipeline::run::RunOptions;
use scrapec_runtime::extractor::Extractor;

use crate::crawl::{self, CrawlOptions};
use crate::limits::LimitOptions;
use crate::run::{run, url, with_patterns};
use crate::status::exit_status;

/// Extracts data with the patterns and jobs that scrapec compiled into this program.
#[derive(Parser)]
#[command(name = "scrapec", version)]
struct CommandLine {
    /// The file's name without its extension, then any #SECTION; optional when there is only one
    #[arg(long, global = true, value_name = "STEM", display_order = 0)]
    pattern: Option<String>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Prints one line of JSON for each document, or runs a job
    Run(Box<RunOptions>),
    /// Fetches a list or a sitemap of URLs politely, and extracts from each page
    Crawl(Box<CrawlOptions>),
    /// Prints a data_def's request as JSON
    Url(Settings),
}

/// What a program has compiled into it, by stem.
struct Contents<'a> {
    patterns: &'a [(&'a str, &'a dyn Extractor)],
    jobs: Vec<&'a str>,
}

/// The whole `main` of a built program: `BIN run|crawl|url [--pattern STEM] ...`.
pub fn main(patterns: &[(&str, &dyn Extractor)]) -> ExitCode {
    let (line, limits) = LimitOptions::parse(|line: &CommandLine| &line.limits);
    limits.apply(|| Contents { patterns, jobs: Vec::new() }.execute(line))
}

/// As [`main`], for a program that has jobs too.
#[cfg(feature = "jobs")]
pub fn main_with_jobs(
    patterns: &[(&str, &dyn Extractor)],
    jobs: &[(&str, &dyn scrapec_job::Code)],
) -> ExitCode {
    let contents = Contents { patterns, jobs: jobs.iter().map(|&(stem, _)| stem).collect() };
    let (line, limits) = LimitOptions::parse(|line: &CommandLine| &line.limits);
    let chosen = contents.stem(line.pattern.as_deref()).ok();
    limits.apply(|| match (jobs.iter().find(|(stem, _)| Some(*stem) == chosen), line) {
        (Some((_, job)), CommandLine { command: Command::Run(options), .. }) => {
            crate::run::run_job(*job, *options)
        }
        (_, line) => contents.execute(line),
    })
}

impl<'a> Contents<'a> {
    fn execute(&self, CommandLine { pattern, command, .. }: CommandLine) -> ExitCode {
        let also = match &command {
            Command::Run(options) => &options.common.also[..],
            Command::Crawl(options) => &options.common.also,
            Command::Url(_) => &[],
        };
        let wanted = [pattern.as_deref()].into_iter().chain(also.iter().map(|stem| Some(stem.as_str())));
        let chosen = match wanted.map(|stem| self.pattern(stem)).collect::<Result<Vec<_>, _>>() {
            Ok(chosen) => chosen,
            Err(mistake) => return exit_status(Err(mistake)),
        };
        let name = Some(chosen[0].0.to_owned());
        with_patterns(&chosen, |extractor| match command {
            Command::Run(mut options) => {
                options.common.pattern_name = name;
                run(extractor, *options)
            }
            Command::Crawl(mut options) => {
                options.common.pattern_name = name;
                crawl::run(extractor, self.patterns, *options)
            }
            Command::Url(settings) => url(extractor, &settings),
        })
    }

    fn stem(&self, wanted: Option<&str>) -> Result<&'a str, RunError> {
        let stems =
            Vec::from_iter(self.patterns.iter().map(|&(stem, _)| stem).chain(self.jobs.iter().copied()));
        let found = match (wanted, &stems[..]) {
            (None, &[only]) => Ok(only),
            (None, _) => Err("choose a pattern with --pattern".to_owned()),
            (Some(wanted), _) => stems
                .iter()
                .copied()
                .find(|&stem| stem == wanted)
                .ok_or_else(|| format!("there is no pattern {wanted:?}")),
        };
        found.map_err(|problem| {
            RunError::Mistake(format!("{problem}; this program has: {}", stems.join(", ")))
        })
    }

    fn pattern(&self, wanted: Option<&str>) -> Result<(&'a str, &'a dyn Extractor), RunError> {
        let wanted = self.stem(wanted)?;
        let found = self.patterns.iter().find(|(stem, _)| *stem == wanted);
        found
            .copied()
            .ok_or_else(|| RunError::Mistake(format!("{wanted:?} is a job, and a pattern is needed here")))
    }
}
