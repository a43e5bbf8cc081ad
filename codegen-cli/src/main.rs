//! The `scrapec` program.

mod check;
mod explain;
mod extract;
mod failure;
mod generate;
mod native;
mod output;
mod pages;
mod patterns;
mod suggest;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use scrapec::crawl::CrawlOptions;
use scrapec::program::{LimitOptions, RunOptions, Settings, TreeOptions};

/// Extracts data from pages with patterns, or compiles the patterns to Rust.
#[derive(Parser)]
#[command(name = "scrapec", version)]
#[command(after_help = examples(&["suggest page.html --field title=Larch -o item.gq", "run item.gq pages/", "run --help"]))]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Interprets a pattern, and prints one line of JSON for each document; or runs a job
    #[command(after_help = examples(&["run links.smark page.html pages/ https://shop.example/", "run items.gq feed.xml --records -o items.csv", "run links.gq crawl.warc.gz --with-source -o links.parquet", "run swap.job"]))]
    Run {
        /// A pattern or job file
        pattern: PathBuf,
        #[command(flatten)]
        options: Box<RunOptions>,
    },
    /// Fetches a list or a sitemap of URLs politely, and extracts from each page
    #[command(after_help = examples(&["crawl item.gq --urls urls.txt -o items.jsonl --state progress", "crawl list.gq --urls urls.txt --follow links.url=item.gq -o shop.db --state progress"]))]
    Crawl {
        /// A pattern file
        pattern: PathBuf,
        #[command(flatten)]
        options: Box<CrawlOptions>,
    },
    /// Prints a data_def's request as JSON
    #[command(after_help = examples(&["url guide.json --var channel=one"]))]
    Url {
        /// A data_def file, or FILE#SECTION
        pattern: PathBuf,
        #[command(flatten)]
        settings: Settings,
    },
    /// Prints a document as a data_def sees it
    #[command(after_help = examples(&["tree answer.json"]))]
    Tree {
        /// Read the document as this data_def does [default: JSON or markup, by its first character]
        #[arg(long)]
        pattern: Option<PathBuf>,
        #[command(flatten)]
        options: Box<TreeOptions>,
    },
    /// Reports the mistakes in patterns and jobs, or how well a pattern still fits some pages
    #[command(after_help = examples(&["check item.gq swap.job", "check item.gq --against pages/ --save item.baseline", "check item.gq --against pages/ --baseline item.baseline --html report.html"]))]
    Check(check::CheckOptions),
    /// Writes a pattern that gives the values which you name
    #[command(after_help = examples(&["suggest page.html --field title=Larch --field price=12.50 -o item.gq"]))]
    Suggest(suggest::SuggestOptions),
    /// Prints the Rust that patterns and jobs compile to
    #[command(after_help = examples(&["gen item.gq swap.job -o src/generated.rs --check"]))]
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
    #[command(after_help = examples(&["explain item.gq", "explain item.gq --on page.html"]))]
    Explain(explain::ExplainOptions),
    /// Compiles patterns and jobs into a standalone program, with Cargo
    #[command(after_help = examples(&["build links.smark item.gq --with parquet,sql -o extract"]))]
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
    /// Prints the script that completes scrapec's commands in a shell
    #[command(after_help = examples(&["completions bash > ~/.local/share/bash-completion/completions/scrapec"]))]
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn examples(arguments: &[&str]) -> String {
    format!("Examples:\n  scrapec {}", arguments.join("\n  scrapec "))
}

fn main() -> ExitCode {
    let (CommandLine { command, .. }, limits) = LimitOptions::parse(|line: &CommandLine| &line.limits);
    limits.apply(|| scrapec_compiler::with_stack_for(scrapec_compiler::stack_levels(), || execute(command)))
}

fn execute(command: Command) -> ExitCode {
    let done = |()| ExitCode::SUCCESS;
    let outcome = match command {
        Command::Run { pattern, options } => extract::run(&pattern, *options),
        Command::Crawl { pattern, options } => extract::crawl(&pattern, *options),
        Command::Url { pattern, settings } => extract::url(&pattern, &settings),
        Command::Tree { pattern, options } => extract::tree(pattern.as_deref(), *options),
        Command::Check(options) => check::check(options).map(done),
        Command::Suggest(options) => suggest::suggest(options).map(done),
        Command::Gen { patterns, output, check } => {
            generate::generate(&patterns, output.as_deref(), check).map(done)
        }
        Command::Explain(options) => explain::explain(options).map(done),
        Command::Build { patterns, output, debug, with } => {
            native::build(&patterns, &output, debug, &with).map(done)
        }
        Command::Completions { shell } => output::print(&completions(shell)).map(done),
    };
    outcome.unwrap_or_else(failure::report)
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "scrapec", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        for command in CommandLine::command().get_subcommands() {
            let help =
                command.get_after_help().unwrap_or_else(|| panic!("{command} has no examples")).to_string();
            for line in help.lines().skip(1) {
                let words = line.split_whitespace().take_while(|&word| word != ">");
                CommandLine::try_parse_from(words)
                    .map(drop)
                    .unwrap_or_else(|error| panic!("{line}: {error}"));
            }
        }
    }
}
