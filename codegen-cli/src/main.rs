//! The `scrapec` program.

mod check;
mod diagnosis;
mod explain;
mod extract;
mod failure;
mod generate;
mod interpreted;
mod native;
mod patterns;
mod suggest;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use failure::Failure;
use scrapec::crawl::CrawlOptions;
use scrapec::program::{RunOptions, Settings, TreeOptions};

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
    /// Reports the mistakes in patterns and jobs, or how well a pattern still fits some pages
    Check(check::CheckOptions),
    /// Writes a pattern that gives the values which you name
    Suggest(suggest::SuggestOptions),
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
    /// Prints a pattern's result type and plan, or why it does not match a page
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
        Command::Check(options) => check::check(options),
        Command::Suggest(options) => suggest::suggest(options).map(done),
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
