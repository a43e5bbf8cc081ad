//! Writes the functions that give a compiled pattern's schema.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use scrapec_runtime::schema::Schema;

use crate::ir::Plan;
use crate::schema;

/// The items of `rt::Compiled` that describe the result and the single values.
pub fn items(plan: &Plan) -> TokenStream {
    let result = expression(&schema::of(plan));
    let values = (!plan.values.is_empty()).then(|| {
        let arms = plan.values.iter().map(|(name, plan)| {
            let value = expression(&schema::of(plan));
            quote!(#name => #value,)
        });
        quote! {
            fn value_schema(name: &str) -> rt::schema::Schema {
                use rt::schema::Schema;
                match name { #(#arms)* _ => Schema::Any }
            }
        }
    });
    quote! {
        fn schema() -> rt::schema::Schema {
            use rt::schema::Schema;
            #result
        }

        #values
    }
}

/// Builds the schema, where `Schema` is in scope.
pub(super) fn expression(schema: &Schema) -> TokenStream {
    let boxed = |variant: TokenStream, item: &Schema| {
        let item = expression(item);
        quote!(Schema::#variant(::std::boxed::Box::new(#item)))
    };
    match schema {
        Schema::List(item) => boxed(quote!(List), item),
        Schema::OneOrMany(item) => boxed(quote!(OneOrMany), item),
        Schema::Converted(item) => boxed(quote!(Converted), item),
        Schema::Tuple(items) => {
            let items = items.iter().map(expression);
            quote!(Schema::Tuple(::std::vec![#(#items),*]))
        }
        Schema::Object(members) => {
            let names = members.iter().map(|(name, _)| name);
            let schemas = members.iter().map(|(_, schema)| expression(schema));
            quote!(Schema::object([#((#names, #schemas)),*]))
        }
        single => {
            let variant = format_ident!("{}", format!("{single:?}"));
            quote!(Schema::#variant)
        }
    }
}
