//! Calls the runtime's functions, by the compiler's tables of them.

use std::borrow::Cow;
use std::rc::Rc;

use scrapec_compiler::ir::{Expr, Function, Literal, Var};
use scrapec_runtime::json::{Json, Operator};
use scrapec_runtime::search::TagName;
use scrapec_runtime::select::Memo;
use scrapec_runtime::sign::Sign;
use scrapec_runtime::{Backtracking, Datum, Nodes, Regex, Text};

use crate::Machine;
use crate::items::{Flow, Sink};
use crate::value::{Value, mistyped};

/// What the tables' paths start from.
mod rt {
    pub(super) use scrapec_runtime::*;

    pub(super) use crate::dynamic;
}

fn tag_name(expr: &Expr) -> TagName<'_> {
    let Expr::Literal(Literal::TagName(name, spelling)) = expr else { mistyped() };
    TagName { name: *name, spelling }
}

fn operator(expr: &Expr) -> Operator {
    let Expr::Literal(Literal::Operator(operator)) = expr else { mistyped() };
    *operator
}

fn signs(expr: &Expr) -> &[Sign] {
    let Expr::Literal(Literal::Signs(signs)) = expr else { mistyped() };
    signs
}

fn backtracking(expr: &Expr) -> &Backtracking {
    let Expr::Literal(Literal::Backtracking(regex)) = expr else { mistyped() };
    regex
}

impl<'a> Machine<'a, '_> {
    /// A value to lend to a function. The pattern's own tables are not copied for that.
    #[inline]
    fn lend(&mut self, expr: &'a Expr) -> Cow<'a, Datum<'a>> {
        match expr {
            Expr::Literal(Literal::Datum(datum)) => Cow::Borrowed(datum),
            other => Cow::Owned(self.get(other)),
        }
    }

    #[inline]
    fn lend_regex(&mut self, expr: &'a Expr) -> Cow<'a, Regex> {
        match expr {
            Expr::Literal(Literal::Regex(regex)) => Cow::Borrowed(regex),
            other => Cow::Owned(self.get(other)),
        }
    }
}

macro_rules! argument {
    ($machine:ident, $expr:expr, DatumRef) => {
        &$machine.lend($expr)
    };
    ($machine:ident, $expr:expr, Backtracking) => {
        backtracking($expr)
    };
    ($machine:ident, $expr:expr, Data) => {
        $machine.all::<Vec<Datum<'a>>, _>($expr)
    };
    ($machine:ident, $expr:expr, Str) => {
        &$machine.get::<Text<'a>>($expr)
    };
    ($machine:ident, $expr:expr, TextRef) => {
        &$machine.get::<Text<'a>>($expr)
    };
    ($machine:ident, $expr:expr, Json) => {
        &$machine.get::<Json<'a>>($expr)
    };
    ($machine:ident, $expr:expr, Regex) => {
        &$machine.lend_regex($expr)
    };
    ($machine:ident, $expr:expr, Memo) => {
        &$machine.get::<Rc<Memo>>($expr)
    };
    ($machine:ident, $expr:expr, Nodes) => {
        $machine.all::<Nodes, _>($expr)
    };
    ($machine:ident, $expr:expr, Texts) => {
        $machine.all::<Vec<Text<'a>>, _>($expr)
    };
    ($machine:ident, $expr:expr, Jsons) => {
        $machine.all::<Vec<Json<'a>>, _>($expr)
    };
    ($machine:ident, $expr:expr, TagName) => {
        tag_name($expr)
    };
    ($machine:ident, $expr:expr, Signs) => {
        signs($expr)
    };
    ($machine:ident, $expr:expr, Operator) => {
        operator($expr)
    };
    ($machine:ident, $expr:expr, $by_value:ident) => {
        $machine.get($expr)
    };
}

macro_rules! invoke {
    ($machine:ident, $next:ident, $function:expr, ($($parameter:ident),*) $($last:expr),*) => {
        $function($(argument!($machine, $next(), $parameter),)* $($last),*)
    };
}

macro_rules! invoke_with {
    (Nothing, $machine:ident, $next:ident, $page:expr, $mutable:expr, $function:expr, $parameters:tt) => {
        invoke!($machine, $next, $function, $parameters)
    };
    (Page, $machine:ident, $next:ident, $page:expr, $mutable:expr, $function:expr, $parameters:tt) => {
        invoke!($machine, $next, $function, $parameters $page)
    };
    (PageMut, $machine:ident, $next:ident, $page:expr, $mutable:expr, $function:expr, $parameters:tt) => {
        invoke!($machine, $next, $function, $parameters $mutable)
    };
    (Context, $machine:ident, $next:ident, $page:expr, $mutable:expr, $function:expr, $parameters:tt) => {
        invoke!($machine, $next, $function, $parameters $machine.context)
    };
    (Reading, $machine:ident, $next:ident, $page:expr, $mutable:expr, $function:expr, $parameters:tt) => {
        invoke!($machine, $next, $function, $parameters $machine.plan.reading, $machine.context)
    };
}

/// Gives each argument in turn.
fn in_turn<'a>(arguments: &'a [Expr]) -> impl FnMut() -> &'a Expr {
    let mut arguments = arguments.iter();
    move || arguments.next().unwrap_or_else(|| mistyped())
}

fn its(page: Option<Var>) -> Var {
    page.unwrap_or_else(|| mistyped())
}

/// Each function has a caller of its own, which keeps the frames of a deep expression small.
macro_rules! callers {
    (
        [$($variant:ident = $($path:ident)::+ ($($parameter:ident),*) $access:ident -> $result:ty;)*]
        [$($sequence:ident = $($its_path:ident)::+ ($($its_parameter:ident),*) $its_access:ident -> $item:ty;)*]
    ) => {
        #[allow(unused_mut, unused_variables, reason = "some functions take no argument or no page")]
        impl<'a> Machine<'a, '_> {
            /// The value of a call that does not give a sequence.
            #[inline]
            pub(crate) fn call(&mut self, function: Function, arguments: &'a [Expr], page: Option<Var>) -> Value<'a> {
                let caller: fn(&mut Self, &'a [Expr], Option<Var>) -> Value<'a> = match function {
                    $(Function::$variant => |machine, arguments, page| {
                        let mut next = in_turn(arguments);
                        invoke_with!(
                            $access, machine, next, machine.page(its(page)), machine.page_mut(its(page)),
                            rt::$($path)::+, ($($parameter),*)
                        ).into()
                    },)*
                    _ => mistyped(),
                };
                caller(self, arguments, page)
            }

            /// Hands over the items of a call, if it gives a sequence.
            pub(crate) fn call_for_items(
                &mut self,
                function: Function,
                arguments: &'a [Expr],
                page: Option<Var>,
                sink: Sink<'_, 'a, Self>,
            ) -> Option<Flow> {
                let caller: fn(&mut Self, &'a [Expr], Option<Var>, Sink<'_, 'a, Self>) -> Flow = match function {
                    $(Function::$sequence => |machine, arguments, page, sink| {
                        let mut next = in_turn(arguments);
                        invoke_with!(
                            $its_access, machine, next, &machine.page(its(page)).clone(), mistyped(),
                            rt::$($its_path)::+, ($($its_parameter),*)
                        ).try_for_each(|item| sink(machine, item.into()))
                    },)*
                    _ => return None,
                };
                Some(caller(self, arguments, page, sink))
            }
        }
    };
}
scrapec_compiler::with_functions!(callers);
