//! Writes what finds elements: one pass over the tape that makes several lists, or one step of a search.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal as Number, TokenStream};
use quote::quote;
use scrapec_runtime::set::Constraint;

use super::Emitter;
use super::literals::{constraints, known, name_set, prefilter};
use crate::ir::{Arm, Expr, Function, Literal, Scan, Search, Type, Var};

impl Emitter<'_> {
    /// The next element of the area in `rest` that a search has to test.
    pub(super) fn next_candidate(&self, search: &Search, rest: &Ident) -> TokenStream {
        let (page, spelling) = (self.var(search.page), &search.spelling);
        let constraints = constraints(&self.plan[search.element].constraints);
        let name = quote!(const { rt::TagName::new(#spelling) });
        let prefilter = match self.plan[search.element].prefilter.as_ref().map(prefilter) {
            Some(prefilter) => quote!(const { ::core::option::Option::Some(&#prefilter) }),
            None => quote!(::core::option::Option::None),
        };
        quote!(rt::navigate::search::next_candidate(#name, #constraints, #prefilter, &mut #rest, &mut #page))
    }

    pub(super) fn scan(&self, scan: &Scan) -> TokenStream {
        let (page, element) = (self.var(scan.page), self.var(scan.element));
        let lists: Vec<_> = scan.arms.iter().map(|arm| self.var(arm.list)).collect();
        let names = name_set(scan.names_wanted());
        let limits: Option<Vec<Number>> =
            scan.arms.iter().map(|arm| arm.limit.map(Number::usize_unsuffixed)).collect();
        let label = limits.is_some().then(|| quote!('scan:));
        let stop = limits.map(|limits| quote!(if #(#lists.len() == #limits)&&* { break 'scan; }));

        let guards: Vec<_> = scan.arms.iter().map(name_guard).collect();
        let name = if guards.iter().any(Option::is_some) { quote!(name) } else { quote!(_) };
        let arms = scan.arms.iter().zip(&lists).zip(&guards).map(|((arm, list), guard)| {
            let has_room = arm.limit.map(Number::usize_unsuffixed).map(|limit| quote!(#list.len() < #limit));
            // The guard has made the test of the name.
            let is_made = |test: &Expr| guard.is_some() && names_tested(test, scan.element) == arm.names;
            let tests: Vec<&Expr> = arm.test.conditions().iter().filter(|test| !is_made(test)).collect();
            let is_alone = guard.is_none() && has_room.is_none() && tests.len() == 1;
            let tests =
                tests.into_iter().map(|test| if is_alone { self.expr(test) } else { self.operand(test) });
            let conditions = guard.clone().into_iter().chain(has_room.clone()).chain(tests);
            quote!(if #(#conditions)&&* { #list.push(#element); })
        });
        let alternatives: Vec<_> =
            scan.arms.iter().map(|arm| self.plan[arm.list].constraints.as_slice()).collect();
        let constraints = constraints(&alternatives.join(&Constraint::Or));
        let search = |root: TokenStream| quote!(for (#element, #name) in rt::set::candidates(#root, #names, #constraints, &#page) { #(#arms)* #stop });
        let loops = if self.plan.type_of(&scan.roots) == Type::Node {
            search(self.expr(&scan.roots))
        } else {
            let (roots, search) = (self.items(&scan.roots), search(quote!(root)));
            quote!(for root in rt::navigate::outermost(#roots, &#page) { #search })
        };
        quote!(#(let mut #lists = rt::Nodes::new();)* #label #loops)
    }
}

/// A test of the element's name alone, if the arm wants only known ones.
fn name_guard(arm: &Arm) -> Option<TokenStream> {
    let names: BTreeSet<String> = arm.names.as_ref()?.iter().map(|name| name.to_ascii_lowercase()).collect();
    let names: Vec<TokenStream> = names.iter().map(|name| known(name)).collect::<Option<_>>()?;
    Some(quote!(::core::matches!(name, #(#names)|*)))
}

/// The names that pass `test`, if it asks nothing but the name of `element`.
fn names_tested(test: &Expr, element: Var) -> Option<Vec<String>> {
    if let Expr::Any(tests) = test {
        return Some(
            tests.iter().map(|test| names_tested(test, element)).collect::<Option<Vec<_>>>()?.concat(),
        );
    }
    let [node, Expr::Literal(Literal::TagName(_, name))] = test.arguments_of(Function::HasName)? else {
        return None;
    };
    (node.as_var() == Some(element)).then(|| vec![name.clone()])
}
