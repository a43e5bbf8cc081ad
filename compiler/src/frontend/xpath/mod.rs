//! Lowers XPath 1.0. The type of each expression is known, so every conversion is decided here.

mod functions;
mod path;
mod remember;
mod value;

use value::{Nodes, Value};

use crate::frontend::grammar::{self, check_size, span};
use crate::ir::{Builder, Expr, Function, Plan, Purpose, Type, Var};
use crate::mistake::Mistake;

#[derive(pest_derive::Parser)]
#[grammar = "frontend/xpath/grammar.pest"]
struct Grammar;

type Pair<'t> = pest::iterators::Pair<'t, Rule>;

/// The nodes that an expression runs on.
#[derive(Clone, Copy)]
pub(crate) struct Contexts {
    pub page: Var,
    /// Holds one node, or any number.
    pub nodes: Var,
    /// It is known to be just the document.
    pub is_document: bool,
}

/// The results of `xpath` for each of the contexts in turn: nodes, or else one text for each.
pub(crate) fn select(xpath: &str, contexts: Contexts, builder: &mut Builder) -> Result<Expr, Mistake> {
    let plan = &mut builder.plan;
    if xpath.is_empty() {
        return Ok(Expr::from(contexts.nodes).each(
            Purpose::Filter,
            plan.variable("node", Type::Node),
            false.into(),
        ));
    }
    grammar::check_depth::<_, Grammar>([Rule::outline, Rule::opener, Rule::closer], xpath)?;
    let parsed = grammar::parse::<_, Grammar>(Rule::xpath, xpath, "XPath", describe)?;
    let is_single = plan[contexts.nodes].ty == Type::Node;
    let root = if is_single { contexts.nodes } else { plan.variable("context", Type::Node) };
    let mut lowering = Lowering { plan, page: contexts.page, root, root_is_document: contexts.is_document };
    let focus = Focus { node: root, counts: None };
    let (purpose, result) =
        match lowering.expr(parsed.into_inner().next().expect("there is an expression"), focus)? {
            Value::Nodes(nodes) => (Purpose::FlatMap, nodes.in_order()),
            other => (Purpose::Map, lowering.text(other)),
        };
    let mut found = if is_single { result } else { Expr::from(contexts.nodes).each(purpose, root, result) };
    remember::relatives(&mut found, contexts, builder);
    Ok(found)
}

fn describe(rule: Rule) -> &'static str {
    match rule {
        Rule::or | Rule::and | Rule::equal | Rule::order | Rule::plus | Rule::times => "an operator",
        Rule::step | Rule::name_test | Rule::kind_test | Rule::kind | Rule::axis | Rule::at => "a step",
        Rule::parent | Rule::itself => "a step",
        Rule::slashes => "`/`",
        Rule::predicate => "`[`",
        Rule::paren_end => "`)`",
        Rule::bracket_end => "`]`",
        Rule::EOI => "the end",
        _ => "an expression",
    }
}

struct Lowering<'p> {
    plan: &'p mut Plan,
    page: Var,
    /// Where absolute paths start.
    root: Var,
    root_is_document: bool,
}

/// What a relative expression is relative to.
#[derive(Clone, Copy)]
struct Focus {
    node: Var,
    /// The node's position and the number of candidates. Outside a predicate both are 1.
    counts: Option<(Var, Var)>,
}

impl Lowering<'_> {
    fn expr(&mut self, pair: Pair<'_>, focus: Focus) -> Result<Value, Mistake> {
        let mut pair = pair;
        // Most levels of precedence hold just the next one.
        while !matches!(pair.as_rule(), Rule::path) && pair.clone().into_inner().len() == 1 {
            pair = pair.into_inner().next().expect("there is one");
        }
        let (whole, rule) = (span(&pair), pair.as_rule());
        let mut parts: Vec<Pair<'_>> = pair.into_inner().collect();
        let value = match rule {
            Rule::path => self.path(&parts, focus)?,
            Rule::union => Value::Nodes(self.union(parts, focus)?),
            Rule::or_operands | Rule::and_operands => {
                let operands =
                    parts.into_iter().step_by(2).map(|operand| self.expr(operand, focus).map(Value::boolean));
                let operands = operands.collect::<Result<Vec<_>, _>>()?;
                Value::Bool(if rule == Rule::or_operands { Expr::any(operands) } else { Expr::all(operands) })
            }
            Rule::unary => {
                let operand = self.expr(parts.pop().expect("there is an operand"), focus)?;
                let sign = if parts.len().is_multiple_of(2) { 1.0 } else { -1.0 };
                Value::Number(Function::Multiply.of([sign.into(), self.number(operand)]))
            }
            _ => {
                let mut left = self.expr(parts[0].clone(), focus)?;
                for [operator, operand] in parts[1..].as_chunks().0 {
                    let right = self.expr(operand.clone(), focus)?;
                    left = self.binary(operator.as_str(), left, right);
                    check_size(left.expr(), whole.clone())?;
                }
                left
            }
        };
        check_size(value.expr(), whole).map(|()| value)
    }

    fn union(&mut self, paths: Vec<Pair<'_>>, focus: Focus) -> Result<Nodes, Mistake> {
        let mut sets = Vec::new();
        for path in paths {
            let at = span(&path);
            sets.push(self.expr(path, focus)?.nodes(at)?);
        }
        Ok(Nodes::union(sets))
    }

    fn binary(&mut self, operator: &str, left: Value, right: Value) -> Value {
        let function = match operator {
            "+" => Function::Add,
            "-" => Function::Subtract,
            "*" => Function::Multiply,
            "div" => Function::Divide,
            "mod" => Function::Remainder,
            _ => return Value::Bool(self.compare(operator, left, right)),
        };
        Value::Number(function.of([self.number(left), self.number(right)]))
    }

    fn compare(&mut self, operator: &str, left: Value, right: Value) -> Expr {
        let mirrored = match operator {
            "<" => ">",
            "<=" => ">=",
            ">" => "<",
            ">=" => "<=",
            same => same,
        };
        let is_equality = matches!(operator, "=" | "!=");
        let test = match (left, right) {
            (nodes @ Value::Nodes(_), other @ Value::Bool(_)) => {
                return self.compare(operator, Value::Bool(nodes.boolean()), other);
            }
            (Value::Nodes(nodes), other) => return self.compare_each(operator, nodes, other),
            (left, right @ Value::Nodes(_)) => return self.compare(mirrored, right, left),
            (Value::Text(left), Value::Text(right)) if is_equality => Function::Equals.of([left, right]),
            (left, right) => {
                let as_booleans =
                    is_equality && [&left, &right].iter().any(|value| matches!(value, Value::Bool(_)));
                let [left, right] =
                    [left, right].map(|value| if as_booleans { Value::Bool(value.boolean()) } else { value });
                let [left, right] = [left, right].map(|value| self.number(value));
                match operator {
                    "<" => Function::Less.of([left, right]),
                    "<=" => Function::AtMost.of([left, right]),
                    ">" => Function::Less.of([right, left]),
                    ">=" => Function::AtMost.of([right, left]),
                    _ => Function::SameNumber.of([left, right]),
                }
            }
        };
        if operator == "!=" { !test } else { test }
    }

    /// Whether the comparison holds for the text of some node.
    fn compare_each(&mut self, operator: &str, nodes: Nodes, mut other: Value) -> Expr {
        // A single value is worked out once, not for each node.
        let shared = match &mut other {
            Value::Text(value) | Value::Number(value)
                if !matches!(value, Expr::Literal(_) | Expr::Var(_)) =>
            {
                let var = self.plan.item_of(value);
                Some((var, std::mem::replace(value, var.into())))
            }
            _ => None,
        };
        let texts = self.texts(nodes);
        let text = self.plan.item_of(&texts);
        let test = texts.filtered(text, self.compare(operator, Value::Text(text.into()), other)).exists();
        match shared {
            Some((var, value)) => value.each(Purpose::With, var, test),
            None => test,
        }
    }
}
