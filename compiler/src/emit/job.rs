//! Writes a job as Rust: its description, its plans, and a type for its rows.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use scrapec_job::{Import, Selector};

use super::description::Spelled;
use super::steps::Exits;
use super::{Emitter, Target, names};
use crate::ir::{Field, Plan, Record, RecordKind, Type};
use crate::job::{JobPlan, Presence, Stage};

/// A job's module. `Job` in it is the value that the pipeline runs.
pub fn module(plan: &JobPlan, name: &Ident, target: &Target) -> TokenStream {
    let (scrapec, items) = (&target.scrapec, items(plan, target));
    quote! {
        #scrapec::__require_jobs!();

        /// A compiled job.
        #[allow(dead_code, unused_mut, unused_variables, clippy::all, clippy::pedantic, clippy::nursery)]
        pub mod #name { #items }
    }
}

fn items(plan: &JobPlan, target: &Target) -> TokenStream {
    let scrapec = &target.scrapec;
    let (description, row) = (plan.job.spelled(), row_type(plan, &super::types::derive(target)));
    let (selector, select) =
        plan.selector.as_ref().map(|selector| select(selector, &plan.job.import, target)).unzip();
    let stages = plan.stages.iter().enumerate().map(|(index, stage)| {
        let (index, steps) = (Literal::usize_unsuffixed(index), steps(stage));
        quote!(#index => batch.retain(|row| { #steps }),)
    });
    let filter = (!plan.stages.is_empty()).then(|| quote! {
        fn filter<'a>(&'a self, stage: usize, batch: &mut rt::job::Batch<'a>) -> ::core::result::Result<(), rt::Error> {
            match stage {
                #(#stages)*
                _ => ::core::result::Result::Ok(()),
            }
        }
    });
    quote! {
        use #scrapec::runtime as rt;

        /// Runs the job, and prints its warnings to standard error.
        pub fn run() -> ::core::result::Result<(), #scrapec::job::Error> {
            run_with(::core::default::Default::default()).map(|report| report.print())
        }

        /// Runs the job with these options.
        pub fn run_with(options: #scrapec::job::Options) -> ::core::result::Result<#scrapec::job::Report, #scrapec::job::Error> {
            #scrapec::job::run(&Job, options)
        }

        /// The rows that the job would export, as they are read. Nothing is exported.
        pub fn rows() -> #scrapec::job::Rows<'static, Row> {
            rows_with(::core::default::Default::default())
        }

        /// As [`rows`], with these options.
        pub fn rows_with(options: #scrapec::job::Options) -> #scrapec::job::Rows<'static, Row> {
            #scrapec::job::Rows::new(&Job, options, Row::of_cells)
        }

        #row
        #selector

        /// The job, as the pipeline takes it.
        pub struct Job;

        impl rt::job::Code for Job {
            fn job(&self) -> rt::job::Job {
                #description
            }

            #select
            #filter
        }
    }
}

/// The selector's own items, and the methods that call them.
fn select(selector: &Plan, import: &Import, Target { scrapec, .. }: &Target) -> (TokenStream, TokenStream) {
    let target = Target::public(format_ident!("Selected"));
    let items = super::items(
        selector,
        &Target { visibility: TokenStream::new(), scrapec: scrapec.clone(), ..target },
    );
    let mut locate = None;
    if let Import::Documents { selector: Selector::Tree { mappings }, .. } = import {
        let lists = (0..mappings.len()).map(syn::Index::from);
        locate = Some(quote! {
            fn locate<'a>(
                &'a self,
                input: rt::Input<'a>,
                context: &mut rt::Context,
            ) -> ::core::result::Result<::std::vec::Vec<::std::vec::Vec<rt::Text<'a>>>, rt::Error> {
                Selected::extract_with(input, context).map(|lists| ::std::vec![#(lists.#lists),*])
            }
        });
    }
    let methods = quote! {
        #locate

        fn selector(&self) -> ::core::option::Option<&dyn rt::extractor::Extractor> {
            ::core::option::Option::Some(&rt::Matcher::<Selected<'static>>::NEW)
        }
    };
    (items, methods)
}

/// The body of a closure that says whether to keep `row`.
fn steps(Stage { plan, cells }: &Stage) -> TokenStream {
    let emitter = Emitter::new(plan, &format_ident!("Row"));
    let steps = emitter.block(&plan.steps, &Exits::both(quote!(return ::core::result::Result::Ok(false))));
    let (elements, vars): (Vec<_>, Vec<_>) =
        cells.iter().map(|&(element, var)| (Literal::usize_unsuffixed(element), emitter.var(var))).unzip();
    quote! {
        #(let mut #vars = row[#elements].text.take();)*
        #steps
        #(row[#elements].text = #vars;)*
        ::core::result::Result::Ok(true)
    }
}

fn row_type(plan: &JobPlan, derive: &TokenStream) -> TokenStream {
    const OTHERS: &str = "other_columns";
    let elements = plan.job.elements.iter().zip(&plan.presence).enumerate();
    let elements = Vec::from_iter(elements.filter(|(_, (_, presence))| **presence != Presence::Never));
    let keys = Vec::from_iter(elements.iter().map(|(_, (element, _))| element.name.as_str()));
    let has_others = matches!(plan.job.import, Import::Query { .. });
    let fields =
        keys.iter().copied().chain(has_others.then_some(OTHERS)).map(|key| Field::new(key, Type::Text));
    let mut names = names::named_fields(&Record {
        name: String::new(),
        fields: fields.collect(),
        kind: RecordKind::Object,
    });
    let others = names.split_off(keys.len());

    let (types, values): (Vec<_>, Vec<_>) = elements
        .iter()
        .map(|&(index, (_, presence))| {
            let index = Literal::usize_unsuffixed(index);
            let text = quote!(cells[#index].text.as_deref());
            match presence {
                Presence::Index => {
                    (quote!(u64), quote!(#text.and_then(|digits| digits.parse().ok()).unwrap_or_default()))
                }
                Presence::Always => (quote!(::std::string::String), quote!(#text.unwrap_or_default().into())),
                _ => (
                    quote!(::core::option::Option<::std::string::String>),
                    quote!(#text.map(::core::convert::Into::into)),
                ),
            }
        })
        .unzip();
    let (docs, named) = (keys.iter().map(|key| format!(" The element `{key:?}`.")), plan.job.elements.len());
    let writes =
        elements.iter().zip(&keys).zip(&names).map(|(((_, (_, presence)), key), name)| match presence {
            Presence::Maybe => quote!(if self.#name.is_some() { map.serialize_entry(#key, &self.#name)?; }),
            _ => quote!(map.serialize_entry(#key, &self.#name)?;),
        });
    let serialize = super::types::serialize(
        quote!(Row),
        quote! {
            use rt::serde::ser::SerializeMap as _;
            let mut map = serializer.serialize_map(::core::option::Option::None)?;
            #(#writes)*
            #(for (name, value) in &self.#others { map.serialize_entry(name, value)?; })*
            map.end()
        },
    );
    quote! {
        /// A row, after the filters. `None` is an absent element.
        #derive
        pub struct Row {
            #(#[doc = #docs] pub #names: #types,)*
            #(
                /// The query's columns that the job does not name, less those that are NULL.
                pub #others: ::std::collections::BTreeMap<::std::string::String, ::std::string::String>,
            )*
        }

        impl Row {
            fn of_cells(elements: &[rt::job::Element], cells: &[rt::job::Cell<'_>]) -> Self {
                Row { #(#names: #values,)* #(#others: rt::job::Cell::by_name(&elements[#named..], &cells[#named..]),)* }
            }
        }

        #serialize
    }
}
