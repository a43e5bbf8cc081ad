//! Writes steps as statements.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::Lifetime;

use super::{Emitter, names};
use crate::ir::{Expr, Repeat, Search, Step, Type, Usage, Var};

/// Where control goes when a step fails.
pub(super) struct Exits {
    failed: TokenStream,
    dead_link: TokenStream,
}

impl Exits {
    pub fn both(exit: TokenStream) -> Exits {
        Exits { failed: exit.clone(), dead_link: exit }
    }
}

fn can_fail(step: &Step) -> bool {
    matches!(step, Step::Expect(..) | Step::Check(_) | Step::Search(_) | Step::Follow(..))
}

/// The variables that a step makes visible to the steps after it.
fn bound_by(step: &Step) -> Vec<Var> {
    match step {
        Step::Let(var, _) | Step::Expect(var, _) | Step::Follow(var, _) => vec![*var],
        Step::Search(search) => {
            let inner = search.tests.iter().chain(&search.inside).flat_map(bound_by);
            [search.element, search.span, search.content].into_iter().chain(inner).collect()
        }
        _ => Vec::new(),
    }
}

impl Emitter<'_> {
    pub(super) fn block(&self, steps: &[Step], exits: &Exits) -> TokenStream {
        self.block_using(steps, exits, &self.usage)
    }

    /// `usage` has the uses that the block's own bindings reach.
    fn block_using(&self, steps: &[Step], exits: &Exits, usage: &Usage) -> TokenStream {
        steps.iter().map(|step| self.step(step, exits, usage)).collect()
    }

    /// A pattern that binds `var`.
    pub(super) fn pattern(&self, var: Var, usage: &Usage) -> TokenStream {
        let (name, uses) = (names::variable(self.plan, var), usage.get(var));
        match (uses.all, uses.changes) {
            (0, _) => quote!(_),
            (_, 0) => quote!(#name),
            _ => quote!(mut #name),
        }
    }

    fn step(&self, step: &Step, exits: &Exits, usage: &Usage) -> TokenStream {
        let warning = self.warning_exits(step, exits);
        let exits = warning.as_ref().unwrap_or(exits);
        let Exits { failed, dead_link } = exits;
        match step {
            Step::Let(var, Expr::Empty(ty))
                if self.plan[*var].is_mostly_single && *ty == Type::Datum.list() =>
            {
                let var = self.pattern(*var, usage);
                quote!(let #var = rt::value::datum::Results::default();)
            }
            Step::Let(var, value) => {
                let (var, value) = (self.pattern(*var, usage), self.expr(value));
                quote!(let #var = #value;)
            }
            Step::Try(var, value) => {
                let (var, value) = (self.pattern(*var, usage), self.expr(value));
                quote!(let #var = #value?;)
            }
            Step::Advance(area, next) => {
                let (rest, next) = (format_ident!("rest_{}", area.0), self.expr(next));
                quote!(#rest = #next;)
            }
            Step::Run(effect) => {
                let can_fail = matches!(self.plan.type_of(effect), Type::Result(_)).then(|| quote!(?));
                let effect = self.expr(effect);
                quote!(#effect #can_fail;)
            }
            Step::Set(var, value) => {
                let (var, value) = (self.var(*var), self.expr(value));
                quote!(#var = #value;)
            }
            Step::If(condition, steps) => {
                let (condition, steps) = (self.expr(condition), self.block(steps, exits));
                quote!(if #condition { #steps })
            }
            Step::Each { item, over, body, until } => {
                let (item, body, until) =
                    (self.pattern(*item, usage), self.block(body, exits), until.map(|flag| self.var(flag)));
                if matches!(self.plan.type_of(over), Type::Option(_)) {
                    let option = self.expr(over);
                    return quote!(if let ::core::option::Option::Some(#item) = #option { #body });
                }
                let (items, until) = (self.items_to_loop_over(over), until.into_iter());
                quote!(for #item in #items { #body #(if #until { break; })* })
            }
            Step::Scan(scan) => self.scan(scan),
            Step::Lookup(lookup) => self.lookup(lookup),
            Step::Expect(var, value) => self.unwrap_or(*var, self.expr(value), failed, usage),
            Step::Check(condition) => {
                let condition = self.operand(condition);
                quote!(if !#condition { #failed; })
            }
            Step::Follow(page, link) => {
                let link = self.borrowed(link);
                self.unwrap_or(*page, quote!(rt::Page::follow(#link, READING, context)?), dead_link, usage)
            }
            Step::KeepFirst(var, value) => {
                let (var, value) = (self.var(*var), self.expr(value));
                quote!(if #var.is_none() { #var = ::core::option::Option::Some(#value); })
            }
            Step::Push(list, value) => {
                let (list, value) = (self.var(*list), self.expr(value));
                quote!(#list.push(#value);)
            }
            Step::Merge { rows, path, value } => self.merge(*rows, path, value),
            Step::Iteration { rows, depth, steps } => {
                let rows: Vec<_> = rows.iter().map(|&rows| self.var(rows)).collect();
                let outer: Vec<_> = rows.iter().map(|rows| format_ident!("outer_{rows}")).collect();
                let (depth, steps) = (Literal::usize_unsuffixed(*depth), self.block(steps, exits));
                quote! {
                    #(let #outer = #rows.start_iteration();)*
                    #steps
                    #(#rows.end_iteration(#outer, #depth);)*
                }
            }
            Step::Search(search) => self.search(search, &bound_by(step), exits, usage),
            Step::Repeat(repeat) => self.repeat(repeat),
        }
    }

    /// Exits that first warn of the followed pages that do not match if `step` fails, if there are any.
    fn warning_exits(&self, step: &Step, exits: &Exits) -> Option<Exits> {
        let pages = Some(&self.plan[step.finds()?].required_by).filter(|pages| !pages.is_empty())?;
        let pages = pages.iter().map(|&page| self.var(page));
        let warn = quote!(#(context.warn(rt::Warning::mismatch(&#pages));)*);
        let Exits { failed, dead_link } = exits;
        Some(Exits { failed: quote!(#warn #failed), dead_link: quote!(#warn #dead_link) })
    }

    fn unwrap_or(&self, var: Var, option: TokenStream, exit: &TokenStream, usage: &Usage) -> TokenStream {
        if usage.get(var).all == 0 {
            return quote!(if #option.is_none() { #exit; });
        }
        let var = self.pattern(var, usage);
        quote!(let ::core::option::Option::Some(#var) = #option else { #exit };)
    }

    fn search(&self, search: &Search, bound: &[Var], exits: &Exits, usage: &Usage) -> TokenStream {
        let (page, element) = (self.var(search.page), self.var(search.element));
        let (rest, within, failed) =
            (format_ident!("rest_{}", search.element.0), self.expr(&search.within), &exits.failed);
        let next = self.next_candidate(search, &rest);

        // What later steps use is handed out of the loop, which counts as one use inside it.
        let mut inner = Usage::of_steps(search.tests.iter().chain(&search.inside));
        let later = usage.outside(&inner, bound);
        later.vars().for_each(|var| inner.add(var, false));
        let is_entered = !search.inside.is_empty()
            || [search.span, search.content].iter().any(|&var| inner.get(var).all > 0);
        let loops = search.tests.iter().chain(&search.inside).any(can_fail);
        let usage = if loops { &inner } else { usage };

        let (span, content) = (self.pattern(search.span, usage), self.pattern(search.content, usage));
        let enter = match is_entered {
            true => {
                quote!(let (#span, #content) = rt::navigate::search::enter(#element, &mut #rest, &mut #page);)
            }
            false => quote!(rt::navigate::search::pass(#element, &mut #page);),
        };
        let next_candidate = Exits::both(quote!(continue));
        let [tests, inside] =
            [&search.tests, &search.inside].map(|steps| self.block_using(steps, &next_candidate, usage));
        let next_or =
            |exit: &TokenStream| quote!(let ::core::option::Option::Some(#element) = #next else { #exit };);
        if !loops {
            let next = next_or(failed);
            return quote!(let mut #rest = #within; #next #tests #enter #inside);
        }
        let next = next_or(&quote!(break ::core::option::Option::None));
        let (values, patterns) =
            (later.vars().map(|var| self.var(var)), later.vars().map(|var| self.pattern(var, &later)));
        let (values, patterns) = (quote!((#(#values,)*)), quote!((#(#patterns,)*)));
        quote! {
            let mut #rest = #within;
            let found = loop {
                #next #tests #enter #inside
                break ::core::option::Option::Some(#values);
            };
            let ::core::option::Option::Some(#patterns) = found else { #failed };
        }
    }

    fn repeat(&self, repeat: &Repeat) -> TokenStream {
        let (area, over) = (self.pattern(repeat.area, &self.usage), self.expr(&repeat.over));
        if !repeat.advances() {
            let label = Lifetime::new(&format!("'once_{}", repeat.area.0), Span::call_site());
            let body = self.block(&repeat.body, &Exits::both(quote!(break #label)));
            let label = repeat.body.iter().any(can_fail).then(|| quote!(#label:));
            return quote!(#label { let #area = #over; #body });
        }
        let rest = format_ident!("rest_{}", repeat.area.0);
        let body = self.block(&repeat.body, &Exits { failed: quote!(break), dead_link: quote!(continue) });
        let unfilled = repeat.done_when_filled.iter().map(|&var| self.var(var));
        let head = if repeat.done_when_filled.is_empty() {
            quote!(loop)
        } else {
            quote!(while #(#unfilled.is_none())||*)
        };
        quote! {
            let mut #rest = #over;
            #head {
                let #area = #rest;
                #body
            }
        }
    }

    fn merge(&self, rows: Var, path: &[usize], value: &Expr) -> TokenStream {
        let (mut place, mut ty) = (self.expr(&Expr::Take(rows)), &self.plan[rows].ty);
        for &index in path {
            let Type::Rows { record, .. } = ty else { break };
            let (draft, field) = (self.names.record(*record), &self.names.fields(*record)[index]);
            ty = &self.plan[*record].fields[index].ty;
            let is_taken = if matches!(ty, Type::Option(_)) {
                quote!(|row| row.#field.is_some())
            } else {
                quote!(|_| false)
            };
            place = quote!(#place.row(#is_taken, #draft::empty).#field);
        }
        let value = self.expr(value);
        match ty {
            Type::Option(_) => quote!(#place = ::core::option::Option::Some(#value);),
            _ => quote!(#place.push(#value);),
        }
    }
}
