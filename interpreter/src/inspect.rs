//! Shows a machine's values to an [`Observer`], for tools that look into a match.

use scrapec_compiler::ir::{Expr, Var};
use scrapec_runtime::json::{self, Json};
use scrapec_runtime::{Area, Context, Datum, Node};

pub use crate::steps::Observer;
use crate::value::Value;
use crate::{Extracted, Machine};

/// A value of a plan. A page cannot be searched while it is held.
#[derive(Clone)]
pub struct PlanValue<'a>(Value<'a>);

impl<'a, 'c> Machine<'a, 'c> {
    /// The value of an expression that is no sequence.
    pub fn value(&mut self, expr: &'a Expr) -> PlanValue<'a> {
        PlanValue(self.get(expr))
    }

    /// The items of any expression.
    pub fn items(&mut self, expr: &'a Expr) -> Vec<PlanValue<'a>> {
        self.all::<Vec<Value<'a>>, _>(expr).into_iter().map(PlanValue).collect()
    }

    /// The plan's result, once its steps are done.
    pub fn result(&mut self) -> Extracted<'a> {
        Extracted(self.get(&self.plan.result))
    }

    /// What a variable holds.
    pub fn variable(&self, var: Var) -> PlanValue<'a> {
        PlanValue(self.values[var.0].clone())
    }

    /// Gives a variable a value.
    pub fn set(&mut self, var: Var, value: impl Into<PlanValue<'a>>) {
        self.values[var.0] = value.into().0;
    }

    /// How many items a variable holds.
    pub fn count(&self, var: Var) -> usize {
        match &self.values[var.0] {
            Value::Unset | Value::Null => 0,
            Value::List(items) => items.len(),
            _ => 1,
        }
    }

    /// The caller's context.
    pub fn context(&mut self) -> &mut Context {
        self.context
    }
}

impl<'a> PlanValue<'a> {
    /// The node, if it is one.
    pub fn node(&self) -> Option<Node> {
        if let Value::Node(node) = self.0 { Some(node) } else { None }
    }

    /// The area, if it is one.
    pub fn area(&self) -> Option<Area> {
        if let Value::Area(area) = self.0 { Some(area) } else { None }
    }

    /// The JSON cursor, if it is one.
    pub fn json(&self) -> Option<&Json<'a>> {
        if let Value::Json(json) = &self.0 { Some(json) } else { None }
    }

    /// The text, number or other plain value, if it is one.
    pub fn datum(&self) -> Option<Datum<'a>> {
        self.0.to_datum()
    }

    /// Whether it is a condition that holds.
    pub fn is_true(&self) -> bool {
        matches!(self.0, Value::Bool(true))
    }

    /// Whether it is nothing, empty text, no items or a missing JSON value.
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Value::Unset | Value::Null | Value::Datum(Datum::Null) => true,
            Value::Text(text) | Value::Datum(Datum::Text(text)) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Datum(Datum::List(items)) => items.is_empty(),
            Value::Json(json) if json::is_array(json) => json::elements(json).next().is_none(),
            Value::Json(json) => !json::exists(json),
            _ => false,
        }
    }
}

impl From<Node> for PlanValue<'_> {
    fn from(node: Node) -> Self {
        PlanValue(Value::Node(node))
    }
}

impl<'a> From<Json<'a>> for PlanValue<'a> {
    fn from(json: Json<'a>) -> Self {
        PlanValue(Value::Json(json))
    }
}

impl From<Area> for PlanValue<'_> {
    fn from(area: Area) -> Self {
        PlanValue(Value::Area(area))
    }
}
