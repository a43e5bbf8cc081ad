//! A parsed query.

use std::ops::Range;

use crate::frontend::grammar::{self, child, span};
use crate::mistake::Mistake;

#[derive(pest_derive::Parser)]
#[grammar = "frontend/graphquery/grammar.pest"]
struct Grammar;

type Pair<'t> = pest::iterators::Pair<'t, Rule>;

pub(super) enum Query<'t> {
    Object(Vec<Field<'t>>),
    Bare(Field<'t>),
}

pub(super) struct Field<'t> {
    pub name: &'t str,
    pub span: Range<usize>,
    pub declared: Option<Declared<'t>>,
    /// The alternatives, of which there is at least one.
    pub pipelines: Vec<Vec<Call<'t>>>,
    pub children: Children<'t>,
}

/// The type that a field declares.
pub(super) struct Declared<'t> {
    pub name: &'t str,
    pub span: Range<usize>,
    pub is_list: bool,
    pub is_required: bool,
}

pub(super) enum Children<'t> {
    None,
    /// `{ fields }`
    Object(Vec<Field<'t>>),
    /// `[{ fields }]`
    Objects(Vec<Field<'t>>),
    /// `[ fields ]`
    List(Vec<Field<'t>>),
}

pub(super) struct Call<'t> {
    pub name: &'t str,
    /// That of its name.
    pub span: Range<usize>,
    /// With its arguments.
    pub whole: Range<usize>,
    pub arguments: Vec<Argument<'t>>,
}

/// A string in a call.
pub(super) struct Argument<'t> {
    /// With each `\"` made `"`.
    pub text: String,
    written: &'t str,
    start: usize,
}

impl Field<'_> {
    pub fn is_hidden(&self) -> bool {
        self.name.starts_with("__") && self.name.ends_with("__")
    }
}

impl Argument<'_> {
    /// Moves a mistake in the argument's text to its place in the query.
    pub fn locate(&self, mut mistake: Mistake) -> Mistake {
        mistake.span = self.locator()(mistake.span);
        mistake
    }

    /// Gives the place in the query of a part of the argument's text.
    pub fn locator(&self) -> impl Fn(Range<usize>) -> Range<usize> {
        let escapes = self.written.match_indices("\\\"").enumerate().map(|(dropped, (at, _))| at - dropped);
        let escapes = Vec::from_iter(escapes);
        let place = move |offset: usize| self.start + offset + escapes.partition_point(|&at| at < offset);
        move |part| place(part.start)..place(part.end)
    }
}

pub(super) fn query(text: &str) -> Result<Query<'_>, Mistake> {
    if text.trim().is_empty() {
        return Err(
            Mistake::new(0..0, "the query is empty").help("write a field, such as title `css(\"h1\")`")
        );
    }
    grammar::check_depth::<_, Grammar>([Rule::outline, Rule::opener, Rule::closer], text)?;
    let query = grammar::parse::<_, Grammar>(Rule::query, text, "query", describe)?;
    Ok(match child(&query, Rule::object) {
        Some(object) => Query::Object(fields(object)),
        None => Query::Bare(fields(query).remove(0)),
    })
}

/// What stands between a field's backquotes.
#[cfg(feature = "emit")]
pub(super) fn alternatives(text: &str) -> Result<Vec<Vec<Call<'_>>>, Mistake> {
    let describe = |rule| if rule == Rule::EOI { "`;`, `||` or the end" } else { describe(rule) };
    grammar::parse::<_, Grammar>(Rule::unquoted, text, "query", describe).map(pipelines)
}

#[cfg(feature = "emit")]
impl<'t> Call<'t> {
    /// A call of which only the argument is written, with no quotes or escapes.
    pub fn of(name: &'t str, text: &str) -> Self {
        let argument = Argument { text: text.to_owned(), written: "", start: 0 };
        Call { name, span: 0..text.len(), whole: 0..text.len(), arguments: vec![argument] }
    }
}

fn describe(rule: Rule) -> &'static str {
    match rule {
        Rule::query | Rule::field => "a field",
        Rule::name => "a name of letters, digits and `_`",
        Rule::declared => "`:` and a type",
        Rule::type_name | Rule::list_type => "a type, such as `text` or `[url]`",
        Rule::pipelines => "a pipeline in backquotes",
        Rule::object => "`{`",
        Rule::objects | Rule::list => "`[`",
        Rule::string => "an argument in double quotes",
        Rule::brace_end => "`}`",
        Rule::bracket_end => "`]`",
        Rule::pipeline_end => "`||`, or a closing backquote",
        Rule::paren => "`(`",
        Rule::paren_end => "`)`",
        Rule::string_end => "a closing `\"`; an argument cannot end in `\\`",
        Rule::EOI => "the end; several fields need `{ }` around them",
        _ => "",
    }
}

fn all<'t>(pair: Pair<'t>, rule: Rule) -> impl Iterator<Item = Pair<'t>> {
    pair.into_inner().filter(move |part| part.as_rule() == rule)
}

fn fields(parent: Pair<'_>) -> Vec<Field<'_>> {
    all(parent, Rule::field).map(field).collect()
}

fn field(pair: Pair<'_>) -> Field<'_> {
    let mut field =
        Field { name: "", span: 0..0, declared: None, pipelines: Vec::new(), children: Children::None };
    for part in pair.into_inner() {
        match part.as_rule() {
            Rule::name => (field.name, field.span) = (part.as_str(), span(&part)),
            Rule::declared => field.declared = Some(declared(part)),
            Rule::pipelines => field.pipelines = pipelines(part),
            Rule::object => field.children = Children::Object(fields(part)),
            Rule::objects => {
                field.children = Children::Objects(all(part, Rule::object).flat_map(fields).collect())
            }
            _ => field.children = Children::List(fields(part)),
        }
    }
    field
}

fn pipelines(parent: Pair<'_>) -> Vec<Vec<Call<'_>>> {
    all(parent, Rule::pipeline).map(|pipeline| all(pipeline, Rule::call).map(call).collect()).collect()
}

fn declared(pair: Pair<'_>) -> Declared<'_> {
    let list = child(&pair, Rule::list_type);
    let name = child(list.as_ref().unwrap_or(&pair), Rule::type_name).expect("a declaration has a type");
    let is_required = child(&pair, Rule::required).is_some();
    Declared { name: name.as_str(), span: span(&name), is_list: list.is_some(), is_required }
}

fn call(pair: Pair<'_>) -> Call<'_> {
    let (whole, name) = (span(&pair), child(&pair, Rule::name).expect("a call has a name"));
    let arguments =
        all(pair, Rule::string).flat_map(|string| all(string, Rule::content)).map(|content| Argument {
            text: content.as_str().replace("\\\"", "\""),
            written: content.as_str(),
            start: span(&content).start,
        });
    Call { name: name.as_str(), span: span(&name), whole, arguments: arguments.collect() }
}
