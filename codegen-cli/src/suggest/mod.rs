//! `scrapec suggest`: finds the example values in a page, lists ways to reach them by how likely each
//! is to last, and runs the likeliest in the interpreter until one fits every page.

mod cut;
mod draft;
mod examples;
mod graphquery;
mod json_spots;
mod labels;
mod listing;
mod matcher;
mod names;
mod nearest;
mod recipes;
mod records;
mod scrapemark;
mod search;
mod selector;
mod selectors;
mod sketch;
mod spots;
mod text;
mod tree;
mod trial;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use draft::Syntax;
use examples::Examples;
use scrapec::Language;
use scrapec::program::{FetchOptions, RunOptions};
use search::{Shape, Suggestion};

use crate::failure::Failure;
use crate::output::{self, check_kept};

#[derive(clap::Args)]
pub struct SuggestOptions {
    /// Example pages of one site: files, folders, http(s) URLs, or - for standard input
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    /// A field and its value in the first page. Repeat a name to give its value in each page
    #[arg(long = "field", required = true, value_name = "NAME=VALUE")]
    fields: Vec<String>,
    /// Write to this .gq or .smark file [default: GraphQuery on standard output]
    #[arg(short, long, value_name = "PATTERN")]
    output: Option<PathBuf>,
    /// The values are one record of a list [default: decided from the page]
    #[arg(long)]
    list: bool,
    /// The values belong to the page as a whole
    #[arg(long, conflicts_with = "list")]
    single: bool,
    /// The address of pages that are files, for values that are absolute links
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    #[command(flatten)]
    fetch: Box<FetchOptions>,
}

pub fn suggest(options: SuggestOptions) -> Result<(), Failure> {
    let output = output::file(options.output.as_deref());
    check_kept(&options.pages, "page", output.as_slice())?;
    let syntax = output.map_or(Ok(Syntax::GraphQuery), syntax_of)?;
    let fields = examples::fields(&options.fields, syntax)?;

    let mut reading = RunOptions { inputs: options.pages, base_url: options.base_url, ..Default::default() };
    reading.common.fetch = *options.fetch;
    let examples = Examples::read(reading, fields)?;
    check_kept(examples.pages.iter().map(|page| &page.name), "page", output.as_slice())?;

    let shape = options.list.then_some(Shape::List).or(options.single.then_some(Shape::Single));
    let suggestion = search::suggest(&examples, syntax, shape).map_err(Failure::WhileRunning)?;
    output::write(output, &suggestion.pattern)?;
    show_results(&suggestion, &examples);
    Ok(())
}

fn syntax_of(path: &Path) -> Result<Syntax, Failure> {
    match Language::of_file(path) {
        Some(Language::GraphQuery) => Ok(Syntax::GraphQuery),
        Some(Language::ScrapeMark) => Ok(Syntax::ScrapeMark),
        _ => Err(Failure::mistake(format!(
            "suggest writes GraphQuery or ScrapeMark, so end the name {} in `.gq` or `.smark`",
            path.display()
        ))),
    }
}

/// Only the user can tell whether a page without example values gave the right ones.
fn show_results(suggestion: &Suggestion, examples: &Examples) {
    for (page, rows) in examples.pages.iter().zip(&suggestion.results) {
        let values = examples.names.iter().zip(rows.first().into_iter().flatten());
        let values = Vec::from_iter(values.map(|(name, value)| format!("{name}={}", text::quoted(value))));
        let count = match (suggestion.shape, rows.len()) {
            (Shape::Single, _) => String::new(),
            (Shape::List, 1) => "1 record, ".to_owned(),
            (Shape::List, count) => format!("{count} records, the first with "),
        };
        // The pattern is written, whether or not this can be.
        let _ = writeln!(io::stderr(), "{}: {count}{}", page.name, values.join(" "));
    }
    for name in &suggestion.brittle {
        let _ = writeln!(
            io::stderr(),
            "warning: `{name}` is found by a figure beside it, which other pages may lack; give the whole \
             text as its value, or write a `.gq` file, whose regexes can do more"
        );
    }
}
