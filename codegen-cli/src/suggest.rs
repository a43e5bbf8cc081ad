//! `scrapec suggest`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use scrapec::program::{FetchOptions, RunOptions};
use scrapec::{Context, Input, Language};
use scrapec_authoring::suggest::{
    self, Error, ExamplePage, ExampleValues, Goal, MissingValue, Shape, Suggestion, Syntax,
};
use scrapec_pipeline::options::split_pairs;

use crate::failure::Failure;
use crate::output::{self, check_kept};
use crate::pages;

#[derive(clap::Args)]
pub struct SuggestOptions {
    /// Example pages of one site: files, folders, http(s) URLs, or - for standard input
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    /// A field and its value in the first page. Repeat a name to give its value in each page.
    /// A TYPE is text, lines, url, number, int, bool, date, datetime or duration, as in price:number=12.50
    #[arg(long = "field", required = true, value_name = "NAME[:TYPE]=VALUE")]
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
    let usage = "--field takes NAME=VALUE, as in --field title=\"European larch\"";
    let pairs = split_pairs(&options.fields, '=', usage)?;
    let values = ExampleValues::new(pairs, syntax).map_err(Failure::mistake)?;

    let mut reading = RunOptions { inputs: options.pages, base_url: options.base_url, ..Default::default() };
    reading.common.fetch = *options.fetch;
    let documents = read(reading)?;
    let pages = Vec::from_iter(documents.iter().map(|(name, document)| document.as_example(name)));
    check_kept(pages.iter().map(|page| page.name), "page", output.as_slice())?;

    let shape = options.list.then_some(Shape::List).or(options.single.then_some(Shape::Single));
    let suggestion =
        suggest::suggest(&pages, &values, shape).map_err(|error| with_advice(&error, syntax, pages.len()))?;
    output::write(output, &suggestion.pattern)?;
    show_results(&suggestion, &pages, &values);
    Ok(())
}

/// A copy of a page, which outlasts the run that read it. A run gives a whole page as bytes, never as text.
struct Document {
    bytes: Vec<u8>,
    content_type: Option<String>,
    context: Context,
}

impl Document {
    fn of(input: Input<'_>, context: &Context) -> Document {
        let content_type = input.content_type().map(str::to_owned);
        Document { bytes: input.as_bytes().into(), content_type, context: context.clone() }
    }

    fn as_example<'a>(&'a self, name: &'a str) -> ExamplePage<'a> {
        let input = Input::Bytes { bytes: &self.bytes, content_type: self.content_type.as_deref() };
        ExamplePage { name, input, context: self.context.clone() }
    }
}

fn read(options: RunOptions) -> Result<Vec<(String, Document)>, Failure> {
    let mut documents = Vec::new();
    let keep = |name: &str, document| documents.push((name.to_owned(), document));
    let counts = pages::for_each(options, |input, context| Ok(Document::of(input, context)), keep)?;
    if counts.failures > 0 || documents.is_empty() {
        let problem = if counts.failures > 0 { "a page could not be read" } else { "there are no pages" };
        return Err(Failure::WhileRunning(format!("{problem}; name the files or URLs of example pages")));
    }
    Ok(documents)
}

/// Adds what to do about an error, in terms of the command's options.
fn with_advice(error: &Error, syntax: Syntax, pages: usize) -> Failure {
    Failure::WhileRunning(match error {
        Error::ValueCount { .. } => return Failure::mistake(error),
        Error::NotFound(values) => Vec::from_iter(values.iter().map(not_found)).join("\n\nerror: "),
        Error::SeveralRecords => "with --single, give each field once for each page".to_owned(),
        Error::NoCounterpart { field, .. } => format!(
            "{error}\nGive --field {field}=VALUE once for each page, in order, with an empty value for a page \
             that has none"
        ),
        Error::NoPattern(goal) => {
            let advice = match (syntax, pages) {
                (Syntax::ScrapeMark, _) => "Try a `.gq` file, as GraphQuery can select more",
                (_, 1) => "Try the whole text of an element as the value",
                _ => "Check that the values are in the order of the pages and that these are of one kind",
            };
            let otherwise = if *goal == Goal::List { ", or add --single if you want no list" } else { "" };
            format!("{error}\n{advice}{otherwise}")
        }
        _ => error.to_string(),
    })
}

fn not_found(missing: &MissingValue) -> String {
    match &missing.nearest {
        Some(text) if missing.value.starts_with("http") && !text.starts_with("http") => {
            format!("{missing}. Give that, or the page's address with --base-url")
        }
        Some(_) => format!("{missing}. Copy the value as the page has it"),
        None => format!(
            "{missing}\nCopy the value from the page's source. If a script adds it, save the page from a browser \
             once it has loaded"
        ),
    }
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
fn show_results(suggestion: &Suggestion, pages: &[ExamplePage<'_>], fields: &ExampleValues) {
    for (page, rows) in pages.iter().zip(&suggestion.results) {
        let values = fields.shown(rows.first().map_or(&[], Vec::as_slice));
        let count = match (suggestion.shape, rows.len()) {
            (Shape::Single, _) => String::new(),
            (Shape::List, 1) => "1 record, ".to_owned(),
            (Shape::List, count) => format!("{count} records, the first with "),
        };
        // The pattern is written, whether or not this can be.
        let _ = writeln!(io::stderr(), "{}: {count}{values}", page.name);
    }
    for name in &suggestion.brittle {
        let _ = writeln!(
            io::stderr(),
            "warning: `{name}` is found by a figure beside it, which other pages may lack; give the whole \
             text as its value, or write a `.gq` file, whose regexes can do more"
        );
    }
}
