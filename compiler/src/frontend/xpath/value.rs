//! XPath's four types, and the conversions among them.

use std::ops::Range;

use super::Lowering;
use crate::ir::{Expr, Function, Part, Purpose, TextStyle};
use crate::mistake::Mistake;

pub(super) enum Value {
    Nodes(Nodes),
    Text(Expr),
    Number(Expr),
    Bool(Expr),
}

/// A node-set, with what is known that can spare sorting it.
pub(super) struct Nodes {
    pub items: Expr,
    pub order: Order,
    /// None of them is inside another.
    pub is_flat: bool,
    /// Their texts, if those can be had without the nodes.
    pub texts: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// Document order, each node once.
    Document,
    /// Some other order that the expression asked for.
    Chosen,
    /// Any order, and a node may come twice.
    Unknown,
}

impl Nodes {
    pub fn new(items: Expr, order: Order, is_flat: bool) -> Nodes {
        Nodes { items, order, is_flat, texts: None }
    }

    /// The nodes, each once, in the order in which they are given out.
    pub fn in_order(self) -> Expr {
        if self.order == Order::Unknown { self.in_document_order() } else { self.items }
    }

    pub fn in_document_order(self) -> Expr {
        if self.order == Order::Document { self.items } else { Function::InDocumentOrder.of([self.items]) }
    }

    /// Filters of the same nodes become one filter, which needs no sorting.
    pub fn union(sets: Vec<Nodes>) -> Nodes {
        let mut merged: Vec<Nodes> = Vec::new();
        for set in sets {
            if let (Some(Nodes { items: Expr::For(last), .. }), Expr::For(next)) =
                (merged.last_mut(), &set.items)
                && matches!((last.purpose, next.purpose), (Purpose::Filter, Purpose::Filter))
                && last.over.fingerprint() == next.over.fingerprint()
            {
                let test = next.body.clone().renamed(next.item, last.item);
                match &mut last.body {
                    Expr::Any(tests) => tests.push(test),
                    only => *only = Expr::any([std::mem::replace(only, false.into()), test]),
                }
            } else {
                merged.push(Nodes::new(set.items, set.order, false));
            }
        }
        match <[Nodes; 1]>::try_from(merged) {
            Ok([only]) if only.order == Order::Document => only,
            Ok([only]) => Nodes::new(only.items, Order::Unknown, false),
            Err(sets) => Nodes::new(
                Expr::Concat(sets.into_iter().map(|set| set.items).collect()),
                Order::Unknown,
                false,
            ),
        }
    }
}

impl Value {
    pub fn expr(&self) -> &Expr {
        match self {
            Value::Nodes(Nodes { items: expr, .. })
            | Value::Text(expr)
            | Value::Number(expr)
            | Value::Bool(expr) => expr,
        }
    }

    /// Nothing converts to a node-set, so any other value written at `span` is a mistake.
    pub fn nodes(self, span: Range<usize>) -> Result<Nodes, Mistake> {
        match self {
            Value::Nodes(nodes) => Ok(nodes),
            _ => Err(Mistake::new(span, "invalid XPath: this gives a value, and nodes are needed")
                .help("write a path here")),
        }
    }

    pub fn boolean(self) -> Expr {
        match self {
            Value::Nodes(nodes) => nodes.items.exists(),
            Value::Text(text) => Function::BoolOfText.of([text]),
            Value::Number(number) => Function::IsNonzero.of([number]),
            Value::Bool(value) => value,
        }
    }
}

impl Lowering<'_> {
    /// The text of each node.
    pub(super) fn texts(&mut self, nodes: Nodes) -> Expr {
        let page = self.page;
        nodes
            .texts
            .unwrap_or_else(|| self.plan.each(Purpose::Map, nodes.items, |_, node| Expr::text(node, page)))
    }

    /// As [`Lowering::texts`], for each node once and in order.
    pub(super) fn texts_in_order(&mut self, mut nodes: Nodes) -> Expr {
        let texts = nodes.texts.take();
        self.texts(Nodes { texts, ..Nodes::new(nodes.in_order(), Order::Chosen, false) })
    }

    /// That part of the first node, or empty text.
    pub(super) fn of_first(&mut self, part: Part, nodes: Nodes) -> Expr {
        let page = self.page;
        self.plan.of_first(nodes.in_order(), |_, node| Expr::read(node, part, page))
    }

    pub(super) fn text(&mut self, value: Value) -> Expr {
        match value {
            Value::Nodes(Nodes { texts: Some(text), .. }) => text.or_default(),
            Value::Nodes(nodes) => self.of_first(Part::Text(TextStyle::Plain), nodes),
            Value::Text(text) => text,
            Value::Number(number) => Function::DecimalText.of([number]),
            Value::Bool(value) => Expr::choose(value, "true".into(), "false".into()),
        }
    }

    pub(super) fn number(&mut self, value: Value) -> Expr {
        match value {
            Value::Number(number) => number,
            Value::Bool(value) => Expr::choose(value, 1.0.into(), 0.0.into()),
            other => Function::Decimal.of([self.text(other)]),
        }
    }
}
