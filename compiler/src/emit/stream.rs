//! Writes what lets a compiled pattern take its input in chunks.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use scrapec_runtime::stream::Extent;
use syn::Member;
use syn::ext::IdentExt;

use super::Emitter;
use super::description::Spelled;
use crate::ir::Type;
use crate::passes::extent::{Leaf, leaves};

/// A result type, as its streams see it.
pub(super) struct Streams<'e> {
    /// The type with the lifetime `'a`, and with none.
    pub borrowed: TokenStream,
    pub owned: TokenStream,
    pub extent: &'e Extent,
    /// The bodies of the methods of `rt::stream::Streamed`.
    pub parts: TokenStream,
    pub run: TokenStream,
    pub own: TokenStream,
    pub lists: Vec<List>,
}

pub(super) struct List {
    pub part: usize,
    /// The fields that lead to it.
    pub members: Vec<Member>,
    pub record: TokenStream,
    /// The body of `own_record`.
    pub own_record: TokenStream,
    /// The `Tag` of `rt::stream::HasList`, if it needs one.
    pub tag: Option<TokenStream>,
}

impl Streams<'_> {
    /// The typed ways in. `is_free` says whether a method's name can be used.
    pub fn items(&self, is_free: impl Fn(&str) -> bool) -> TokenStream {
        let Streams { borrowed, owned, extent, parts, run, own, .. } = self;
        let (mut lists, mut methods, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
        for List { part: index, members, record, own_record, tag } in &self.lists {
            let (part, tag) = (Literal::usize_unsuffixed(*index), tag.as_ref().map(|tag| quote!(, #tag)));
            lists.push(quote! {
                impl rt::stream::HasList<#part #tag> for #owned {
                    type Record<'a> = #record;

                    fn take<'a>(result: &mut Self::Borrowed<'a>) -> ::std::vec::Vec<Self::Record<'a>> {
                        ::core::mem::take(&mut result #(.#members)*)
                    }

                    fn own_record<'a>(record: Self::Record<'a>) -> Self::Record<'static> {
                        #own_record
                    }
                }
            });
            let words = members.iter().map(|member| match member {
                Member::Named(field) => field.unraw().to_string().trim_matches('_').to_owned(),
                Member::Unnamed(field) => field.index.to_string(),
            });
            let (by_name, list) =
                (format!("records_of_{}", Vec::from_iter(words).join("_")), &extent.parts[*index]);
            let is_default = extent.list(None) == Ok(*index) && is_free("records");
            let names = is_default.then(|| "records".to_owned()).into_iter();
            let names =
                names.chain((!list.path.is_empty() && taken.insert(by_name.clone())).then_some(by_name));
            let doc = match list.name() {
                list if list.is_empty() => " The items of the list, as a document's bytes arrive.".to_owned(),
                list => format!(" The items of `{list:?}`, as a document's bytes arrive."),
            };
            methods.extend(names.map(|method| format_ident!("{method}")).map(|method| {
                quote! {
                    #[doc = #doc]
                    pub fn #method() -> rt::stream::Records<Self, #part #tag> {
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
            impl rt::stream::Streamed for #owned {
                type Borrowed<'a> = #borrowed;

                fn parts() -> &'static rt::stream::Extent {
                    #parts
                }

                fn run<'a>(
                    input: rt::Input<'a>,
                    context: &mut rt::Context,
                ) -> ::core::result::Result<Self::Borrowed<'a>, rt::Error> {
                    #run
                }

                fn own(result: Self::Borrowed<'_>) -> Self {
                    #own
                }
            }

            #(#lists)*

            impl #owned {
                #extract_from
                #(#methods)*
            }
        }
    }
}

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

    pub(super) fn streams(&self) -> TokenStream {
        let name = &self.names.result;
        let list = |(part, leaf): (usize, Leaf)| {
            let Type::List(item) = &leaf.ty else { return None };
            let own_record = self.owned(quote!(record), item);
            Some(List { part, members: self.members(&leaf), record: self.ty(item), own_record, tag: None })
        };
        let streams = Streams {
            borrowed: quote!(#name<'a>),
            owned: quote!(#name<'static>),
            extent: &self.plan.extent,
            parts: quote!(<Self as rt::Compiled>::extent()),
            run: quote!(<Self as rt::Compiled>::extract_with(input, context)),
            own: quote!(rt::IntoOwned::into_owned(result)),
            lists: leaves(self.plan).into_iter().enumerate().filter_map(list).collect(),
        };
        // A data_def's own values keep their names.
        let keys = Vec::from_iter(self.plan.values.iter().map(|(key, _)| key.as_str()));
        streams.items(|method| super::names::methods(&keys).iter().all(|taken| taken != method))
    }

    /// The fields that lead from the result's type to a part.
    fn members(&self, leaf: &Leaf) -> Vec<Member> {
        let wrapper = self.names.root.is_none().then(|| Member::from(0));
        let fields = leaf.fields.iter().map(|&(record, field)| self.names.fields(record)[field].clone());
        wrapper.into_iter().chain(fields).collect()
    }
}
