//! Writes what streams, crawls and outputs need to know of a derived struct.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use scrapec_runtime::schema::Schema;
use scrapec_runtime::stream::{Cutting, Extent, Part, Reach};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::{Conversion, Count, Field, Serialized, Struct};
use crate::emit::description::Spelled;

impl Field {
    fn key(&self) -> String {
        match &self.serialized {
            Serialized::Member { key, .. } => key.clone(),
            _ => self.name.unraw().to_string(),
        }
    }

    /// Whether it is serialized as its type is.
    fn is_plain_member(&self) -> bool {
        matches!(self.serialized, Serialized::Member { has_own_type: true, .. })
    }
}

/// The plan's extent, with a part for each field, before the types of the fields have had their say.
pub(super) fn extent(Struct { fields, plans, .. }: &Struct) -> Extent {
    let mut extent = plans.document.plan.extent.clone();
    let part = |(field, part): (&Field, Part)| Part {
        path: vec![field.key()],
        is_list: field.count == Count::List,
        is_required: field.count == Count::Required,
        ..part
    };
    extent.parts = fields.iter().zip(extent.parts).map(part).collect();
    // The plan has a list for all handed items, and a window holds only the new items of a list.
    let takes_some =
        |(field, handed): (&Field, &Vec<_>)| handed.len() > usize::from(field.count == Count::List);
    if fields.iter().zip(&plans.document.handed).any(takes_some) {
        extent.cutting = Cutting::Never;
        extent.parts.iter_mut().for_each(|part| part.reach = None);
    }
    let singles = fields.iter().filter(|field| field.count != Count::List);
    extent.page_warnings.extend(singles.map(|field| field.name.unraw().to_string()));
    extent
}

fn schema(Struct { fields, plans, .. }: &Struct) -> Schema {
    let planned = crate::schema::of(&plans.document.plan);
    let mut members = Vec::new();
    for (field, (_, planned)) in fields.iter().zip(planned.members()) {
        // These are not serialized as the value that they are made from.
        let item = field.item.to_string();
        let is_remade = ["DateTime", "Span", "Duration"].iter().any(|name| item.ends_with(name));
        let schema = match (&field.serialized, &field.conversion) {
            (Serialized::Unknown, _) => return Schema::Any,
            (Serialized::Skipped, _) => continue,
            (_, Conversion::Known) if field.is_plain_member() && !is_remade => planned.clone(),
            _ if field.is_plain_member() && field.count == Count::List => Schema::Any.list(),
            _ => Schema::Any,
        };
        members.push((field.key(), schema));
    }
    Schema::Object(members)
}

/// The body of `Scrape::describe`.
pub(super) fn own(structure: &Struct) -> TokenStream {
    let (schema, extent) = (crate::emit::schema::expression(&schema(structure)), extent(structure).spelled());
    let is_inside = |reach: &Reach| reach.survives_cuts && reach.has_small_records && reach.choices == 0;
    let inside = structure.plans.sample.extent.parts[0].reach.clone().filter(is_inside).spelled();
    let handed = structure
        .fields
        .iter()
        .enumerate()
        .filter(|(_, field)| matches!(field.conversion, Conversion::Handed));
    let inner = handed.map(|(index, field @ Field { item, .. })| {
        let inner = quote_spanned!(item.span()=> <#item as rt::derived::FromItems<'a, _>>::describe(levels));
        let (index, is_plain) = (Literal::usize_unsuffixed(index), field.is_plain_member());
        quote!(.with_field(#index, #is_plain, #inner))
    });
    quote! {
        use rt::schema::Schema;
        rt::derived::Description { schema: #schema, extent: #extent, inside: #inside } #(#inner)*
    }
}

/// The traits of a pattern, which hold only if the struct can be serialized.
pub(super) fn compiled(structure: &Struct) -> TokenStream {
    let ([borrowed, owned], fingerprint) = (structure.types(), structure.fingerprint);
    let members =
        Vec::from_iter(structure.fields.iter().enumerate().filter(|(_, field)| field.is_plain_member()));
    let items = members.iter().map(|(_, field)| &field.item);
    let visits = members.iter().map(|(part, Field { name, count, .. })| {
        let method = if *count == Count::List { quote!(list) } else { quote!(field) };
        quote!(visitor.#method(#part, &result.#name);)
    });
    // A bound with no parameter in it would be an error where it does not hold.
    let bounds =
        quote!(where for<'a> #borrowed: rt::serde::Serialize #(, for<'a> #items: rt::serde::Serialize)*);
    quote! {
        impl rt::Compiled for #owned #bounds {
            type Output<'a> = #borrowed;

            const FINGERPRINT: u64 = #fingerprint;

            fn extract_with<'a>(
                input: rt::Input<'a>,
                context: &mut rt::Context,
            ) -> ::core::result::Result<Self::Output<'a>, rt::Error> {
                rt::derived::extract(input, context)
            }

            fn schema() -> rt::schema::Schema {
                ::core::clone::Clone::clone(&DESCRIPTION.schema)
            }

            fn extent() -> &'static rt::stream::Extent {
                &DESCRIPTION.extent
            }

            fn visit(result: &Self::Output<'_>, visitor: &mut impl rt::stream::Visitor) {
                #(#visits)*
            }
        }

        impl rt::set::Member for #owned #bounds {
            const WEIGHT: usize = <Self as rt::derived::Scrape<'static>>::WEIGHT;

            fn matcher<'a>(
                document: rt::Document<'a>,
                context: &mut rt::Context,
            ) -> ::core::result::Result<Self::Output<'a>, rt::Error> {
                rt::derived::Scrape::of_document(document, &mut ::core::default::Default::default(), context)
            }
        }
    }
}
