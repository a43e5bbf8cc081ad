//! The command line of a built program.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::command::report_mistake;
use super::{Extractor, RunOptions, run};

/// Extracts data with the patterns that scrapec compiled into this program.
#[derive(Parser)]
#[command(name = "scrapec", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Prints one line of JSON for each document
    Run {
        /// The pattern's file name without its extension; optional when there is only one
        #[arg(long, value_name = "STEM")]
        pattern: Option<String>,
        #[command(flatten)]
        options: RunOptions,
    },
}

/// The whole `main` of a built program: `BIN run [--pattern STEM] [INPUT...] [options]`.
pub fn main(patterns: &[(&str, &Extractor)]) -> ExitCode {
    let Command::Run { pattern, options } = CommandLine::parse().command;
    match choose(patterns, pattern.as_deref()) {
        Ok(extractor) => run(extractor, options),
        Err(problem) => {
            let stems: Vec<_> = patterns.iter().map(|&(stem, _)| stem).collect();
            report_mistake(&format!("{problem}; this program has: {}", stems.join(", ")))
        }
    }
}

fn choose<'a>(patterns: &[(&str, &'a Extractor)], wanted: Option<&str>) -> Result<&'a Extractor, String> {
    match (wanted, patterns) {
        (None, [(_, only)]) => Ok(*only),
        (None, _) => Err("choose a pattern with --pattern".to_owned()),
        (Some(wanted), _) => patterns
            .iter()
            .find_map(|&(stem, extractor)| (stem == wanted).then_some(extractor))
            .ok_or_else(|| format!("there is no pattern {wanted:?}")),
    }
}
