//! Writes what lets a compiled pattern take its input in chunks.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::Member;
use syn::ext::IdentExt;

use super::Emitter;
use super::description::Spelled;
use crate::ir::Type;
use crate::passes::extent::{Leaf, leaves};

impl Emitter<'_> {
    /// The items of `rt::Compiled` that describe the parts of the result.
    pub(super) fn extent_items(&self) -> TokenStream {
        let extent = self.plan.extent.spelled();
        let visits = leaves(self.plan).into_iter().enumerate().map(|(part, leaf)| {
            let (part, members) = (Literal::usize_unsuffixed(part), self.members(&leaf));
            let method = if matches!(leaf.ty, Type::List(_)) { quote!(list) } else { quote!(field) };
            quote!(visitor.#method(#part, &result #(.#members)*);)
        });
        quote! {
            fn extent() -> &'static rt::stream::Extent {
                static EXTENT: ::std::sync::LazyLock<rt::stream::Extent> = ::std::sync::LazyLock::new(|| #extent);
                &EXTENT
            }

            fn visit(result: &Self::Output<'_>, visitor: &mut impl rt::stream::Visitor) {
                #(#visits)*
            }
        }
    }

    /// The typed ways in.
    pub(super) fn streams(&self) -> TokenStream {
        let name = &self.names.result;
        // A data_def's own values keep their names.
        let is_free = |method: &str| {
            let keys = Vec::from_iter(self.plan.values.iter().map(|(key, _)| key.as_str()));
            super::names::methods(&keys).iter().all(|taken| taken != method)
        };
        let (mut lists, mut methods, mut taken) = (Vec::new(), Vec::new(), std::collections::HashSet::new());
        for (index, leaf) in leaves(self.plan).into_iter().enumerate() {
            let Type::List(item) = &leaf.ty else { continue };
            let (part, members, record) =
                (Literal::usize_unsuffixed(index), self.members(&leaf), self.ty(item));
            let owned =
                if self.borrows(item) { quote!(rt::IntoOwned::into_owned(record)) } else { quote!(record) };
            lists.push(quote! {
                impl rt::stream::HasList<#part> for #name<'static> {
                    type Record<'a> = #record;

                    fn take<'a>(result: &mut Self::Output<'a>) -> ::std::vec::Vec<Self::Record<'a>> {
                        ::core::mem::take(&mut result #(.#members)*)
                    }

                    fn own_record(record: Self::Record<'_>) -> Self::Record<'static> {
                        #owned
                    }
                }
            });
            let words = members.iter().map(|member| match member {
                Member::Named(field) => field.unraw().to_string().trim_matches('_').to_owned(),
                Member::Unnamed(field) => field.index.to_string(),
            });
            let by_name = format!("records_of_{}", Vec::from_iter(words).join("_"));
            let is_default = self.plan.extent.list(None) == Ok(index) && is_free("records");
            let names = is_default.then(|| "records".to_owned()).into_iter();
            let names =
                names.chain((!leaf.fields.is_empty() && taken.insert(by_name.clone())).then_some(by_name));
            let doc = match self.plan.extent.parts[index].name() {
                list if list.is_empty() => " The items of the list, as a document's bytes arrive.".to_owned(),
                list => format!(" The items of `{list:?}`, as a document's bytes arrive."),
            };
            methods.extend(names.map(|method| format_ident!("{method}")).map(|method| {
                quote! {
                    #[doc = #doc]
                    pub fn #method() -> rt::stream::Records<Self, #part> {
                        ::core::default::Default::default()
                    }
                }
            }));
        }
        let extract_from = is_free("extract_from").then(|| {
            quote! {
                /// Matches the pattern in what `reader` gives, which is read only until the result is final.
                pub fn extract_from(
                    reader: impl ::std::io::Read,
                    context: &mut rt::Context,
                ) -> ::core::result::Result<Self, rt::Error> {
                    rt::stream::extract_from(reader, context)
                }
            }
        });
        quote! {
            impl rt::stream::Streamed for #name<'static> {
                fn own(result: Self::Output<'_>) -> Self {
                    rt::IntoOwned::into_owned(result)
                }
            }

            #(#lists)*

            impl #name<'static> {
                #extract_from
                #(#methods)*
            }
        }
    }

    /// The fields that lead from the result's type to a part.
    fn members(&self, leaf: &Leaf) -> Vec<Member> {
        let wrapper = self.names.root.is_none().then(|| Member::from(0));
        let fields = leaf.fields.iter().map(|&(record, field)| self.names.fields(record)[field].clone());
        wrapper.into_iter().chain(fields).collect()
    }
}
