//! The `scrapec` program.

mod commands;
mod failure;
mod interpreted;
mod native;
mod patterns;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use scrapec::program::{RunOptions, Settings, TreeOptions};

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
    /// Prints a data_def's request as JSON
    Url {
        /// A data_def file, or FILE#SECTION
        pattern: PathBuf,
        #[command(flatten)]
        settings: Settings,
    },
    /// Prints a document as a data_def sees it
    Tree {
        /// Read the document as this data_def does [default: JSON or markup, by its first character]
        #[arg(long)]
        pattern: Option<PathBuf>,
        #[command(flatten)]
        options: Box<TreeOptions>,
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
    let done = |()| ExitCode::SUCCESS;
    let outcome = match Command::parse() {
        Command::Run { pattern, options } => commands::run(&pattern, *options),
        Command::Url { pattern, settings } => commands::url(&pattern, &settings),
        Command::Tree { pattern, options } => commands::tree(pattern.as_deref(), *options),
        Command::Check { patterns } => patterns::load(&patterns, None).map(drop).map(done),
        Command::Gen { patterns, output } => commands::generate(&patterns, output.as_deref()).map(done),
        Command::Explain { pattern } => commands::explain(&pattern).map(done),
        Command::Build { patterns, output, debug } => native::build(&patterns, &output, debug).map(done),
    };
    outcome.unwrap_or_else(failure::report)
}
