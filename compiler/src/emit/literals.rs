//! Writes the values that a pattern spells out.

use proc_macro2::{Literal as Number, TokenStream};
use quote::{ToTokens, format_ident, quote};
use scrapec_runtime::Datum;
use scrapec_runtime::prefilter::{Prefilter, Word};

use crate::ir::Literal;

/// A literal by value. A regex is always a reference, to one that is compiled when it is first used.
pub(super) fn value(literal: &Literal) -> TokenStream {
    match literal {
        Literal::Bool(value) => quote!(#value),
        Literal::Int(value) => Number::i64_suffixed(*value).into_token_stream(),
        Literal::Float(value) => Number::f64_suffixed(*value).into_token_stream(),
        Literal::Text(text) => quote!(rt::Text::Borrowed(#text)),
        Literal::TagName(_, spelling) => quote!(const { rt::navigate::search::TagName::new(#spelling) }),
        Literal::Regex(regex) => {
            let source = regex.source();
            quote!({
                static REGEX: rt::StaticRegex = rt::StaticRegex::new(#source);
                REGEX.get()
            })
        }
        Literal::Backtracking(regex) => {
            let (source, as_written) = (regex.source(), regex.as_written());
            quote!({
                static REGEX: rt::StaticBacktracking = rt::StaticBacktracking::new(#source, #as_written);
                REGEX.get()
            })
        }
        Literal::Operator(operator) => {
            let operator = format_ident!("{}", format!("{operator:?}"));
            quote!(rt::json::Operator::#operator)
        }
        Literal::Datum(value) => datum(value),
        Literal::Prefilters(list) => prefilters(list),
    }
}

pub(super) fn prefilters(prefilters: &[Prefilter]) -> TokenStream {
    let prefilters = prefilters.iter().map(prefilter);
    quote!(const { &[#(#prefilters),*] })
}

fn prefilter(prefilter: &Prefilter) -> TokenStream {
    let word = |word: &Word| {
        let (text, is_whole) = word.parts();
        quote!(rt::prefilter::Word::new(rt::Text::Borrowed(#text), #is_whole))
    };
    match prefilter {
        Prefilter::Tag(name, inside) => {
            let inside = inside.as_ref().map(word);
            let inside = inside.map_or(quote!(None), |word| quote!(Some(#word)));
            quote!(rt::prefilter::Prefilter::Tag(rt::Text::Borrowed(#name), ::core::option::Option::#inside))
        }
        Prefilter::Word(alone) => {
            let word = word(alone);
            quote!(rt::prefilter::Prefilter::Word(#word))
        }
    }
}

/// A literal by reference. A list or object is built only once.
pub(super) fn reference(literal: &Literal) -> TokenStream {
    let value = value(literal);
    match literal {
        Literal::Regex(_) | Literal::Backtracking(_) => value,
        Literal::Datum(Datum::List(_) | Datum::Object(_)) => quote!({
            static TABLE: ::std::sync::LazyLock<rt::Datum<'static>> = ::std::sync::LazyLock::new(|| #value);
            &*TABLE
        }),
        Literal::Datum(_) => quote!(&const { #value }),
        _ => quote!(&#value),
    }
}

fn datum(datum: &Datum<'_>) -> TokenStream {
    match datum {
        Datum::Bool(value) => quote!(rt::Datum::Bool(#value)),
        Datum::Int(value) => quote!(rt::Datum::Int(#value)),
        Datum::Float(value) => quote!(rt::Datum::Float(#value)),
        Datum::Text(text) => quote!(rt::Datum::Text(rt::Text::Borrowed(#text))),
        Datum::List(items) => {
            let items = items.iter().map(self::datum);
            quote!(rt::Datum::List(::std::vec![#(#items),*]))
        }
        Datum::Object(members) => {
            let (names, values) =
                (members.iter().map(|(name, _)| name), members.iter().map(|(_, value)| self::datum(value)));
            quote!(rt::Datum::Object(::std::vec![#((rt::Text::Borrowed(#names), #values)),*]))
        }
        // A pattern is JSON, which has no dates.
        _ => quote!(rt::Datum::Null),
    }
}
