//! The command line of a built program.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::{Extractor, RunOptions, Settings, Stop, exit_status, run, url};

/// Extracts data with the patterns that scrapec compiled into this program.
#[derive(Parser)]
#[command(name = "scrapec", version)]
struct CommandLine {
    /// The pattern's file name without its extension, then any #SECTION; optional when there is only one
    #[arg(long, global = true, value_name = "STEM", display_order = 0)]
    pattern: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Prints one line of JSON for each document
    Run(Box<RunOptions>),
    /// Prints a data_def's request as JSON
    Url(Settings),
}

/// The whole `main` of a built program: `BIN run|url [--pattern STEM] ...`.
pub fn main(patterns: &[(&str, &dyn Extractor)]) -> ExitCode {
    let CommandLine { pattern, command } = CommandLine::parse();
    match choose(patterns, pattern.as_deref()) {
        Ok((stem, extractor)) => match command {
            Command::Run(mut options) => {
                options.common.pattern_name = Some(stem.to_owned());
                run(extractor, *options)
            }
            Command::Url(settings) => url(extractor, &settings),
        },
        Err(problem) => {
            let stems: Vec<_> = patterns.iter().map(|&(stem, _)| stem).collect();
            exit_status(Err(Stop::Mistake(format!("{problem}; this program has: {}", stems.join(", ")))))
        }
    }
}

fn choose<'a>(
    patterns: &[(&'a str, &'a dyn Extractor)],
    wanted: Option<&str>,
) -> Result<(&'a str, &'a dyn Extractor), String> {
    match (wanted, patterns) {
        (None, [only]) => Ok(*only),
        (None, _) => Err("choose a pattern with --pattern".to_owned()),
        (Some(wanted), _) => patterns
            .iter()
            .find(|(stem, _)| *stem == wanted)
            .copied()
            .ok_or_else(|| format!("there is no pattern {wanted:?}")),
    }
}
