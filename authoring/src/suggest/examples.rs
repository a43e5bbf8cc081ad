//! The pages, and the values that the user expects of each.

use scrapec::runtime::{Text, extraction};
use scrapec::{Context, Input, Warning};
use serde_json::Value;

use super::error::Error;
use super::finder;
use super::page::IndexedPage;
use super::syntax::Syntax;
use super::text::{letters, quoted};
use super::value_type::ValueType;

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
    /// Each name once.
    pub(super) fields: Vec<Wanted>,
}

/// A field that a pattern is to give.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub name: String,
    pub ty: Option<ValueType>,
    /// In order. A blank value is empty, and not all of them are.
    values: Vec<String>,
}

impl ExampleValues {
    /// Takes pairs of a name and a value, for a pattern in `syntax`. A name that is repeated gives its
    /// value in each page in turn, or in each of several records if there is only one page.
    ///
    /// A name may have a type after it, as in `price:number`. Its values are then compared as values of that type.
    pub fn new(
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
        syntax: Syntax,
    ) -> Result<ExampleValues, Error> {
        let mut fields: Vec<Wanted> = Vec::new();
        for (name, value) in pairs {
            let ((name, ty), value) = (declared(name.as_ref(), syntax)?, value.as_ref());
            let value = if letters(value).is_empty() { String::new() } else { value.trim().to_owned() };
            match fields.iter_mut().find(|known| known.name == name) {
                Some(known) if known.ty.zip(ty).is_some_and(|(one, other)| one != other) => {
                    return Err(Error::TwoTypes { field: name.to_owned() });
                }
                Some(known) => {
                    known.ty = known.ty.or(ty);
                    known.values.push(value);
                }
                None => fields.push(Wanted { name: name.to_owned(), ty, values: vec![value] }),
            }
        }
        fields.iter().try_for_each(Wanted::check)?;
        if fields.is_empty() { Err(Error::NoFields) } else { Ok(ExampleValues { syntax, fields }) }
    }

    /// The fields' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.name.as_str())
    }

    /// One row of a suggestion's results, for a message.
    #[doc(hidden)]
    pub fn shown(&self, row: &[String]) -> String {
        let pair = |(Wanted { name, ty, .. }, value): (&Wanted, &String)| match ty {
            Some(_) if value.is_empty() => format!("{name}=null"),
            Some(ty) if !ty.is_quoted() => format!("{name}={value}"),
            _ => format!("{name}={}", quoted(value)),
        };
        Vec::from_iter(self.fields.iter().zip(row).map(pair)).join(" ")
    }
}

/// The name and the type in `price:number`.
fn declared(written: &str, syntax: Syntax) -> Result<(&str, Option<ValueType>), Error> {
    // In ScrapeMark, `og:title` is a name.
    let is_type = |word: &str| Syntax::GraphQuery.types().any(|known| known.name() == word.trim());
    let parts = written.rsplit_once(':').filter(|(_, ty)| is_type(ty) || !syntax.allows_name(written.trim()));
    let (name, ty) = parts.map_or((written, None), |(name, ty)| (name, Some(ty.trim())));
    let (name, field) = (name.trim(), || name.trim().to_owned());
    if !syntax.allows_name(name) {
        return Err(Error::BadName { field: field(), syntax });
    }
    let known = |ty: &str| {
        let known = syntax.types().find(|known| known.name() == ty);
        known.ok_or_else(|| Error::BadType { field: field(), ty: ty.to_owned(), syntax })
    };
    Ok((name, ty.map(known).transpose()?))
}

impl Wanted {
    fn check(&self) -> Result<(), Error> {
        let (field, mut context) = (self.name.clone(), Context::new());
        if self.values.iter().all(String::is_empty) {
            return Err(Error::NoValue { field });
        }
        for (value, ty) in self.values.iter().zip(self.ty.iter().cycle()) {
            ty.read_example(value, &field, &mut context);
            if let Some(Warning::NotConverted { wanted, .. }) = context.take_warnings().pop() {
                return Err(Error::BadValue { field, value: value.clone(), wanted });
            }
        }
        Ok(())
    }

    /// What the field is to give in a page, for one of its values. The page settles a base URL and a time zone.
    fn expected(&self, value: &str, page: &Example<'_>) -> String {
        let expected = match self.ty.filter(|_| !value.is_empty()) {
            Some(ValueType::Url) => page.tree.document().resolve(value),
            ty => ty.and_then(|ty| ty.read_example(value, "", &mut page.context.clone())),
        };
        expected.unwrap_or_else(|| value.to_owned())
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
        let holds = |page: usize, field: &Wanted| {
            let (example, value) = (&examples[page], &field.values[0]);
            match field.ty {
                Some(_) => {
                    value.is_empty()
                        || !finder::find(example, field, &field.expected(value, example)).is_empty()
                }
                None => example.tree.letters.contains(&letters(value)) || sources[page].contains(value),
            }
        };
        let holds_all = |&page: &usize| count == 1 || values.fields.iter().all(|field| holds(page, field));
        let holder = (0..count).find(holds_all).unwrap_or(0);
        for field @ Wanted { name, values, .. } in &values.fields {
            if count > 1 && values.len() > 1 && values.len() != count {
                return Err(Error::ValueCount { field: name.clone(), values: values.len(), pages: count });
            }
            for (index, example) in examples.iter_mut().enumerate() {
                let own = match values.len() {
                    given if given == count => &values[index..=index],
                    _ if index == holder => &values[..],
                    _ => &[],
                };
                let expected = own.iter().map(|value| field.expected(value, example)).collect();
                example.values.push(expected);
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
