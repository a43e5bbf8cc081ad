//! Writes what `#[derive(Scrape)]` adds to the user's struct. The plans' one record type is that struct.

mod description;
mod fields;

pub(super) use fields::Filling;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::Member;

use super::Emitter;
use super::stream::{List, Streams};
use super::types::entry_points;
use crate::frontend::graphquery::derived::{Given, LoweredStruct};
use crate::ir::Plan;

pub(crate) struct Struct {
    pub name: Ident,
    pub has_lifetime: bool,
    /// The path of the `scrapec` crate.
    pub scrapec: TokenStream,
    pub fields: Vec<Field>,
    pub plans: Plans,
    pub fingerprint: u64,
}

/// A plan for each thing that the struct can be read from.
pub(crate) struct Plans {
    pub document: LoweredStruct,
    pub nodes: LoweredStruct,
    pub json: LoweredStruct,
    pub texts: LoweredStruct,
    pub sample: Plan,
}

pub(crate) struct Field {
    pub name: Ident,
    pub count: Count,
    /// The type of each value, in which the struct's lifetime is called `'a`.
    pub item: TokenStream,
    /// The same with `'static`.
    pub owned_item: TokenStream,
    pub conversion: Conversion,
    pub serialized: Serialized,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Count {
    Required,
    Optional,
    List,
}

/// How a field gets its Rust type.
pub(crate) enum Conversion {
    /// The runtime knows how to make it from the typed field's value.
    Known,
    /// By `FromStr`, from the typed field's text.
    Parsed,
    /// By this function.
    With(TokenStream),
    /// The type reads the items itself.
    Handed,
}

/// What `Serialize` makes of a field.
pub(crate) enum Serialized {
    Member {
        key: String,
        has_own_type: bool,
    },
    Skipped,
    /// Nothing is known of the struct's shape.
    Unknown,
}

impl Field {
    /// `value` without its borrows.
    fn owned(&self, value: TokenStream) -> TokenStream {
        let borrows = self.item.to_string() != self.owned_item.to_string();
        if borrows { quote!(rt::IntoOwned::into_owned(#value)) } else { value }
    }
}

impl Struct {
    /// The struct's type with the input's lifetime, and with none.
    fn types(&self) -> [TokenStream; 2] {
        let name = &self.name;
        [quote!('a), quote!('static)]
            .map(|lifetime| if self.has_lifetime { quote!(#name<#lifetime>) } else { quote!(#name) })
    }

    fn emitter<'p>(&'p self, lowered: &'p LoweredStruct) -> Emitter<'p> {
        Emitter {
            filling: Some(Filling { structure: self, lowered }),
            ..Emitter::new(&lowered.plan, &self.name)
        }
    }
}

pub(crate) fn items(structure: &Struct) -> TokenStream {
    let Struct { name, scrapec, fields, plans, .. } = structure;
    let ([borrowed, owned], reading) = (structure.types(), structure.emitter(&plans.document).reading());
    let (scrape, compiled) = (scrape(structure), description::compiled(structure));
    let entry_points = entry_points(quote!(rt::derived::extract(input.into(), context)));
    let names = fields.iter().map(|field| &field.name);
    let values = fields.iter().map(|field @ Field { name, .. }| field.owned(quote!(self.#name)));
    let into_owned = structure.has_lifetime.then(|| {
        super::types::into_owned(quote!(#name<'_>), owned.clone(), quote!(#name { #(#names: #values),* }))
    });
    let lists = fields.iter().enumerate().filter(|(_, field)| field.count == Count::List);
    let streams = Streams {
        extent: &description::extent(structure),
        own: if structure.has_lifetime { quote!(rt::IntoOwned::into_owned(result)) } else { quote!(result) },
        parts: quote!(&DESCRIPTION.extent),
        run: quote!(rt::derived::extract(input, context)),
        lists: Vec::from_iter(lists.map(|(part, field)| List {
            part,
            members: vec![Member::from(field.name.clone())],
            record: field.item.clone(),
            own_record: field.owned(quote!(record)),
            tag: Some(field.owned_item.clone()),
        })),
        borrowed: borrowed.clone(),
        owned: owned.clone(),
    };
    let streams = streams.items(|_| true);
    let items = quote! {
        #[allow(
            dead_code, private_bounds, private_interfaces, unused_assignments, unused_variables,
            clippy::all, clippy::pedantic, clippy::nursery
        )]
        const _: () = {
            use #scrapec::runtime as rt;

            const READING: rt::Reading = #reading;

            static DESCRIPTION: ::std::sync::LazyLock<rt::derived::Description> = ::std::sync::LazyLock::new(|| {
                <#owned as rt::derived::Scrape<'static>>::describe(rt::derived::Description::LEVELS)
            });

            impl<'a> #borrowed { #entry_points }
            #into_owned
            #scrape
            #compiled
            #streams
        };
    };
    let all = [&plans.document, &plans.nodes, &plans.json, &plans.texts];
    if all.iter().any(|lowered| lowered.plan.needs_interpreter()) {
        quote!(#scrapec::__with_interpreter! { #items })
    } else {
        items
    }
}

/// The matchers. Those for items are inline, so that one which no other struct calls is never compiled.
fn scrape(structure: &Struct) -> TokenStream {
    let ([borrowed, _], Plans { document, nodes, json, texts, .. }) = (structure.types(), &structure.plans);
    // Another struct reads its items once more.
    let weight = document.plan.weight + document.handed.iter().map(Vec::len).sum::<usize>();
    let (weight, emitter) = (Literal::usize_unsuffixed(weight), structure.emitter(document));
    let (body, description) =
        (emitter.body(emitter.expr(&document.plan.result)), description::own(structure));
    let methods = [(quote!(of_nodes), nodes), (quote!(of_json), json), (quote!(of_texts), texts)];
    let methods = methods.into_iter().map(|(method, lowered)| {
        let (emitter, plan) = (structure.emitter(lowered), &lowered.plan);
        let Given { items, page, base } = lowered.given.expect("the plan starts from items");
        let (ty, [items, page, base]) =
            (emitter.ty(&plan[items].ty), [items, page, base].map(|var| emitter.var(var)));
        let page = std::ptr::eq(lowered, nodes).then(|| quote!(#page: &rt::Page<'a>,));
        let statements = emitter.statements(emitter.expr(&plan.result));
        quote! {
            #[inline]
            fn #method(
                #items: #ty,
                #page
                rt::derived::Given { base: #base, origin, .. }: rt::derived::Given<'_, 'a>,
                reader: &mut rt::derived::Reader,
                context: &mut rt::Context,
            ) -> ::core::result::Result<::std::vec::Vec<Self>, rt::Error> {
                #statements
            }
        }
    });
    quote! {
        impl<'a> rt::derived::Scrape<'a> for #borrowed {
            const WEIGHT: usize = #weight;

            #[inline]
            fn of_document(
                document: rt::Document<'a>,
                reader: &mut rt::derived::Reader,
                context: &mut rt::Context,
            ) -> ::core::result::Result<Self, rt::Error> {
                #body
            }

            #(#methods)*

            fn describe(levels: usize) -> rt::derived::Description {
                #description
            }
        }
    }
}
