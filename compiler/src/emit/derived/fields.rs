//! Writes the expression that fills a derived struct from the values of a plan's record.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::{Conversion, Count, Field, Struct};
use crate::emit::Emitter;
use crate::frontend::graphquery::derived::{Handed, LoweredStruct};
use crate::ir::{Expr, Type};

/// The struct that a plan's record stands for.
#[derive(Clone, Copy)]
pub(in crate::emit) struct Filling<'p> {
    pub structure: &'p Struct,
    pub lowered: &'p LoweredStruct,
}

fn value(index: usize) -> Ident {
    format_ident!("selected_{index}")
}

impl Filling<'_> {
    /// A block that gives the struct. If a required field has no value, it leaves the item or the document.
    pub fn record(self, values: &[Expr], emitter: &Emitter<'_>) -> TokenStream {
        let fields = &self.structure.fields;
        let (locals, exprs) = ((0..values.len()).map(value), values.iter().map(|value| emitter.expr(value)));
        // What is required comes first, so that nothing else is converted, or warns, for a struct that is left out.
        let mut order = Vec::from_iter(0..fields.len());
        order.sort_by_key(|&index| fields[index].count != Count::Required);
        let statements = order.into_iter().map(|index| self.field(index, values, emitter));
        let (names, filled) = (fields.iter().map(|field| &field.name), (0..fields.len()).map(value));
        quote!({
            #(let #locals = #exprs;)*
            #(#statements)*
            Self { #(#names: #filled),* }
        })
    }

    /// Gives the local at `index` the field's Rust type.
    fn field(self, index: usize, values: &[Expr], emitter: &Emitter<'_>) -> TokenStream {
        let Field { name, count, item, conversion, .. } = &self.structure.fields[index];
        let is_nested = self.lowered.given.is_some();
        let label = match is_nested {
            true => format!("{}.{}", self.structure.name.unraw(), name.unraw()),
            false => name.unraw().to_string(),
        };
        let wanted = format!("`{}`", item.to_string().replace(' ', ""));
        let (local, is_list, ty) =
            (value(index), *count == Count::List, emitter.plan.type_of(&values[index]));
        let convert = match conversion {
            Conversion::Known => {
                let read = emitter.ty(&ty.clone().item());
                Some(quote_spanned!(item.span()=> <#item as rt::derived::FromValue<#read>>::from_value))
            }
            Conversion::Parsed => Some(quote_spanned!(item.span()=> rt::derived::parsed::<#item>)),
            Conversion::With(function) => {
                let argument = match ty.clone().item() {
                    Type::Text => quote!(&*value),
                    Type::Datum => quote!(&value),
                    _ => quote!(value),
                };
                let value = quote_spanned!(function.span()=> rt::derived::call::<#item, _, _, _>(#argument, #function));
                Some(quote!(|value, _| #value.ok_or(value)))
            }
            Conversion::Handed => None,
        };
        let found = match (convert, ty) {
            (Some(convert), Type::List(_)) => quote!(reader.all(#local, field, context, #convert)),
            (Some(convert), Type::Option(_)) => quote!(reader.one(#local, field, context, #convert)),
            (Some(convert), _) => {
                quote!(reader.one(::core::option::Option::Some(#local), field, context, #convert))
            }
            (None, _) => {
                let alternatives =
                    self.lowered.handed[index].iter().map(|one| read(item, one, values, emitter));
                let found = alternatives.rev().reduce(|later, first| {
                    quote!(rt::derived::or_else(reader, context, |reader, context| #first, |reader, context| #later))
                });
                if is_list { quote!(#found?) } else { quote!(#found?.pop()) }
            }
        };
        let line = Literal::usize_unsuffixed(name.span().start().line);
        let leave = match is_nested {
            true => quote!(continue),
            false => quote!(return ::core::result::Result::Err(rt::Error::no_match_at(#line))),
        };
        let binding = match count {
            Count::Required => {
                quote!(let ::core::option::Option::Some(#local) = #found else { field.miss(context); #leave };)
            }
            _ => quote!(let #local = #found;),
        };
        quote! {
            let field = rt::derived::Field { name: #label, wanted: #wanted, is_list: #is_list };
            #binding
        }
    }
}

/// Has the type `item` read what is `handed` to it.
fn read(item: &TokenStream, handed: &Handed, values: &[Expr], emitter: &Emitter<'_>) -> TokenStream {
    let method = match emitter.plan.type_of(&values[handed.items]).item() {
        Type::Node => quote!(from_nodes),
        Type::Json => quote!(from_json),
        _ => quote!(from_texts),
    };
    let (items, base, page) =
        (value(handed.items), value(handed.base), handed.page.map(|page| emitter.var(page)).into_iter());
    let reader = quote_spanned!(item.span()=> <#item as rt::derived::FromItems<'a, _>>);
    quote!(#reader::#method(#items, #(&#page,)* rt::derived::Given { base: #base, origin: &origin, field }, reader, context))
}
