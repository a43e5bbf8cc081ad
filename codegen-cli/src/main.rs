//! The `scrapec` program.

mod commands;
mod failure;
mod native;
mod patterns;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use scrapec::program::RunOptions;

/// Extracts data from pages with patterns, or compiles the patterns to Rust.
#[derive(Parser)]
#[command(name = "scrapec", version)]
enum Command {
    /// Interprets a pattern, and prints one line of JSON for each document
    Run {
        /// A pattern file
        pattern: PathBuf,
        #[command(flatten)]
        options: Box<RunOptions>,
    },
    /// Reports the mistakes in patterns, and runs nothing
    Check {
        /// Pattern files
        #[arg(required = true, value_name = "PATTERN")]
        patterns: Vec<PathBuf>,
    },
    /// Prints the Rust that patterns compile to
    Gen {
        /// Pattern files. Each gives a type named after it
        #[arg(required = true, value_name = "PATTERN")]
        patterns: Vec<PathBuf>,
        /// Write to this file
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// Prints a pattern's result type and plan, and how much of a document it reads
    Explain {
        /// A pattern file
        pattern: PathBuf,
    },
    /// Compiles patterns into a standalone program, with Cargo
    Build {
        /// Pattern files. The program's --pattern picks one by its name, less the extension
        #[arg(required = true, value_name = "PATTERN")]
        patterns: Vec<PathBuf>,
        /// The program to write
        #[arg(short, long, value_name = "BIN")]
        output: PathBuf,
        /// Build faster, and get a slower program
        #[arg(long)]
        debug: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run { pattern, options } => {
            return commands::run(&pattern, *options).unwrap_or_else(failure::report);
        }
        Command::Check { patterns } => patterns::load(&patterns, None).map(drop),
        Command::Gen { patterns, output } => commands::generate(&patterns, output.as_deref()),
        Command::Explain { pattern } => commands::explain(&pattern),
        Command::Build { patterns, output, debug } => native::build(&patterns, &output, debug),
    };
    outcome.map_or_else(failure::report, |()| ExitCode::SUCCESS)
}
