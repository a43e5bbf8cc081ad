//! Works out expressions that give one value.

use std::ops::ControlFlow::{Break, Continue};
use std::rc::Rc;

use scrapec_compiler::ir::{Axis, Expr, For, Literal, Purpose, Type, Var};
use scrapec_runtime::navigate::{self, Memo};
use scrapec_runtime::value::datum::is_among;
use scrapec_runtime::{Datum, Node, Text, sequence};

use crate::Machine;
use crate::slots::{Borrowed, FromValue, IntoValue, overwrite};
use crate::value::{Value, mistyped};

impl<'a> Machine<'a, '_> {
    /// The value of an expression whose type is known to be `T`. Most are variables and literals, which
    /// are worth having without a call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get<T: FromValue<'a>>(&mut self, expr: &'a Expr) -> T {
        let var = match expr {
            Expr::Var(var) => return T::copied(&self.values[var.0]),
            Expr::Take(var) => *var,
            _ => {
                if let Expr::Literal(literal) = expr
                    && let Some(value) = T::spelled(literal)
                {
                    return value;
                }
                self.evaluate(expr, self.spare);
                self.spare
            }
        };
        T::taken(&mut self.values[var.0])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put(&mut self, var: Var, value: impl IntoValue<'a>) {
        value.store(&mut self.values[var.0]);
    }

    /// Stores an expression's value in `to`, once all that it reads has been read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn evaluate(&mut self, expr: &'a Expr, to: Var) {
        match expr {
            Expr::Call { function, arguments, page } => self.call(*function, arguments, *page, to),
            other => self.compound(other, to),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn holds(&mut self, condition: &'a Expr) -> bool {
        let Expr::Call { function, arguments, page } = condition else { return self.logic(condition) };
        self.call(*function, arguments, *page, self.spare);
        bool::copied(&self.values[self.spare.0])
    }

    fn logic(&mut self, condition: &'a Expr) -> bool {
        match condition {
            Expr::All(conditions) => conditions.iter().all(|condition| self.holds(condition)),
            Expr::Any(conditions) => conditions.iter().any(|condition| self.holds(condition)),
            Expr::Not(condition) => !self.holds(condition),
            Expr::Exists(items) => self.exists(items),
            other => self.get(other),
        }
    }

    fn exists(&mut self, items: &'a Expr) -> bool {
        match items {
            Expr::For(each) if matches!(each.purpose, Purpose::Filter) => {
                let passes =
                    &mut |this: &mut Self| if this.holds(&each.body) { Break(()) } else { Continue(()) };
                self.for_each(&each.over, each.item, passes).is_break()
            }
            Expr::Var(var) | Expr::Take(var) if matches!(self.values[var.0], Value::Text(_)) => true,
            _ => self.for_each(items, self.spare, &mut |_| Break(())).is_break(),
        }
    }

    /// Moves one variable's value to another.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn shift(&mut self, from: Var, to: Var) {
        match &mut self.values[from.0] {
            &mut Value::Node(node) => self.put(to, node),
            other => {
                let value = std::mem::take(other);
                self.put(to, value);
            }
        }
    }

    fn compound(&mut self, expr: &'a Expr, to: Var) {
        match expr {
            Expr::Var(var) => match self.values[var.0] {
                Value::Area(area) => self.put(to, area),
                Value::Node(node) => self.put(to, node),
                ref other => self.put(to, other.clone()),
            },
            Expr::Take(var) => self.shift(*var, to),
            Expr::TakeField(var, index) => {
                let field = std::mem::take(self.values[var.0].field(*index));
                self.put(to, field);
            }
            Expr::Literal(literal) => self.literal(literal, to),
            Expr::Narrow(..) => {
                let value = self.part(expr);
                self.put(to, value);
            }
            Expr::Empty(Type::List(_)) => _ = self.values[to.0].start_list(),
            Expr::Empty(Type::Option(_)) => overwrite(&mut self.values[to.0], || Value::Unset),
            Expr::Empty(ty) => self.put(to, Value::empty(ty, self.plan)),
            Expr::Record(record, values) => {
                let fields = self.fields(values);
                overwrite(&mut self.values[to.0], || Value::Record(&self.plan[*record], fields));
            }
            Expr::Alternative(_, _, value) => self.evaluate(value, to),
            Expr::OrDefault(value) => {
                self.evaluate(value, to);
                if self.values[to.0].is_nothing() {
                    self.put(to, self.default_for(value));
                }
            }
            Expr::All(_) | Expr::Any(_) | Expr::Not(_) | Expr::Exists(_) => {
                let holds = self.logic(expr);
                self.put(to, holds);
            }
            Expr::If(parts) => {
                let holds = self.holds(&parts[0]);
                self.evaluate(&parts[if holds { 1 } else { 2 }], to);
            }
            Expr::Collect(items) => self.collect(items, to),
            Expr::Nth(parts) => self.nth(&parts[0], &parts[1], to),
            Expr::For(each) => self.single(each, to),
            _ => mistyped(),
        }
    }

    #[inline(never)]
    pub(crate) fn fields(&mut self, values: &'a [Expr]) -> Box<[Value<'a>]> {
        values.iter().map(|value| self.part(value)).collect()
    }

    /// The value of a field. All kinds of datum are held alike, so narrowing one only leaves some out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part(&mut self, value: &'a Expr) -> Value<'a> {
        let Expr::Narrow(datum, omitted) = value else { return self.get(value) };
        let var = match **datum {
            Expr::Take(var) => var,
            _ => {
                self.evaluate(datum, self.spare);
                self.spare
            }
        };
        let slot = &mut self.values[var.0];
        if omitted.as_ref().is_some_and(|omitted| is_among(Datum::held(slot), omitted)) {
            Value::Null
        } else {
            Value::taken(slot)
        }
    }

    #[inline(never)]
    fn literal(&mut self, literal: &'a Literal, to: Var) {
        match literal {
            Literal::Bool(value) => self.put(to, *value),
            Literal::Int(value) => self.put(to, *value),
            Literal::Float(value) => self.put(to, *value),
            Literal::Text(text) => self.put(to, Text::Borrowed(text)),
            Literal::Regex(regex) => self.put(to, regex.clone()),
            Literal::Datum(Datum::Text(text)) => self.put(to, Datum::Text(Text::Borrowed(text))),
            Literal::Datum(datum) => self.put(to, datum.clone()),
            _ => mistyped(),
        }
    }

    /// What stands in for an option that holds nothing. Working out a type allocates, so a variable's is borrowed.
    #[inline(never)]
    fn default_for(&self, option: &Expr) -> Value<'a> {
        if let Expr::Var(var) | Expr::Take(var) = option
            && let Type::Option(item) = &self.plan[*var].ty
        {
            return Value::empty(item, self.plan);
        }
        Value::empty(&self.plan.type_of(option).item(), self.plan)
    }

    /// The list that was last drained from `to` lends its room.
    fn collect(&mut self, items: &'a Expr, to: Var) {
        let mut list = match &mut self.values[to.0] {
            Value::List(drained) if drained.is_empty() => std::mem::take(drained),
            _ => Vec::new(),
        };
        self.extend::<_, Value<'a>>(&mut list, items);
        overwrite(&mut self.values[to.0], || Value::List(list));
    }

    fn nth(&mut self, items: &'a Expr, index: &'a Expr, to: Var) {
        let index: Option<i64> = self.get(index);
        let Some(mut to_skip @ 0..) = index else {
            let found = sequence::nth(self.all::<Vec<Value<'a>>, _>(items), index);
            return self.put(to, found);
        };
        let is_found = &mut |_: &mut Self| {
            to_skip -= 1;
            if to_skip < 0 { Break(()) } else { Continue(()) }
        };
        match self.for_each(items, self.spare, is_found) {
            Break(()) => self.shift(self.spare, to),
            Continue(()) => self.put(to, Value::Null),
        }
    }

    /// A `For` that gives one value.
    fn single(&mut self, each: &'a For, to: Var) {
        let (Purpose::AnyAlong { memo, page, .. } | Purpose::PositionAmong { memo, page, .. }) = each.purpose
        else {
            self.evaluate(&each.over, each.item);
            return self.evaluate(&each.body, to);
        };
        let from: Node = self.get(&each.over);
        let (memo, page) = (Rc::<Memo>::copied(&self.values[memo.0]), self.page(page).clone());
        let test = |node: Node| {
            self.put(each.item, node);
            self.holds(&each.body)
        };
        let Purpose::AnyAlong { axis, .. } = each.purpose else {
            let position = match each.purpose {
                Purpose::PositionAmong { from_end: true, .. } => {
                    navigate::position_among_from_end(from, &memo, &page, test)
                }
                _ => navigate::position_among(from, &memo, &page, test),
            };
            return self.put(to, position);
        };
        let holds = match axis {
            Axis::Ancestors => navigate::any_ancestor(from, &memo, &page, test),
            Axis::EarlierSiblings => navigate::any_earlier_sibling(from, &memo, &page, test),
            Axis::LaterSiblings => navigate::any_later_sibling(from, &memo, &page, test),
            Axis::Descendants => navigate::any_descendant(from, &memo, &page, test),
            _ => navigate::any_child(from, &memo, &page, test),
        };
        self.put(to, holds);
    }
}
