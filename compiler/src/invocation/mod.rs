//! What `scrape!` and `#[derive(Scrape)]` do with their arguments.

mod declaration;
mod derive;
mod in_place;
mod literal;

use std::path::PathBuf;

use declaration::{Body, Declaration, Field, FieldPattern, Inline, Origin};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::LitStr;

use crate::emit::set::{Matcher, Member};
use crate::emit::{self, Target};
use crate::ir::Plan;
use crate::mistake::Mistake;
use crate::source::{Error, Language, Source};
use crate::{Limits, limits};

/// Expands `(path to scrapec) arguments`. A mistake becomes a `compile_error!`.
pub fn expand(input: TokenStream) -> TokenStream {
    limits::from_environment(|| expand_within_limits(input))
        .unwrap_or_else(|problem| compile_error(Span::call_site(), &problem))
}

/// Expands `#[derive(Scrape)]` on a struct.
pub fn derive(input: TokenStream) -> TokenStream {
    limits::from_environment(|| derive::expand(input).unwrap_or_else(syn::Error::into_compile_error))
        .unwrap_or_else(|problem| compile_error(Span::call_site(), &problem))
}

/// An item that makes Cargo rebuild when the limits change.
fn watch_limits() -> TokenStream {
    let variable = Limits::VARIABLE;
    quote!(
        const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!(#variable);
    )
}

fn expand_within_limits(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let Some(TokenTree::Group(scrapec)) = tokens.next() else {
        return compile_error(Span::call_site(), "use this macro through `scrapec::scrape!`");
    };
    let arguments: TokenStream = tokens.collect();
    if !declaration::starts(&arguments) {
        return expression(arguments, scrapec.stream());
    }
    match declaration::parse(arguments) {
        Ok(declarations) => {
            declarations.into_iter().map(|one| items(one, scrapec.stream())).chain([watch_limits()]).collect()
        }
        Err(error) => error.into_compile_error(),
    }
}

fn compile_error(span: Span, message: &str) -> TokenStream {
    quote_spanned!(span=> ::core::compile_error! { #message })
}

/// Markup written in place gives a value with the `extract` methods.
fn expression(markup: TokenStream, scrapec: TokenStream) -> TokenStream {
    let plan = match in_place::plan(markup) {
        Ok(plan) => plan,
        Err(error) => return error.into_compile_error(),
    };
    let name = format_ident!("Scraped");
    let target =
        Target { visibility: TokenStream::new(), scrapec: scrapec.clone(), ..Target::public(name.clone()) };
    let (items, watch) = (emit::items(&plan, &target), watch_limits());
    quote!({
        #watch
        #items
        #scrapec::Matcher::<#name<'static>>::NEW
    })
}

fn items(declaration: Declaration, scrapec: TokenStream) -> TokenStream {
    let Declaration { docs, attributes, derives, type_attributes, visibility, name, body } = declaration;
    let target = Target { name, visibility, docs, attributes, scrapec, derives, type_attributes };
    let mut besides = TokenStream::new();
    let mut plan = |written: &Inline| plan_written(written, &target.attributes, &mut besides);
    let items = match body {
        Body::Pattern(written) => plan(&written).map(|plan| emit::items(&plan, &target)),
        Body::Set(fields) => {
            let member = |Field { docs, name, pattern }| {
                let matcher = match pattern {
                    FieldPattern::Inline(written) => Matcher::Planned(Box::new(plan(&written)?)),
                    FieldPattern::Declared(path) => Matcher::Declared(path.into_token_stream()),
                };
                Some(Member { docs, name, matcher })
            };
            // All are planned, so that the mistakes of all are shown.
            let members: Option<Vec<Member>> =
                Vec::from_iter(fields.into_iter().map(member)).into_iter().collect();
            members.map(|members| emit::set::items(&members, &target))
        }
    };
    quote!(#besides #items)
}

/// Adds to `items` what the pattern depends on, or else its mistakes.
fn plan_written(
    Inline { origin, text }: &Inline,
    attributes: &TokenStream,
    items: &mut TokenStream,
) -> Option<Plan> {
    let planned = match origin {
        Origin::File => plan_file(text),
        Origin::Text(language) => plan_literal(text, *language).map(|plan| (plan, TokenStream::new())),
    };
    match planned {
        Ok((plan, dependency)) => {
            items.extend(dependency);
            Some(plan)
        }
        Err(error) => {
            let errors = error.messages().map(|message| compile_error(text.span(), message));
            items.extend(errors.map(|error| quote!(#attributes #error)));
            None
        }
    }
}

/// The plan, and an item that makes Cargo rebuild when the file changes.
fn plan_file(name: &LitStr) -> Result<(Plan, TokenStream), Error> {
    let path = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(name.value());
    let plan = crate::planning::plan(&Source::read_as(&path, &name.value())?)?;
    let path = std::path::absolute(Source::file_of(&path)).unwrap_or(path).display().to_string();
    Ok((
        plan,
        quote!(
            const _: &[::core::primitive::u8] = ::core::include_bytes!(#path);
        ),
    ))
}

fn plan_literal(text: &LitStr, language: Language) -> Result<Plan, Error> {
    let written = text.token().to_string();
    plan_embedded(&text.value(), language, text.span(), &written, |offset| {
        literal::offset_in(&written, offset)
    })
}

/// Plans a pattern that stands in Rust source as `written`, from the start of `span`. Messages point
/// there, through `locate`, which maps an offset in the pattern to one in `written`.
fn plan_embedded(
    pattern: &str,
    language: Language,
    span: Span,
    written: &str,
    locate: impl Fn(usize) -> usize,
) -> Result<Plan, Error> {
    let skipped = pattern.len() - pattern.trim_start_matches('\u{FEFF}').len();
    crate::planning::plan_text(&pattern[skipped..], language, None).map_err(|mistakes| {
        report_embedded(mistakes, language, span, written, |offset| locate(skipped + offset))
    })
}

fn report_embedded(
    mut mistakes: Vec<Mistake>,
    language: Language,
    span: Span,
    written: &str,
    locate: impl Fn(usize) -> usize,
) -> Error {
    let (line, column) = (span.start().line, span.start().column);
    for mistake in &mut mistakes {
        mistake.span = column + locate(mistake.span.start)..column + locate(mistake.span.end);
    }
    Source {
        name: span.file(),
        text: " ".repeat(column) + written,
        language,
        section: None,
        first_line: line,
    }
    .report(&mistakes)
}
