//! Writes a set of patterns: a struct with a result for each, and a matcher that runs them on one document.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use super::{Target, type_name};
use crate::ir::Plan;

/// One pattern of a set.
pub struct Member {
    /// Its field, which is also its key in JSON.
    pub name: Ident,
    /// Its documentation, as attributes.
    pub docs: TokenStream,
    /// What matches it.
    pub matcher: Matcher,
}

/// Where a member's matcher comes from.
pub enum Matcher {
    /// It is written with the set.
    Planned(Box<Plan>),
    /// It is that of the result type with this path.
    Declared(TokenStream),
}

/// The set's type and matcher. A planned member `links` of `Page` has the type `page_types::links::Links`.
pub fn items(members: &[Member], target: &Target) -> TokenStream {
    let Target { name, visibility, attributes, scrapec, .. } = target;
    let module = target.types_module();
    let module_doc = format!(" The patterns that make up `{name}`.");
    let (mut modules, mut types) = (Vec::new(), Vec::new());
    for Member { name, docs, matcher } in members {
        types.push(match matcher {
            Matcher::Declared(path) => path.clone(),
            Matcher::Planned(plan) => {
                let (ty, doc) = (type_name(&name.unraw().to_string()), format!(" The pattern `{name}`."));
                let target =
                    Target { docs: docs.clone(), scrapec: scrapec.clone(), ..Target::public(ty.clone()) };
                let items = super::items(plan, &target);
                modules.push(quote!(#[doc = #doc] pub mod #name { #items }));
                quote!(#module::#name::#ty)
            }
        });
    }
    let (structure, matcher) = (structure(members, &types, target), matcher(members, &types, target));
    let output = output(members, target);
    quote! {
        #attributes
        #[doc = #module_doc]
        #visibility mod #module { #(#modules)* }

        #attributes
        #structure

        #attributes
        #[allow(dead_code, clippy::all, clippy::pedantic, clippy::nursery)]
        const _: () = {
            use #scrapec::runtime as __rt;
            #matcher
            #output
        };
    }
}

fn structure(members: &[Member], types: &[TokenStream], target: &Target) -> TokenStream {
    let Target { name, visibility, docs, scrapec, .. } = target;
    let or =
        |docs: &TokenStream, text: &str| if docs.is_empty() { quote!(#[doc = #text]) } else { docs.clone() };
    let docs = or(docs, " What each pattern of the set extracts.");
    let field_docs = members.iter().map(|member| or(&member.docs, " What this pattern gives."));
    let fields = members.iter().map(|member| &member.name);
    quote! {
        #docs
        #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::cmp::PartialEq)]
        #[allow(dead_code)]
        #visibility struct #name<'a> {
            #(#field_docs pub #fields: ::core::result::Result<#types<'a>, #scrapec::Error>,)*
        }
    }
}

fn matcher(members: &[Member], types: &[TokenStream], Target { name, .. }: &Target) -> TokenStream {
    let fields = members.iter().map(|member| &member.name);
    let keys = members.iter().map(|member| member.name.unraw().to_string());
    quote! {
        impl<'a> #name<'a> {
            /// Matches all the patterns in text.
            pub fn extract(text: &'a str) -> Self {
                Self::extract_with(text, &mut __rt::Context::new())
            }

            /// Matches all the patterns in bytes, which are decoded as a browser would decode them.
            pub fn extract_bytes(bytes: &'a [u8]) -> Self {
                Self::extract_with(bytes, &mut __rt::Context::new())
            }

            /// Matches all the patterns with the settings of `context`, which collects the warnings.
            pub fn extract_with(input: impl ::core::convert::Into<__rt::Input<'a>>, context: &mut __rt::Context) -> Self {
                let charsets = [#(<#types<'static> as __rt::Compiled>::CHARSET),*];
                let shared = __rt::set::Shared::new(::core::convert::Into::into(input), charsets);
                #name { #(#fields: shared.extract::<#types<'static>>(context, |result| result.into_owned()),)* }
            }
        }

        impl __rt::Compiled for #name<'static> {
            type Output<'a> = #name<'a>;

            fn extract_with<'a>(
                input: __rt::Input<'a>,
                context: &mut __rt::Context,
            ) -> ::core::result::Result<#name<'a>, __rt::Error> {
                ::core::result::Result::Ok(#name::extract_with(input, context))
            }

            fn schema() -> __rt::schema::Schema {
                __rt::schema::Schema::object([#((#keys, <#types<'static> as __rt::Compiled>::schema())),*])
            }
        }
    }
}

/// The ways to pass a result on.
fn output(members: &[Member], Target { name, .. }: &Target) -> TokenStream {
    let fields = Vec::from_iter(members.iter().map(|member| &member.name));
    let (keys, label, count) =
        (fields.iter().map(|field| field.unraw().to_string()), name.to_string(), fields.len());
    quote! {
        impl #name<'_> {
            /// Copies whatever is borrowed from the input.
            pub fn into_owned(self) -> #name<'static> {
                #name { #(#fields: self.#fields.map(__rt::IntoOwned::into_owned),)* }
            }
        }

        impl __rt::serde::Serialize for #name<'_> {
            fn serialize<__S: __rt::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                let mut object = serializer.serialize_struct(#label, #count)?;
                #(__rt::serde::ser::SerializeStruct::serialize_field(&mut object, #keys, &self.#fields.as_ref().ok())?;)*
                __rt::serde::ser::SerializeStruct::end(object)
            }
        }
    }
}
