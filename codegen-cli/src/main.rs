//! The `scrapec` program.

mod explain;
mod extract;
mod failure;
mod generate;
mod interpreted;
mod native;
mod patterns;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use failure::Failure;
use scrapec::crawl::CrawlOptions;
use scrapec::program::{RunOptions, Settings, TreeOptions};
use scrapec_compiler::Planned;

/// Extracts data from pages with patterns, or compiles the patterns to Rust.
#[derive(Parser)]
#[command(name = "scrapec", version)]
enum Command {
    /// Interprets a pattern, and prints one line of JSON for each document; or runs a job
    Run {
        /// A pattern or job file
        pattern: PathBuf,
        #[command(flatten)]
        options: Box<RunOptions>,
    },
    /// Fetches a list or a sitemap of URLs politely, and extracts from each page
    Crawl {
        /// A pattern file
        pattern: PathBuf,
        #[command(flatten)]
        options: Box<CrawlOptions>,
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
    /// Reports the mistakes in patterns and jobs, and runs nothing
    Check {
        /// Pattern and job files
        #[arg(required = true, value_name = "PATTERN")]
        patterns: Vec<PathBuf>,
    },
    /// Prints the Rust that patterns and jobs compile to
    Gen {
        /// A pattern file gives a type named after it, and a job file a module
        #[arg(required = true, value_name = "PATTERN")]
        patterns: Vec<PathBuf>,
        /// Write to this file
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
        /// Write nothing, and fail if OUT is not what would be written
        #[arg(long, requires = "output")]
        check: bool,
    },
    /// Prints a pattern's result type and plan, and how much of a document it reads
    Explain(explain::ExplainOptions),
    /// Compiles patterns and jobs into a standalone program, with Cargo
    Build {
        /// Pattern and job files. The program's --pattern picks one by its name, less the extension
        #[arg(required = true, value_name = "PATTERN")]
        patterns: Vec<PathBuf>,
        /// The program to write
        #[arg(short, long, value_name = "BIN")]
        output: PathBuf,
        /// Build faster, and get a slower program
        #[arg(long)]
        debug: bool,
        /// Add outputs that take long to build
        #[arg(long, value_name = "EXTRAS", value_delimiter = ',')]
        with: Vec<native::Extra>,
    },
}

fn main() -> ExitCode {
    let done = |()| ExitCode::SUCCESS;
    let outcome = match Command::parse() {
        Command::Run { pattern, options } => extract::run(&pattern, *options),
        Command::Crawl { pattern, options } => extract::crawl(&pattern, *options),
        Command::Url { pattern, settings } => extract::url(&pattern, &settings),
        Command::Tree { pattern, options } => extract::tree(pattern.as_deref(), *options),
        Command::Check { patterns } => patterns::load_by(&patterns, &[], Planned::of).map(drop).map(done),
        Command::Gen { patterns, output, check } => {
            generate::generate(&patterns, output.as_deref(), check).map(done)
        }
        Command::Explain(options) => explain::explain(options).map(done),
        Command::Build { patterns, output, debug, with } => {
            native::build(&patterns, &output, debug, &with).map(done)
        }
    };
    outcome.unwrap_or_else(failure::report)
}

fn print(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.map_err(Failure::cannot("write to", Path::new("standard output"))),
    }
}
