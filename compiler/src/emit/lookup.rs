//! Writes one visit to the members of an object, or to the attributes of an element.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Emitter;
use crate::ir::{Axis, Lookup, Type};

impl Emitter<'_> {
    pub(super) fn lookup(&self, lookup: &Lookup) -> TokenStream {
        let values = lookup.keys.iter().map(|&(_, var)| self.pattern(var, &self.usage));
        let count = Literal::usize_unsuffixed(lookup.keys.len());
        let arms = lookup.keys.iter().enumerate().map(|(index, (key, _))| {
            let (key, index) = (Literal::byte_string(key.as_bytes()), Literal::usize_unsuffixed(index));
            quote!(#key => ::core::option::Option::Some(#index),)
        });
        let index_of =
            quote!(#[inline(always)] |key| match key { #(#arms)* _ => ::core::option::Option::None });
        let Some(page) = lookup.page.map(|page| self.var(page)) else {
            let object = self.reference(&lookup.from);
            return quote! {
                let mut found = [const { rt::json::Json::MISSING }; #count];
                rt::json::members_by_key(#object, #index_of, &mut found);
                let [#(#values),*] = found;
            };
        };
        let (from, names) =
            (self.expr(&lookup.from), Vec::from_iter(lookup.keys.iter().map(|(name, _)| name)));
        let visit = |node: &TokenStream| match lookup.axis {
            Axis::Members => {
                quote!(rt::navigate::walk::members_by_key(#node, #index_of, &mut found, &#page);)
            }
            _ => quote!(rt::dom::attributes_by_name(#node, &[#(#names),*], &mut found, &#page);),
        };
        let visit = match (self.plan.type_of(&lookup.from), visit(&quote!(node))) {
            (Type::Option(_), visit) => quote!(if let ::core::option::Option::Some(node) = #from { #visit }),
            _ => visit(&from),
        };
        let decode = (lookup.axis == Axis::Attributes)
            .then(|| quote!(.map(|value| rt::dom::found_value(value, &#page))));
        quote! {
            let mut found = [::core::option::Option::None; #count];
            #visit
            let [#(#values),*] = found #decode;
        }
    }
}
