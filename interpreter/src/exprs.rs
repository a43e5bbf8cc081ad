//! Works out expressions that give one value.

use std::ops::ControlFlow::{Break, Continue};

use scrapec_compiler::ir::{Along, Expr, For, Literal, Purpose};
use scrapec_runtime::datum::is_among;
use scrapec_runtime::select::{self, Memo};
use scrapec_runtime::{Node, Text, sequence};

use crate::Machine;
use crate::value::{FromValue, Value, mistyped};

impl<'a> Machine<'a, '_> {
    /// The value of an expression whose type is known to be `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get<T: FromValue<'a>>(&mut self, expr: &'a Expr) -> T {
        T::from_value(self.expr(expr))
    }

    /// Arguments are mostly variables and literals, which are worth having without a call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expr(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::Var(var) => match &self.values[var.0] {
                Value::Area(area) => Value::Area(*area),
                Value::Node(node) => Value::Node(*node),
                other => other.clone(),
            },
            Expr::Take(var) => std::mem::take(&mut self.values[var.0]),
            Expr::Literal(Literal::Text(text)) => Value::Text(Text::Borrowed(text)),
            Expr::Call { function, arguments, page } => self.call(*function, arguments, *page),
            other => self.compound(other),
        }
    }

    /// The value of `body` while its item holds `value`.
    #[inline]
    pub(crate) fn body<T: FromValue<'a>>(&mut self, each: &'a For, value: Value<'a>) -> T {
        self.values[each.item.0] = value;
        self.get(&each.body)
    }

    fn compound(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::TakeField(var, index) => std::mem::take(self.values[var.0].field(*index)),
            Expr::Literal(Literal::Bool(value)) => (*value).into(),
            Expr::Literal(Literal::Int(value)) => (*value).into(),
            Expr::Literal(Literal::Float(value)) => (*value).into(),
            Expr::Literal(Literal::Regex(regex)) => regex.clone().into(),
            Expr::Literal(Literal::Datum(datum)) => datum.clone().into(),
            Expr::Narrow(value, omitted) => match self.get(value) {
                datum if omitted.as_ref().is_some_and(|omitted| is_among(&datum, omitted)) => Value::Null,
                datum => Value::Datum(datum),
            },
            Expr::Empty(ty) => Value::empty(ty, self.plan),
            Expr::Record(record, values) => {
                Value::Record(&self.plan[*record], values.iter().map(|value| self.expr(value)).collect())
            }
            Expr::Alternative(_, _, value) => self.expr(value),
            Expr::OrDefault(value) => match self.expr(value) {
                Value::Unset | Value::Null => Value::empty(&self.plan.type_of(expr), self.plan),
                filled => filled,
            },
            Expr::All(conditions) => conditions.iter().all(|condition| self.get(condition)).into(),
            Expr::Any(conditions) => conditions.iter().any(|condition| self.get(condition)).into(),
            Expr::Not(condition) => (!self.get::<bool>(condition)).into(),
            Expr::If(parts) => {
                let holds: bool = self.get(&parts[0]);
                self.expr(&parts[if holds { 1 } else { 2 }])
            }
            Expr::Collect(items) => Value::List(self.all(items)),
            Expr::Exists(items) => self.for_each(items, &mut |_, _| Break(())).is_break().into(),
            Expr::Nth(parts) => self.nth(&parts[0], &parts[1]),
            Expr::For(each) => self.single(each),
            _ => mistyped(),
        }
    }

    fn nth(&mut self, items: &'a Expr, index: &'a Expr) -> Value<'a> {
        let index: Option<i64> = self.get(index);
        let Some(mut to_skip @ 0..) = index else {
            return sequence::nth(self.all::<Vec<Value<'a>>, _>(items), index).into();
        };
        let mut found = Value::Null;
        let _ = self.for_each(items, &mut |_, item| {
            to_skip -= 1;
            if to_skip >= 0 {
                return Continue(());
            }
            found = item;
            Break(())
        });
        found
    }

    /// A `For` that gives one value.
    fn single(&mut self, each: &'a For) -> Value<'a> {
        let from = self.expr(&each.over);
        let Purpose::AnyAlong { axis, memo, page } = each.purpose else { return self.body(each, from) };
        let (memo, page) =
            (std::rc::Rc::<Memo>::from_value(self.values[memo.0].clone()), self.page(page).clone());
        let (from, test) = (Node::from_value(from), |node: Node| self.body(each, node.into()));
        match axis {
            Along::Ancestors => select::any_ancestor(from, &memo, &page, test).into(),
            Along::EarlierSiblings => select::any_earlier_sibling(from, &memo, &page, test).into(),
            Along::LaterSiblings => select::any_later_sibling(from, &memo, &page, test).into(),
            Along::Descendants => select::any_descendant(from, &memo, &page, test).into(),
        }
    }
}
