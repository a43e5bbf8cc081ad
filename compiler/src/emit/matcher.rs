//! Writes the functions that run a plan and the plans that come with it.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use scrapec_runtime::Reading;
use scrapec_runtime::stream::{Cutting, Extent};
use scrapec_runtime::value::datum::SettingNames;

use super::steps::Exits;
use super::{Emitter, names};
use crate::ir::{Plan, Type};

impl Emitter<'_> {
    pub(super) fn matcher(&self) -> TokenStream {
        let (name, reading) = (&self.names.result, self.reading());
        let (body, weight) = (self.body(self.result()), Literal::usize_unsuffixed(self.plan.weight));
        let extraction = self.open_to_trials(quote! {
            rt::extraction::run(input, <Self as rt::Compiled>::CHARSET, #weight, context, <Self as rt::set::Member>::matcher)
        });
        let (value_items, value_methods) = self.values();
        let (request_item, request_method) = self.request().unzip();
        let methods = (!value_methods.is_empty() || request_method.is_some())
            .then(|| quote!(impl<'a> #name<'a> { #(#value_methods)* #request_method }));
        let SettingNames { variables, filters } = self.plan.setting_names();
        let fingerprint = self.plan.fingerprint;
        let charset = self.plan.charset.map(|charset| {
            quote!(const CHARSET: ::core::option::Option<&'static str> = ::core::option::Option::Some(#charset);)
        });
        let (schema_items, extent_items, streams) =
            (super::schema::items(self.plan), self.extent_items(), self.streams());
        quote! {
            const READING: rt::Reading = #reading;

            impl rt::set::Member for #name<'static> {
                const WEIGHT: usize = #weight;

                fn matcher<'a>(
                    document: rt::Document<'a>,
                    context: &mut rt::Context,
                ) -> ::core::result::Result<#name<'a>, rt::Error> {
                    #body
                }
            }

            impl rt::Compiled for #name<'static> {
                type Output<'a> = #name<'a>;

                const FINGERPRINT: u64 = #fingerprint;

                fn extract_with<'a>(
                    input: rt::Input<'a>,
                    context: &mut rt::Context,
                ) -> ::core::result::Result<#name<'a>, rt::Error> {
                    #extraction
                }

                fn setting_names() -> ::core::option::Option<rt::value::datum::SettingNames<'static>> {
                    ::core::option::Option::Some(rt::value::datum::SettingNames::new(&[#(#variables),*], &[#(#filters),*]))
                }

                #value_items
                #request_item
                #charset
                #schema_items
                #extent_items
            }

            #streams

            #methods
        }
    }

    /// The statements of a function that has `document` and `context`.
    pub(super) fn body(&self, result: TokenStream) -> TokenStream {
        let (input, statements) = (self.pattern(Plan::INPUT, &self.usage), self.statements(result));
        quote! {
            let rt::Document { text: #input, origin } = document;
            #statements
        }
    }

    /// The plan's steps, and then `result` as a success.
    pub(super) fn statements(&self, result: TokenStream) -> TokenStream {
        let steps = TokenStream::from_iter(self.plan.steps.iter().map(|step| {
            let error = match self.plan.line_of(step).map(Literal::u32_unsuffixed) {
                Some(line) => quote!(rt::Error::no_match_at(#line)),
                None => quote!(rt::Error::NoMatch { line: ::core::option::Option::None }),
            };
            self.block(
                std::slice::from_ref(step),
                &Exits::both(quote!(return ::core::result::Result::Err(#error))),
            )
        }));
        quote! {
            #[allow(unused_imports)]
            use ::core::{clone::Clone as _, iter::IntoIterator as _, iter::Iterator as _};

            #steps
            ::core::result::Result::Ok(#result)
        }
    }

    /// Lets a stream try an `extraction`, if a late tag can change what it has found before.
    fn open_to_trials(&self, extraction: TokenStream) -> TokenStream {
        let Extent { cutting, parts, .. } = &self.plan.extent;
        let mut reaches = parts.iter().filter(|part| part.is_list).filter_map(|part| part.reach.as_ref());
        if *cutting != Cutting::Tree || !reaches.any(|reach| reach.survives_cuts) {
            return extraction;
        }
        let lists = (0..parts.len()).filter(|&part| parts[part].is_list).map(Literal::usize_unsuffixed);
        quote! {
            rt::stream::unless_tried(#extraction, input, |result, trial| {
                let mut result = <Self as rt::stream::Streamed>::own(result);
                #(trial.list(#lists, <Self as rt::stream::HasList<#lists>>::take(&mut result));)*
                trial.fields(result);
            })
        }
    }

    /// A function called `name` that runs a plan which has no record types.
    fn function(&self, name: &Ident, plan: &Plan) -> TokenStream {
        let emitter = Emitter::new(plan, &self.names.result);
        let (ty, body) = (emitter.ty(&plan.type_of(&plan.result)), emitter.body(emitter.expr(&plan.result)));
        let charset = plan.charset.map_or(quote!(None), |charset| quote!(Some(#charset)));
        let weight = Literal::usize_unsuffixed(plan.weight);
        quote! {
            fn #name<'a>(input: rt::Input<'a>, context: &mut rt::Context) -> ::core::result::Result<#ty, rt::Error> {
                rt::extraction::run(input, ::core::option::Option::#charset, #weight, context, |document, context| { #body })
            }
        }
    }

    /// The trait's items for the plan's single values, and a typed method for each.
    fn values(&self) -> (Option<TokenStream>, Vec<TokenStream>) {
        let (result, keys) =
            (&self.names.result, Vec::from_iter(self.plan.values.iter().map(|(key, _)| key.as_str())));
        let functions = Vec::from_iter((0..keys.len()).map(|index| format_ident!("value_{index}")));
        let bodies =
            self.plan.values.iter().zip(&functions).map(|((_, plan), name)| self.function(name, plan));
        let items = (!keys.is_empty()).then(|| {
            quote! {
                const VALUES: &'static [&'static str] = &[#(#keys),*];

                fn value<'a>(
                    name: &str,
                    input: rt::Input<'a>,
                    context: &mut rt::Context,
                ) -> ::core::option::Option<::core::result::Result<rt::Datum<'a>, rt::Error>> {
                    #(#bodies)*
                    match name {
                        #(#keys => ::core::option::Option::Some(#functions(input, context)),)*
                        _ => ::core::option::Option::None,
                    }
                }
            }
        });
        let methods = self.plan.values.iter().zip(names::methods(&keys)).map(|((key, plan), method)| {
            let (doc, ty) = (
                format!(" Reads the value `{key:?}`."),
                self.ty(plan.narrowed_to.as_ref().unwrap_or(&Type::Datum)),
            );
            quote! {
                #[doc = #doc]
                pub fn #method(
                    input: impl ::core::convert::Into<rt::Input<'a>>,
                    context: &mut rt::Context,
                ) -> ::core::result::Result<#ty, rt::Error> {
                    let value = <#result<'static> as rt::Compiled>::value(#key, input.into(), context);
                    value.expect("it is one of the values").map(rt::value::datum::narrow)
                }
            }
        });
        (items, methods.collect())
    }

    /// The trait's item for the plan's request, and the method that it calls.
    fn request(&self) -> Option<(TokenStream, TokenStream)> {
        let build = self.function(&format_ident!("build"), self.plan.request.as_ref()?);
        let result = quote!(::core::result::Result<rt::PageRequest, rt::Error>);
        let item = quote! {
            fn page_request(context: &mut rt::Context) -> ::core::option::Option<#result> {
                ::core::option::Option::Some(Self::request(context))
            }
        };
        let method = quote! {
            /// The request that gets the pattern's page, from the variables and the clock of `context`.
            pub fn request(context: &mut rt::Context) -> #result {
                #build
                build(rt::Input::Text(""), context)
            }
        };
        Some((item, method))
    }

    pub(super) fn reading(&self) -> TokenStream {
        let Reading { tree, table_parts_imply_table, always_html, spaced_tags, references_in_raw_text } =
            self.plan.reading;
        let tree = format_ident!("{}", format!("{tree:?}"));
        quote! {
            rt::Reading {
                tree: rt::TreeRule::#tree,
                table_parts_imply_table: #table_parts_imply_table,
                always_html: #always_html,
                spaced_tags: #spaced_tags,
                references_in_raw_text: #references_in_raw_text,
            }
        }
    }
}
