//! Calls the runtime's functions, by the compiler's tables of them.

use std::rc::Rc;

use scrapec_compiler::ir::{Expr, Function, Literal, Var};
use scrapec_runtime::json::Json;
use scrapec_runtime::navigate::Memo;
use scrapec_runtime::value::datum::Results;
use scrapec_runtime::{Datum, Nodes, Regex, TagName, Text};

use crate::Machine;
use crate::items::{Flow, Sink};
use crate::slots::Borrowed;
use crate::value::{Value, mistyped};

/// What the tables' paths start from.
mod rt {
    pub(super) use scrapec_runtime::*;

    pub(super) use crate::dynamic;
}

/// An argument that is passed by reference. A variable is borrowed only once all arguments are worked out.
enum Lent<'a, T> {
    InPattern(&'a T),
    InVariable(Var),
    Own(T),
}

impl<'a, T: Borrowed<'a>> Lent<'a, T> {
    /// `IN_PLACE` is false for a function that runs while variables change.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<const IN_PLACE: bool>(expr: &'a Expr, machine: &mut Machine<'a, '_>) -> Self {
        match expr {
            Expr::Var(var) | Expr::Take(var) if IN_PLACE => Lent::InVariable(*var),
            Expr::Literal(literal) => {
                T::in_pattern(literal).map_or_else(|| Lent::Own(machine.get(expr)), Lent::InPattern)
            }
            other => Lent::Own(machine.get(other)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<'s>(&'s self, values: &'s [Value<'a>]) -> &'s T {
        match self {
            Lent::InPattern(value) => value,
            Lent::InVariable(var) => T::held(&values[var.0]),
            Lent::Own(value) => value,
        }
    }
}

macro_rules! literal {
    ($expr:expr, $pattern:pat => $value:expr) => {{
        let Expr::Literal($pattern) = $expr else { mistyped() };
        $value
    }};
}

/// Works out an argument that is passed by value.
#[rustfmt::skip]
macro_rules! argument {
    ($machine:ident, $expr:expr, Data) => { $machine.all::<Results<'a>, _>($expr) };
    ($machine:ident, $expr:expr, Document) => {{
        let expr = $expr;
        let text = $machine.get(expr);
        $machine.origin.document(text, $machine.plan.document_kind(expr))
    }};
    ($machine:ident, $expr:expr, Textual) => { $machine.get::<Value<'a>>($expr) };
    ($machine:ident, $expr:expr, Value) => { $machine.get::<Value<'a>>($expr).to_datum() };
    ($machine:ident, $expr:expr, Nodes) => { $machine.all::<Nodes, _>($expr) };
    ($machine:ident, $expr:expr, Texts) => { $machine.all::<Vec<Text<'a>>, _>($expr) };
    ($machine:ident, $expr:expr, Jsons) => { $machine.all::<Vec<Json<'a>>, _>($expr) };
    ($machine:ident, $expr:expr, Backtracking) => { literal!($expr, Literal::Backtracking(regex) => regex) };
    ($machine:ident, $expr:expr, Operator) => { literal!($expr, Literal::Operator(operator) => *operator) };
    ($machine:ident, $expr:expr, Role) => { literal!($expr, Literal::Role(role) => *role) };
    ($machine:ident, $expr:expr, Axis) => { literal!($expr, Literal::Axis(axis) => *axis) };
    ($machine:ident, $expr:expr, Candidates) => { literal!($expr, Literal::Candidates(wanted) => (&wanted.names, &wanted.constraints[..])) };
    ($machine:ident, $expr:expr, Prefilters) => { literal!($expr, Literal::Prefilters(prefilters) => prefilters) };
    ($machine:ident, $expr:expr, TagName) => {
        literal!($expr, Literal::TagName(name, spelling) => TagName { name: *name, spelling })
    };
    ($machine:ident, $expr:expr, $by_value:ident) => { $machine.get($expr) };
}

/// Works out the arguments in turn, calls the function, and goes on with its `$result` while they last.
///
/// `$how` is the machine, what gives each argument, whether variables are lent in place, and from where.
#[rustfmt::skip]
macro_rules! invoke {
    ($how:tt [$($ready:tt)*] (Str $($rest:ident)*) $call:tt) => { invoke!(lend Text<'a>, $how [$($ready)*] ($($rest)*) $call) };
    ($how:tt [$($ready:tt)*] (Field $($rest:ident)*) $call:tt) => { invoke!(lend Text<'a>, $how [$($ready)*] ($($rest)*) $call) };
    ($how:tt [$($ready:tt)*] (TextRef $($rest:ident)*) $call:tt) => { invoke!(lend Text<'a>, $how [$($ready)*] ($($rest)*) $call) };
    ($how:tt [$($ready:tt)*] (DatumRef $($rest:ident)*) $call:tt) => { invoke!(lend Datum<'a>, $how [$($ready)*] ($($rest)*) $call) };
    ($how:tt [$($ready:tt)*] (Json $($rest:ident)*) $call:tt) => { invoke!(lend Json<'a>, $how [$($ready)*] ($($rest)*) $call) };
    ($how:tt [$($ready:tt)*] (Regex $($rest:ident)*) $call:tt) => { invoke!(lend Regex, $how [$($ready)*] ($($rest)*) $call) };
    ($how:tt [$($ready:tt)*] (Memo $($rest:ident)*) $call:tt) => { invoke!(lend Rc<Memo>, $how [$($ready)*] ($($rest)*) $call) };
    (lend $ty:ty, ($machine:ident, $next:ident, $in_place:literal, $values:expr) [$($ready:tt)*] $rest:tt $call:tt) => {{
        let lent = Lent::<$ty>::new::<$in_place>($next(), $machine);
        invoke!(($machine, $next, $in_place, $values) [$($ready)* lent.get($values),] $rest $call)
    }};
    (($machine:ident, $next:ident, $($how:tt)*) [$($ready:tt)*] ($parameter:ident $($rest:ident)*) $call:tt) => {{
        let argument = argument!($machine, $next(), $parameter);
        invoke!(($machine, $next, $($how)*) [$($ready)* argument,] ($($rest)*) $call)
    }};
    ($how:tt [$($ready:tt)*] () ($function:expr, [$($last:expr),*], $result:ident => $then:expr)) => {{
        let $result = $function($($ready)* $($last),*);
        $then
    }};
}

/// Calls a function that gives a value, with what its access asks for, and stores that value.
#[rustfmt::skip]
macro_rules! store_call {
    (Nothing, $machine:ident, $page:ident, $($rest:tt)*) => { store_call!(true, &$machine.values, [], $machine, $($rest)*) };
    (Page, $machine:ident, $page:ident, $($rest:tt)*) => {
        store_call!(true, &$machine.values, [$machine.page(its($page))], $machine, $($rest)*)
    };
    (PageMut, $machine:ident, $page:ident, $($rest:tt)*) => {
        store_call!(false, &[], [$machine.page_mut(its($page))], $machine, $($rest)*)
    };
    (Context, $machine:ident, $page:ident, $($rest:tt)*) => {
        store_call!(true, &$machine.values, [$machine.context], $machine, $($rest)*)
    };
    (Origin, $machine:ident, $page:ident, $($rest:tt)*) => {
        store_call!(true, &$machine.values, [&$machine.origin], $machine, $($rest)*)
    };
    (Reading, $machine:ident, $page:ident, $($rest:tt)*) => {
        store_call!(true, &$machine.values, [$machine.plan.reading, $machine.context], $machine, $($rest)*)
    };
    ($in_place:literal, $values:expr, $last:tt, $machine:ident, $next:ident, $to:ident, $function:expr, $parameters:tt) => {
        invoke!(($machine, $next, $in_place, $values) [] $parameters ($function, $last, result => $machine.put($to, result)))
    };
}

/// Calls a function that gives a sequence, and hands over its items.
#[rustfmt::skip]
macro_rules! loop_over_call {
    (Nothing, $machine:ident, $page:ident, $($rest:tt)*) => { loop_over_call!([], $machine, $($rest)*) };
    (Page, $machine:ident, $page:ident, $($rest:tt)*) => {{
        let page = $machine.page(its($page)).clone();
        loop_over_call!([&page], $machine, $($rest)*)
    }};
    ($last:tt, $machine:ident, $next:ident, $to:ident, $sink:ident, $function:expr, $parameters:tt) => {
        invoke!(($machine, $next, false, &[]) [] $parameters ($function, $last, items => { items }.try_for_each(|item| {
            $machine.put($to, item);
            $sink($machine)
        })))
    };
}

/// Gives each argument in turn.
#[inline(always)]
fn in_turn<'a>(arguments: &'a [Expr]) -> impl FnMut() -> &'a Expr {
    let mut arguments = arguments.iter();
    move || arguments.next().unwrap_or_else(|| mistyped())
}

#[inline(always)]
fn its(page: Option<Var>) -> Var {
    page.unwrap_or_else(|| mistyped())
}

/// Each function has a caller of its own, which keeps the frames of a deep expression small.
macro_rules! callers {
    (
        [$($variant:ident = $($path:ident)::+ ($($parameter:ident),*) $access:ident $([$reads:ident])? -> $result:ty;)*]
        [$($sequence:ident = $($its_path:ident)::+ ($($its_parameter:ident),*) $its_access:ident $([$its_reads:ident])? -> $item:ty;)*]
    ) => {
        #[allow(unused_mut, unused_variables, reason = "some functions take no argument or no page")]
        impl<'a> Machine<'a, '_> {
            /// By function, for those that do not give a sequence.
            const CALLERS: &'a [fn(&mut Machine<'a, '_>, &'a [Expr], Option<Var>, Var)] = &[$(|machine, arguments, page, to| {
                let mut next = in_turn(arguments);
                store_call!($access, machine, page, next, to, rt::$($path)::+, ($($parameter)*))
            }),*];

            /// Stores the value of a call that does not give a sequence.
            #[inline(always)]
            pub(crate) fn call(&mut self, function: Function, arguments: &'a [Expr], page: Option<Var>, to: Var) {
                Self::CALLERS[function as usize](self, arguments, page, to);
            }

            /// Hands over the items of a call, if it gives a sequence.
            #[inline(always)]
            pub(crate) fn call_for_items(
                &mut self,
                function: Function,
                arguments: &'a [Expr],
                page: Option<Var>,
                to: Var,
                sink: Sink<'_, Self>,
            ) -> Option<Flow> {
                let caller: fn(&mut Self, &'a [Expr], Option<Var>, Var, Sink<'_, Self>) -> Flow = match function {
                    $(Function::$sequence => |machine, arguments, page, to, sink| {
                        let mut next = in_turn(arguments);
                        loop_over_call!($its_access, machine, page, next, to, sink, rt::$($its_path)::+, ($($its_parameter)*))
                    },)*
                    _ => return None,
                };
                Some(caller(self, arguments, page, to, sink))
            }
        }
    };
}
scrapec_compiler::with_functions!(callers);
