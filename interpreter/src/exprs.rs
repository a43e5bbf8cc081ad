//! Works out expressions.

use scrapec_compiler::ir::{Expr, Function, Var};
use scrapec_runtime::{self as rt, Text};

use crate::Machine;
use crate::value::{FromValue, Value, mistyped};

impl<'a> Machine<'a, '_> {
    /// The value of an expression whose type is known to be `T`.
    #[inline(always)]
    pub(crate) fn get<T: FromValue<'a>>(&mut self, expr: &'a Expr) -> T {
        T::from_value(self.expr(expr))
    }

    /// Arguments are mostly variables and literals, which are worth having without a call.
    #[inline(always)]
    pub(crate) fn expr(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::Var(var) => match &self.values[var.0] {
                Value::Area(area) => Value::Area(*area),
                Value::Node(node) => Value::Node(*node),
                other => other.clone(),
            },
            Expr::Take(var) => std::mem::take(&mut self.values[var.0]),
            Expr::Text(text) => Value::Text(Text::Borrowed(text)),
            Expr::Call { function, arguments, page } => self.call(*function, arguments, *page),
            other => self.compound(other),
        }
    }

    fn compound(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::TakeField(var, index) => std::mem::take(self.values[var.0].field(*index)),
            Expr::Empty(ty) => Value::empty(ty, self.plan),
            Expr::Record(record, values) => Value::Record(
                &self.plan[*record].fields,
                values.iter().map(|value| self.expr(value)).collect(),
            ),
            Expr::OrDefault(value) => match self.expr(value) {
                Value::Unset => Value::empty(&self.plan.type_of(expr), self.plan),
                filled => filled,
            },
            Expr::Map { item, over, value } => Value::List(rt::map(self.expr(over).into_items(), |each| {
                self.values[item.0] = each;
                self.expr(value)
            })),
            Expr::Var(_) | Expr::Take(_) | Expr::Text(_) | Expr::Call { .. } => self.expr(expr),
        }
    }

    fn call(&mut self, function: Function, arguments: &'a [Expr], page: Option<Var>) -> Value<'a> {
        let mut arguments = arguments.iter();
        let mut next = || arguments.next().unwrap_or_else(|| mistyped());
        macro_rules! argument {
            (Str) => {
                &self.get::<Text<'a>>(next())
            };
            ($by_value:ident) => {
                self.get(next())
            };
        }
        macro_rules! invoke {
            ($function:expr, Nothing, $($parameter:ident)*) => { $function($(argument!($parameter)),*) };
            ($function:expr, Context, $($parameter:ident)*) => { $function($(argument!($parameter),)* self.context) };
            ($function:expr, $page:ident, $($parameter:ident)*) => {
                $function($(argument!($parameter),)* self.page(page.unwrap_or_else(|| mistyped())))
            };
        }
        macro_rules! dispatch {
            ($($variant:ident = $($path:ident)::+ ($($parameter:ident),*) $access:ident -> $result:ty;)*) => {
                match function {
                    $(Function::$variant => invoke!(rt::$($path)::+, $access, $($parameter)*).into(),)*
                }
            };
        }
        scrapec_compiler::with_functions!(dispatch)
    }
}
