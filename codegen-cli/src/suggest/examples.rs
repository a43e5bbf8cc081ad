//! The pages, and the values that the user expects of each.

use std::sync::{Mutex, PoisonError};

use scrapec::program::{self, RunOptions, split_pairs, write_json};
use scrapec::runtime::extraction;
use scrapec::{Context, Error, Input};
use serde_json::Value;

use super::draft::Syntax;
use super::text::letters;
use super::tree::Tree;
use crate::failure::Failure;

/// A name, with the values given for it in order.
pub type Field = (String, Vec<String>);

pub struct Examples {
    pub names: Vec<String>,
    pub pages: Vec<Example>,
}

pub struct Example {
    pub name: String,
    pub source: String,
    pub document: Document,
    pub tree: Tree,
    /// By field: no value if any will do, and several for several records. An empty one is not there.
    pub values: Vec<Vec<String>>,
}

impl Example {
    /// The value to look for.
    pub fn value(&self, field: usize) -> Option<&str> {
        self.values[field].first().map(String::as_str).filter(|value| !value.is_empty())
    }
}

/// Reads the `--field` options.
pub fn fields(options: &[String], syntax: Syntax) -> Result<Vec<Field>, Failure> {
    let usage = "--field takes NAME=VALUE, as in --field title=\"European larch\"";
    let mut fields: Vec<Field> = Vec::new();
    for (name, value) in split_pairs(options, '=', usage).map_err(Failure::mistake)? {
        let name = name.trim();
        syntax.check_name(name).map_err(Failure::mistake)?;
        let value = if letters(&value).is_empty() { String::new() } else { value.trim().to_owned() };
        match fields.iter_mut().find(|(known, _)| known == name) {
            Some((_, values)) => values.push(value),
            None => fields.push((name.to_owned(), vec![value])),
        }
    }
    match fields.iter().find(|(_, values)| values.iter().all(String::is_empty)) {
        Some((name, _)) => {
            Err(Failure::mistake(format!("`{name}` has no value; give the text that the page shows for it")))
        }
        None => Ok(fields),
    }
}

impl Examples {
    pub fn read(options: RunOptions, fields: Vec<Field>) -> Result<Examples, Failure> {
        let mut pages = read_pages(options)?;
        let count = pages.len();
        // Values given once may be those of any one page.
        let holds = |page: &Example, value: &String| {
            page.tree.letters.contains(&letters(value)) || page.source.contains(value)
        };
        let holds_all = |page: &Example| fields.iter().all(|(_, values)| holds(page, &values[0]));
        let lead = pages.iter().position(holds_all).unwrap_or(0);
        for (name, values) in &fields {
            if count > 1 && values.len() > 1 && values.len() != count {
                return Err(Failure::mistake(format!(
                    "`{name}` has {} values for {count} pages; give it once, or once for each page in order",
                    values.len()
                )));
            }
            for (index, page) in pages.iter_mut().enumerate() {
                page.values.push(match values.len() {
                    given if given == count => vec![values[index].clone()],
                    _ if index == lead => values.clone(),
                    _ => Vec::new(),
                });
            }
        }
        Ok(Examples { names: fields.into_iter().map(|(name, _)| name).collect(), pages })
    }
}

/// Gets the pages as `run` does, with an extractor that keeps the page and gives its number.
fn read_pages(mut options: RunOptions) -> Result<Vec<Example>, Failure> {
    let documents = Mutex::new(Vec::new());
    let keep_page = |input: Input<'_>, context: &mut Context, out: &mut Vec<u8>| -> Result<(), Error> {
        let mut documents = documents.lock().unwrap_or_else(PoisonError::into_inner);
        write_json(&documents.len(), out);
        documents.push(Some(Document::of(input, context)));
        Ok(())
    };
    (options.with_source, options.common.quiet) = (true, true);
    let mut lines = Vec::<Value>::new();
    let keep = |line: &[u8]| lines.extend(serde_json::from_slice(line).ok());
    let summary = program::run_with(&keep_page, options, keep)?;
    if summary.failures() > 0 || lines.is_empty() {
        let problem = if summary.failures() > 0 { "a page could not be read" } else { "there are no pages" };
        return Err(Failure::WhileRunning(format!("{problem}; name the files or URLs of example pages")));
    }
    let mut documents = documents.into_inner().unwrap_or_else(PoisonError::into_inner);
    let pages = lines.iter().filter_map(|line| {
        let document = documents.get_mut(line["data"].as_u64()? as usize)?.take()?;
        Some(page_of(line["source"].as_str().unwrap_or_default().to_owned(), document))
    });
    pages.map(|page| page.map_err(Failure::WhileRunning)).collect()
}

fn page_of(name: String, document: Document) -> Result<Example, String> {
    let read = extraction::run(document.input(), None, 1, &mut document.context.clone(), |text, context| {
        Ok((Tree::read(&text, context)?, text.into_owned()))
    });
    let (tree, source) = read.map_err(|error| format!("{name}: {error}"))?;
    if source.trim_start().starts_with(['{', '[']) && serde_json::from_str::<Value>(&source).is_ok() {
        return Err(format!(
            "{name} is JSON, and suggest reads HTML and XML; use GraphQuery's json(\"path\")"
        ));
    }
    Ok(Example { name, source, document, tree, values: Vec::new() })
}

/// A page as it came, since its bytes and its `Content-Type` decide how a pattern reads it.
pub struct Document {
    bytes: Vec<u8>,
    content_type: Option<String>,
    /// It came decoded.
    is_text: bool,
    pub context: Context,
}

impl Document {
    fn of(input: Input<'_>, context: &Context) -> Document {
        let (bytes, is_text) = match input {
            Input::Text(text) => (text.into(), true),
            Input::Bytes { bytes, .. } => (bytes.into(), false),
        };
        Document {
            bytes,
            content_type: input.content_type().map(str::to_owned),
            is_text,
            context: context.clone(),
        }
    }

    pub fn input(&self) -> Input<'_> {
        let text = self.is_text.then(|| str::from_utf8(&self.bytes).ok()).flatten();
        text.map_or(
            Input::Bytes { bytes: &self.bytes, content_type: self.content_type.as_deref() },
            Input::Text,
        )
    }
}
