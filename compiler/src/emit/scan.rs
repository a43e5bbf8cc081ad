//! Writes one pass over the tape that makes several lists.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use scrapec_runtime::Name;

use super::Emitter;
use crate::ir::{Arm, Scan, Search};

/// The constant for a name, if it is a known one.
fn known(spelling: &str) -> Option<TokenStream> {
    let name = Name::of(spelling.as_bytes());
    let constant =
        name.is_known().then(|| format_ident!("{}", name.spelling().to_uppercase().replace('-', "_")))?;
    Some(quote!(rt::Name::#constant))
}

impl Emitter<'_> {
    /// The next element of the area in `rest` that a search has to test.
    pub(super) fn next_candidate(&self, search: &Search, rest: &Ident) -> TokenStream {
        let (page, spelling) = (self.var(search.page), &search.spelling);
        quote!(rt::search::next_element(const { rt::search::TagName::new(#spelling) }, &mut #rest, &mut #page))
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
        quote! {
            #(let mut #lists = rt::Nodes::new();)*
            #label for root in rt::select::outermost(#roots, &#page) {
                for (#element, #name) in rt::select::elements_named(root, &const { #names }, &#page) {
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
