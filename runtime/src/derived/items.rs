//! How a type that a derive does not know reads the items of its field.

use std::str::FromStr;

use super::{Description, Field, Reader, parsed};
use crate::json::Json;
use crate::read::{json_line, single_line, visible_text};
use crate::value::filter::is_blank;
use crate::{Context, Document, Error, Limit, Nodes, Origin, Page, Text, convert};

/// What the struct around a field hands on, besides the items.
pub struct Given<'g, 'a> {
    /// The base URL of the items' links. For nodes it is empty if their own page says what it is.
    pub base: Text<'a>,
    /// Of the extraction's input.
    pub origin: &'g Origin,
    /// The field that the items are for.
    pub field: Field,
}

/// A struct that derives `Scrape`. An item that lacks a required field gives none.
pub trait Scrape<'a>: Sized {
    /// How many times the usual steps it may take for each byte.
    const WEIGHT: usize;

    /// The struct that a whole document gives. It has to run inside an [extraction](crate::extraction::run).
    fn of_document(document: Document<'a>, reader: &mut Reader, context: &mut Context)
    -> Result<Self, Error>;

    /// One for each node.
    fn of_nodes(
        nodes: Nodes,
        page: &Page<'a>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<Self>;

    /// One for each JSON value.
    fn of_json(
        values: Vec<Json<'a>>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<Self>;

    /// One for each text.
    fn of_texts(
        texts: Vec<Text<'a>>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<Self>;

    /// It looks only so many `levels` into other structs, since one may hold itself.
    fn describe(levels: usize) -> Description;
}

type Found<T> = Result<Vec<T>, Error>;

/// A type that a field can have. `Way` only keeps the two implementations apart, and is inferred.
#[diagnostic::on_unimplemented(
    message = "a scraped field cannot hold `{Self}`",
    label = "this type neither derives `Scrape` nor implements `FromStr`",
    note = "to convert the text yourself, add `with = function` to the field's attribute"
)]
pub trait FromItems<'a, Way>: Sized {
    /// The values of nodes. A field that is no list gets at most one.
    fn from_nodes(
        nodes: Nodes,
        page: &Page<'a>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<Self>;

    /// As [`FromItems::from_nodes`].
    fn from_json(
        values: Vec<Json<'a>>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<Self>;

    /// As [`FromItems::from_nodes`].
    fn from_texts(
        texts: Vec<Text<'a>>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<Self>;

    /// As [`Scrape::describe`].
    fn describe(levels: usize) -> Description;
}

/// The way of a type that derives `Scrape`.
pub struct Nested;

/// The way of a type that implements `FromStr`.
pub struct Parsed;

impl Field {
    fn most_items(self) -> usize {
        if self.is_list { usize::MAX } else { 1 }
    }
}

impl Reader {
    /// A struct that holds itself recurses as deeply as the document nests.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Reader) -> Found<T>) -> Found<T> {
        if self.depth >= Limit::PatternDepth.current() {
            return Err(Error::TooDeep);
        }
        self.depth += 1;
        let found = read(self)?;
        self.depth -= 1;
        self.see_count(found.len());
        Ok(found)
    }

    fn parse_each<'a, I, T: FromStr>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        text_of: impl Fn(I, &mut Context) -> Option<Text<'a>>,
        field: Field,
        context: &mut Context,
    ) -> Found<T> {
        let mut values = Vec::new();
        for item in items {
            let text = text_of(item, context);
            if text.as_deref().is_some_and(is_blank) {
                continue;
            }
            values.extend(self.one(text, field, context, parsed));
            if !field.is_list {
                break;
            }
        }
        self.see_count(values.len());
        Ok(values)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Scrape<'a>> FromItems<'a, Nested> for T {
    #[inline]
    fn from_nodes(
        mut nodes: Nodes,
        page: &Page<'a>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<T> {
        nodes.truncate(given.field.most_items());
        reader.nested(|reader| T::of_nodes(nodes, page, given, reader, context))
    }

    fn from_json(
        mut values: Vec<Json<'a>>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<T> {
        values.truncate(given.field.most_items());
        reader.nested(|reader| T::of_json(values, given, reader, context))
    }

    fn from_texts(
        mut texts: Vec<Text<'a>>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<T> {
        texts.truncate(given.field.most_items());
        reader.nested(|reader| T::of_texts(texts, given, reader, context))
    }

    fn describe(levels: usize) -> Description {
        levels.checked_sub(1).map_or_else(Description::unknown, <T as Scrape<'a>>::describe)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: FromStr> FromItems<'a, Parsed> for T {
    fn from_nodes(
        nodes: Nodes,
        page: &Page<'a>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<T> {
        reader.parse_each(nodes, |node, _| Some(visible_text(node, page)), given.field, context)
    }

    fn from_json(
        values: Vec<Json<'a>>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<T> {
        let text_of = |value, context: &mut Context| {
            convert::scalar(&value, given.field.name, context).map(|scalar| json_line(&scalar, context))
        };
        reader.parse_each(values, text_of, given.field, context)
    }

    fn from_texts(
        texts: Vec<Text<'a>>,
        given: Given<'_, 'a>,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Found<T> {
        reader.parse_each(texts, |text, _| Some(single_line(text)), given.field, context)
    }

    fn describe(_: usize) -> Description {
        Description::of_text()
    }
}

/// The values of the `first` alternative, or else those of the `later`. The first warns only if neither has any.
pub fn or_else<T>(
    reader: &mut Reader,
    context: &mut Context,
    first: impl FnOnce(&mut Reader, &mut Context) -> Found<T>,
    later: impl FnOnce(&mut Reader, &mut Context) -> Found<T>,
) -> Found<T> {
    let start = context.warnings.len();
    let values = first(reader, context)?;
    if !values.is_empty() {
        return Ok(values);
    }
    let of_first = start..context.warnings.len();
    let values = later(reader, context)?;
    if !values.is_empty() {
        context.warnings.drain(of_first);
    }
    Ok(values)
}
