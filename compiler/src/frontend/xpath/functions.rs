//! Lowers XPath's functions: the core library, and a few from XPath 2.0.

use std::ops::Range;

use super::value::{Nodes, Order, Value};
use super::{Focus, Lowering, Pair, Rule};
use crate::frontend::grammar::span;
use crate::ir::{Axis, Expr, Function, Literal, Part, Purpose, Test};
use crate::mistake::Mistake;
use crate::regex::go;

/// Each function, with the least and the most arguments that it takes.
const FUNCTIONS: [(&str, usize, usize); 33] = [
    ("boolean", 1, 1),
    ("ceiling", 1, 1),
    ("concat", 2, usize::MAX),
    ("contains", 2, 2),
    ("count", 1, 1),
    ("ends-with", 2, 2),
    ("false", 0, 0),
    ("floor", 1, 1),
    ("id", 1, 1),
    ("lang", 1, 1),
    ("last", 0, 0),
    ("local-name", 0, 1),
    ("lower-case", 1, 1),
    ("matches", 2, 2),
    ("name", 0, 1),
    ("namespace-uri", 0, 1),
    ("normalize-space", 0, 1),
    ("not", 1, 1),
    ("number", 0, 1),
    ("position", 0, 0),
    ("replace", 3, 3),
    ("reverse", 1, 1),
    ("round", 1, 1),
    ("starts-with", 2, 2),
    ("string", 0, 1),
    ("string-join", 2, 2),
    ("string-length", 0, 1),
    ("substring", 2, 3),
    ("substring-after", 2, 2),
    ("substring-before", 2, 2),
    ("sum", 1, 1),
    ("translate", 3, 3),
    ("true", 0, 0),
];

/// The arguments of a call, to be taken in order. One that is left out is the context node.
struct Arguments<'l, 'p> {
    lowering: &'l mut Lowering<'p>,
    values: std::vec::IntoIter<(Value, Range<usize>)>,
    focus: Focus,
}

impl Arguments<'_, '_> {
    fn next(&mut self) -> (Value, Range<usize>) {
        let context = || (Value::Nodes(Nodes::new(self.focus.node.into(), Order::Document, true)), 0..0);
        self.values.next().unwrap_or_else(context)
    }

    fn text(&mut self) -> Expr {
        let value = self.next().0;
        self.lowering.text(value)
    }

    fn number(&mut self) -> Expr {
        let value = self.next().0;
        self.lowering.number(value)
    }

    fn nodes(&mut self) -> Result<Nodes, Mistake> {
        let (value, span) = self.next();
        value.nodes(span)
    }

    fn texts(&mut self) -> Result<Expr, Mistake> {
        self.nodes().map(|nodes| self.lowering.texts_in_order(nodes))
    }

    fn of_first(&mut self, part: Part) -> Result<Expr, Mistake> {
        self.nodes().map(|nodes| self.lowering.of_first(part, nodes))
    }

    fn regex(&mut self) -> Result<Expr, Mistake> {
        let (value, span) = self.next();
        let source = self.lowering.text(value);
        let Some(literal) = source.as_text() else { return Ok(Function::DynamicRegex.of([source])) };
        let regex = go::compile(literal).map_err(|mistake| mistake.shifted(span.start + 1))?;
        Ok(Expr::Literal(Literal::Regex(regex)))
    }

    fn substring(&mut self) -> Expr {
        let (text, start) = (self.text(), Function::Round.of([self.number()]));
        if self.values.len() == 0 {
            return Function::Substring.of([text, start, f64::INFINITY.into()]);
        }
        let length = Function::Round.of([self.number()]);
        self.lowering.plan.each(Purpose::With, start, |_, start| {
            Function::Substring.of([text, start.into(), Function::Add.of([start.into(), length])])
        })
    }

    /// Whether the nearest language that is given is the argument, or a variant of it.
    fn lang(&mut self) -> Expr {
        let (wanted, page) = (Function::LowerCase.of([self.text()]), self.lowering.page);
        let around = Expr::select(self.focus.node, Axis::AncestorsOrSelf, Test::Any, page);
        let languages = self.lowering.plan.each(Purpose::FlatMap, around, |_, node| {
            Expr::Concat(["xml:lang", "lang"].map(|name| Expr::attribute(node, name, page)).into())
        });
        let is_wanted = |_: &mut _, language: crate::ir::Var| {
            Function::HasCode.of([Function::LowerCase.of([language.into()]), wanted])
        };
        self.lowering.plan.any_of(languages.nth(0), is_wanted)
    }

    fn apply(&mut self, name: &str) -> Result<Value, Mistake> {
        let counts = self.focus.counts;
        Ok(match name {
            "position" => Value::Number(counts.map_or(1.0.into(), |(position, _)| position.into())),
            "last" => Value::Number(counts.map_or(1.0.into(), |(_, size)| size.into())),
            "count" => Value::Number(Function::Count.of([self.nodes()?.in_order()])),
            "id" => {
                let lists = match self.next().0 {
                    Value::Nodes(nodes) => self.lowering.texts(nodes),
                    other => self.lowering.text(other),
                };
                Value::Nodes(Nodes::new(
                    Function::WithIds.on(self.lowering.page, [lists]),
                    Order::Document,
                    false,
                ))
            }
            "reverse" => Value::Nodes(Nodes::new(
                Function::Reversed.of([self.nodes()?.in_order()]),
                Order::Chosen,
                false,
            )),
            "name" => Value::Text(self.of_first(Part::Name)?),
            "local-name" => Value::Text(self.of_first(Part::LocalName)?),
            // Namespaces are never resolved.
            "namespace-uri" => self.nodes().map(|_| Value::Text("".into()))?,

            "string" => Value::Text(self.text()),
            "concat" => {
                let parts = (0..self.values.len()).map(|_| self.text()).collect();
                Value::Text(Function::Join.of([Expr::Concat(parts), "".into()]))
            }
            "string-join" => Value::Text(Function::Join.of([self.texts()?, self.text()])),
            "starts-with" => Value::Bool(Function::StartsWith.of([self.text(), self.text()])),
            "ends-with" => Value::Bool(Function::EndsWith.of([self.text(), self.text()])),
            "contains" => Value::Bool(Function::Contains.of([self.text(), self.text()])),
            "substring-before" => Value::Text(Function::TextBefore.of([self.text(), self.text()])),
            "substring-after" => Value::Text(Function::TextAfter.of([self.text(), self.text()])),
            "substring" => Value::Text(self.substring()),
            "string-length" => Value::Number(Function::Length.of([self.text()])),
            "normalize-space" => Value::Text(Function::NormalizeSpace.of([self.text()])),
            "lower-case" => Value::Text(Function::LowerCase.of([self.text()])),
            "translate" => Value::Text(Function::Translate.of([self.text(), self.text(), self.text()])),
            "matches" | "replace" => {
                let (text, regex) = (self.text(), self.regex()?);
                match name {
                    "matches" => Value::Bool(Function::IsMatch.of([regex, text])),
                    _ => Value::Text(Function::ReplaceMatches.of([regex, text, self.text()])),
                }
            }

            "boolean" => Value::Bool(self.next().0.boolean()),
            "not" => Value::Bool(!self.next().0.boolean()),
            "true" | "false" => Value::Bool((name == "true").into()),
            "lang" => Value::Bool(self.lang()),

            "sum" => Value::Number(Function::Sum.of([self.texts()?])),
            "floor" => Value::Number(Function::Floor.of([self.number()])),
            "ceiling" => Value::Number(Function::Ceiling.of([self.number()])),
            "round" => Value::Number(Function::Round.of([self.number()])),
            _ => Value::Number(self.number()),
        })
    }
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, call: Pair<'_>, focus: Focus) -> Result<Value, Mistake> {
        let mut parts = call.into_inner();
        let name = parts.next().expect("a call has a name");
        let mut values = Vec::new();
        for argument in parts.filter(|part| part.as_rule() != Rule::paren_end) {
            let at = span(&argument);
            values.push((self.expr(argument, focus)?, at));
        }
        Mistake::check_call("XPath function", name.as_str(), span(&name), values.len(), &FUNCTIONS)?;
        Arguments { lowering: self, values: values.into_iter(), focus }.apply(name.as_str())
    }
}
