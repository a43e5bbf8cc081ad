//! Writes what finds elements: one pass over the tape that makes several lists, or one step of a search.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use scrapec_runtime::Name;
use scrapec_runtime::set::Constraint;

use super::Emitter;
use crate::ir::{Arm, Scan, Search};

/// The constant for a name, if it is a known one.
fn known(spelling: &str) -> Option<TokenStream> {
    let name = Name::of(spelling.as_bytes());
    let constant =
        name.is_known().then(|| format_ident!("{}", name.spelling().to_uppercase().replace('-', "_")))?;
    Some(quote!(rt::Name::#constant))
}

fn constraints(constraints: &[Constraint]) -> TokenStream {
    let text = |text: &str| quote!(rt::Text::Borrowed(#text));
    let constraints = constraints.iter().map(|constraint| {
        let (variant, fields) = match constraint {
            Constraint::Named(name) => {
                let number = Literal::u16_unsuffixed(name.number());
                (
                    quote!(Named),
                    vec![known(name.spelling()).unwrap_or_else(|| quote!(rt::Name::numbered(#number)))],
                )
            }
            Constraint::Attribute(name) => (quote!(Attribute), vec![text(name)]),
            Constraint::Word(name, word) => (quote!(Word), vec![text(name), text(word)]),
            Constraint::Part(name, part) => (quote!(Part), vec![text(name), text(part)]),
            Constraint::Inside => return quote!(rt::set::Constraint::Inside),
            Constraint::Anywhere => return quote!(rt::set::Constraint::Anywhere),
            Constraint::Or => return quote!(rt::set::Constraint::Or),
        };
        quote!(rt::set::Constraint::#variant(#(#fields),*))
    });
    quote!(const { &[#(#constraints),*] })
}

impl Emitter<'_> {
    /// The next element of the area in `rest` that a search has to test.
    pub(super) fn next_candidate(&self, search: &Search, rest: &Ident) -> TokenStream {
        let (page, spelling) = (self.var(search.page), &search.spelling);
        let constraints = constraints(&self.plan[search.element].constraints);
        let name = quote!(const { rt::navigate::search::TagName::new(#spelling) });
        let prefilters = super::literals::prefilters(&self.plan[search.element].prefilters);
        quote!(rt::navigate::search::next_candidate(#name, #constraints, #prefilters, &mut #rest, &mut #page))
    }

    pub(super) fn scan(&self, scan: &Scan) -> TokenStream {
        let (page, element, roots) = (self.var(scan.page), self.var(scan.element), self.items(&scan.roots));
        let lists: Vec<_> = scan.arms.iter().map(|arm| self.var(arm.list)).collect();
        let names = scan.names_wanted().map_or(quote!(rt::NameSet::ALL), |names| {
            let names =
                names.map(|name| known(name).unwrap_or_else(|| quote!(rt::Name::of(#name.as_bytes()))));
            quote!(rt::NameSet::of(&[#(#names),*]))
        });
        let limits: Option<Vec<Literal>> =
            scan.arms.iter().map(|arm| arm.limit.map(Literal::usize_unsuffixed)).collect();
        let label = limits.is_some().then(|| quote!('scan:));
        let stop = limits.map(|limits| quote!(if #(#lists.len() == #limits)&&* { break 'scan; }));

        let guards: Vec<_> = scan.arms.iter().map(name_guard).collect();
        let name = if guards.iter().any(Option::is_some) { quote!(name) } else { quote!(_) };
        let arms = scan.arms.iter().zip(&lists).zip(&guards).map(|((arm, list), guard)| {
            let has_room = arm.limit.map(Literal::usize_unsuffixed).map(|limit| quote!(#list.len() < #limit));
            let test = if guard.is_none() && has_room.is_none() {
                self.expr(&arm.test)
            } else {
                self.operand(&arm.test)
            };
            let conditions = guard.iter().chain(&has_room).chain([&test]);
            quote!(if #(#conditions)&&* { #list.push(#element); })
        });
        let alternatives: Vec<_> =
            scan.arms.iter().map(|arm| self.plan[arm.list].constraints.as_slice()).collect();
        let constraints = constraints(&alternatives.join(&Constraint::Or));
        quote! {
            #(let mut #lists = rt::Nodes::new();)*
            #label for root in rt::navigate::outermost(#roots, &#page) {
                for (#element, #name) in rt::set::candidates(root, &const { #names }, #constraints, &#page) {
                    #(#arms)*
                    #stop
                }
            }
        }
    }
}

/// A test of the element's name alone, if the arm wants only known ones.
fn name_guard(arm: &Arm) -> Option<TokenStream> {
    let names: BTreeSet<String> = arm.names.as_ref()?.iter().map(|name| name.to_ascii_lowercase()).collect();
    let names: Vec<TokenStream> = names.iter().map(|name| known(name)).collect::<Option<_>>()?;
    Some(quote!(::core::matches!(name, #(#names)|*)))
}
