//! The pages, and the values that the user expects of each.

use scrapec::runtime::{Text, extraction};
use scrapec::{Context, Input};
use serde_json::Value;

use super::error::Error;
use super::page::IndexedPage;
use super::syntax::Syntax;
use super::text::letters;

/// A page to suggest a pattern for.
#[derive(Clone)]
pub struct ExamplePage<'a> {
    /// What errors call it.
    pub name: &'a str,
    /// The page as it came, since its bytes and its `Content-Type` decide how a pattern reads it.
    pub input: Input<'a>,
    /// Its address, for values that are absolute links, and any other settings.
    pub context: Context,
}

/// The fields that a pattern is to give, with their example values.
#[derive(Clone, Debug)]
pub struct ExampleValues {
    pub(super) syntax: Syntax,
    /// Each name once, with its values in order. A blank value is empty, and not all of a field's are.
    fields: Vec<(String, Vec<String>)>,
}

impl ExampleValues {
    /// Takes pairs of a name and a value, for a pattern in `syntax`. A name that is repeated gives its
    /// value in each page in turn, or in each of several records if there is only one page.
    pub fn new(
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
        syntax: Syntax,
    ) -> Result<ExampleValues, Error> {
        let mut fields: Vec<(String, Vec<String>)> = Vec::new();
        for (name, value) in pairs {
            let (name, value) = (name.as_ref().trim(), value.as_ref());
            if !syntax.allows_name(name) {
                return Err(Error::BadName { field: name.to_owned(), syntax });
            }
            let value = if letters(value).is_empty() { String::new() } else { value.trim().to_owned() };
            match fields.iter_mut().find(|(known, _)| known == name) {
                Some((_, values)) => values.push(value),
                None => fields.push((name.to_owned(), vec![value])),
            }
        }
        match fields.iter().find(|(_, values)| values.iter().all(String::is_empty)) {
            Some((name, _)) => Err(Error::NoValue { field: name.clone() }),
            None if fields.is_empty() => Err(Error::NoFields),
            None => Ok(ExampleValues { syntax, fields }),
        }
    }

    /// The fields' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(name, _)| name.as_str())
    }
}

/// A parsed page, and the values that are expected of it.
pub struct Example<'a> {
    pub name: &'a str,
    pub input: Input<'a>,
    pub context: &'a Context,
    pub tree: IndexedPage<'a>,
    /// By field: no value if any will do, and several for several records. An empty one is not there.
    pub values: Vec<Vec<String>>,
}

impl<'a> Example<'a> {
    /// Parses the pages, of which there must be one, and shares the values out among them.
    pub fn all(pages: &'a [ExamplePage<'a>], values: &ExampleValues) -> Result<Vec<Example<'a>>, Error> {
        let read = pages.iter().map(Example::read).collect::<Result<(Vec<_>, Vec<_>), _>>();
        let ((mut examples, sources), count) = (read?, pages.len());
        // Values given once may be those of any one page.
        let holds = |page: usize, value: &String| {
            examples[page].tree.letters.contains(&letters(value)) || sources[page].contains(value)
        };
        let holds_all = |&page: &usize| values.fields.iter().all(|(_, values)| holds(page, &values[0]));
        let holder = (0..count).find(holds_all).unwrap_or(0);
        for (name, values) in &values.fields {
            if count > 1 && values.len() > 1 && values.len() != count {
                return Err(Error::ValueCount { field: name.clone(), values: values.len(), pages: count });
            }
            for (index, example) in examples.iter_mut().enumerate() {
                example.values.push(match values.len() {
                    given if given == count => vec![values[index].clone()],
                    _ if index == holder => values.clone(),
                    _ => Vec::new(),
                });
            }
        }
        if examples.is_empty() { Err(Error::NoPages) } else { Ok(examples) }
    }

    fn read(page: &'a ExamplePage<'a>) -> Result<(Example<'a>, Text<'a>), Error> {
        let &ExamplePage { name, input, ref context } = page;
        let read = extraction::run(input, None, 1, &mut context.clone(), |document, context| {
            let text = document.text.clone();
            Ok((IndexedPage::new(crate::tree::open(document, context)?), text))
        });
        let (tree, source) = read.map_err(|source| Error::Unreadable { page: name.to_owned(), source })?;
        if source.trim_start().starts_with(['{', '[']) && serde_json::from_str::<Value>(&source).is_ok() {
            return Err(Error::Json { page: name.to_owned() });
        }
        Ok((Example { name, input, context, tree, values: Vec::new() }, source))
    }

    /// The value to look for.
    pub fn value(&self, field: usize) -> Option<&str> {
        self.values[field].first().map(String::as_str).filter(|value| !value.is_empty())
    }
}
