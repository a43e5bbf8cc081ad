//! The pattern's JSON, with the place of each value.

use std::ops::Range;

use scrapec_runtime::{Context, Datum, json};

use crate::frontend::grammar::{self, span};
use crate::mistake::Mistake;

#[derive(pest_derive::Parser)]
#[grammar = "frontend/data_def/grammar.pest"]
struct Grammar;

type Pair<'t> = pest::iterators::Pair<'t, Rule>;

pub(super) struct Item<'t> {
    pub span: Range<usize>,
    /// Where its key is written, if it is a member's value.
    pub key_span: Range<usize>,
    written: &'t str,
    /// The key of the nearest member that holds it.
    keyword: &'t str,
    value: Value<'t>,
}

enum Value<'t> {
    Scalar(Datum<'static>),
    List(Vec<Item<'t>>),
    Object(Vec<(String, Item<'t>)>),
}

pub(super) fn parse(text: &str) -> Result<Item<'_>, Mistake> {
    grammar::check_depth::<_, Grammar>([Rule::outline, Rule::opener, Rule::closer], text)?;
    let document = grammar::parse::<_, Grammar>(Rule::document, text, "JSON", describe)?;
    Ok(item(document.into_inner().next().expect("a document has a value"), "the pattern"))
}

fn describe(rule: Rule) -> &'static str {
    match rule {
        Rule::member | Rule::string => "a string in double quotes, with each `\\` doubled",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::brace_end => "`}`",
        Rule::bracket_end => "`]`",
        Rule::EOI => "the end",
        _ => "a value",
    }
}

fn string(written: &str) -> String {
    json::string(&json::read(written.into(), &Context::new())).into_owned()
}

fn item<'t>(pair: Pair<'t>, keyword: &'t str) -> Item<'t> {
    let (span, written, rule) = (span(&pair), pair.as_str(), pair.as_rule());
    let is_mark = |part: &Pair<'_>| {
        matches!(part.as_rule(), Rule::comma | Rule::colon | Rule::brace_end | Rule::bracket_end)
    };
    let parts = pair.into_inner().filter(|part| !is_mark(part));
    let value = match rule {
        Rule::list => Value::List(parts.map(|part| item(part, keyword)).collect()),
        Rule::object => {
            let member = |member: Pair<'t>| {
                let mut parts = member.into_inner();
                let (key, value) = (parts.next()?, parts.next_back()?);
                let (key_span, key) = (grammar::span(&key), key.as_str());
                Some((string(key), Item { key_span, ..item(value, &key[1..key.len() - 1]) }))
            };
            Value::Object(parts.filter_map(member).collect())
        }
        Rule::string => Value::Scalar(Datum::Text(string(written).into())),
        Rule::number => Value::Scalar(written.parse().map_or_else(|_| other_number(written), Datum::Int)),
        _ => Value::Scalar(written.parse().map_or(Datum::Null, Datum::Bool)),
    };
    Item { span, key_span: 0..0, written, keyword, value }
}

/// An integer that no `i64` holds is text, as it is in a document.
fn other_number(written: &str) -> Datum<'static> {
    if !written.contains(['.', 'e', 'E']) {
        return written.to_owned().into();
    }
    Datum::Float(written.parse().unwrap_or(0.0f64).clamp(f64::MIN, f64::MAX))
}

impl<'t> Item<'t> {
    /// The value of a member. Of a repeated key, the last.
    pub fn get(&self, key: &str) -> Option<&Item<'t>> {
        self.as_object()?.iter().rfind(|(other, _)| other == key).map(|(_, item)| item)
    }

    /// As [`Item::get`], for a keyword that null leaves unset.
    pub fn given(&self, key: &str) -> Option<&Item<'t>> {
        self.get(key).filter(|item| !item.is_null())
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn scalar(&self) -> Option<&Datum<'static>> {
        if let Value::Scalar(scalar) = &self.value { Some(scalar) } else { None }
    }

    pub fn is_null(&self) -> bool {
        self.scalar() == Some(&Datum::Null)
    }

    pub fn as_str(&self) -> Option<&str> {
        self.scalar()?.as_str()
    }

    pub fn as_int(&self) -> Option<i64> {
        self.scalar()?.as_i64()
    }

    pub fn as_list(&self) -> Option<&[Item<'t>]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&[(String, Item<'t>)]> {
        if let Value::Object(members) = &self.value { Some(members) } else { None }
    }

    pub fn text(&self) -> Result<&str, Mistake> {
        self.as_str().ok_or_else(|| self.must_be("a string"))
    }

    pub fn int(&self) -> Result<i64, Mistake> {
        self.as_int().ok_or_else(|| self.must_be("an integer"))
    }

    pub fn number(&self) -> Result<f64, Mistake> {
        let long_integer = || self.written.parse().ok();
        self.scalar().and_then(Datum::as_f64).or_else(long_integer).ok_or_else(|| self.must_be("a number"))
    }

    pub fn list(&self) -> Result<&[Item<'t>], Mistake> {
        self.as_list().ok_or_else(|| self.must_be("a list"))
    }

    /// The members of an object. A repeated key has its first place and its last value.
    pub fn members(&self) -> Result<Vec<(&str, &Item<'t>)>, Mistake> {
        let mut places = std::collections::HashMap::new();
        let mut members = Vec::new();
        for (key, item) in self.as_object().ok_or_else(|| self.must_be("an object"))? {
            let place = *places.entry(key).or_insert(members.len());
            members.resize(places.len(), (key.as_str(), item));
            members[place].1 = item;
        }
        Ok(members)
    }

    /// A list's items, or else itself.
    pub fn one_or_more(&self) -> &[Item<'t>] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn datum(&self) -> Datum<'static> {
        match &self.value {
            Value::Scalar(scalar) => scalar.clone(),
            Value::List(items) => Datum::List(items.iter().map(Item::datum).collect()),
            Value::Object(_) => {
                let members = self.members().unwrap_or_default().into_iter();
                Datum::Object(members.map(|(key, item)| (key.to_owned().into(), item.datum())).collect())
            }
        }
    }

    /// A mistake that quotes the keyword and this value, and then says `problem`.
    pub fn mistake(&self, problem: &str) -> Mistake {
        let mut quoted: String = self.written.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((cut, _)) = quoted.char_indices().nth(50) {
            quoted.replace_range(cut.., "…");
        }
        Mistake::new(self.span.clone(), format!("`{}` has {quoted}, {problem}", self.keyword))
    }

    pub fn must_be(&self, shape: &str) -> Mistake {
        self.mistake(&format!("which is not {shape}")).help(format!("write {shape} here"))
    }

    /// Moves a mistake in this string's text to the string.
    pub fn holding(&self, inner: Mistake) -> Mistake {
        Mistake { help: inner.help, ..self.mistake(&format!("an {}", inner.message)) }
    }

    /// The keys and indexes that lead from here to the value at `span`, as in `data.values[2][0]`.
    pub fn chain_to(&self, span: &Range<usize>) -> String {
        let holds = |item: &Item<'_>| item.span.start <= span.start && span.end <= item.span.end;
        let (mut chain, mut item) = (String::new(), self);
        loop {
            let step = match &item.value {
                Value::List(items) => {
                    items.iter().position(holds).map(|index| (format!("[{index}]"), &items[index]))
                }
                Value::Object(members) => members
                    .iter()
                    .find(|(_, item)| holds(item))
                    .map(|(key, item)| (format!(".{}", key.escape_debug()), item)),
                Value::Scalar(_) => None,
            };
            let Some((step, inner)) = step else { return chain.trim_start_matches('.').to_owned() };
            (chain, item) = (chain + &step, inner);
        }
    }
}
