//! Writes the values that a pattern spells out.

use proc_macro2::{Literal as Number, TokenStream};
use quote::{ToTokens, format_ident, quote};
use scrapec_runtime::prefilter::{Prefilter, Word};
use scrapec_runtime::set::Constraint;
use scrapec_runtime::{Datum, Name};

use crate::ir::Literal;

/// A literal by value. A regex is always a reference, to one that is compiled when it is first used.
pub(super) fn value(literal: &Literal) -> TokenStream {
    match literal {
        Literal::Bool(value) => quote!(#value),
        Literal::Int(i64::MAX) => quote!(::core::primitive::i64::MAX),
        Literal::Int(value) => Number::i64_suffixed(*value).into_token_stream(),
        Literal::Float(value) => Number::f64_suffixed(*value).into_token_stream(),
        Literal::Text(text) => quote!(rt::Text::Borrowed(#text)),
        Literal::TagName(_, spelling) => quote!(const { rt::TagName::new(#spelling) }),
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
        Literal::Operator(operator) => variant(quote!(rt::json::Operator), operator),
        Literal::Axis(axis) => variant(quote!(rt::navigate::ElementAxis), axis),
        Literal::Role(role) => variant(quote!(rt::stream::Role), role),
        Literal::Candidates(wanted) => {
            let (names, constraints) =
                (name_set(wanted.spellings.as_ref()), constraints(&wanted.constraints));
            quote!((#names, #constraints))
        }
        Literal::Datum(value) => datum(value),
        Literal::Prefilters(list) => prefilters(list),
    }
}

fn prefilters(prefilters: &[Prefilter]) -> TokenStream {
    let prefilters = prefilters.iter().map(prefilter);
    quote!(const { &[#(#prefilters),*] })
}

pub(super) fn prefilter(prefilter: &Prefilter) -> TokenStream {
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

/// The items of a list as a slice, which is a constant if it can be, so that tests of them fold.
pub(super) fn items(list: &Datum<'static>) -> TokenStream {
    let items = list.as_list().unwrap_or(std::slice::from_ref(list));
    if items.iter().any(|item| matches!(item, Datum::List(_) | Datum::Object(_))) {
        let list = reference(&Literal::Datum(Datum::List(items.to_vec())));
        return quote!(rt::Datum::as_list(#list).unwrap_or_default());
    }
    let items = items.iter().map(datum);
    quote!(&const { [#(#items),*] })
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

/// The constant for a name, if it is a known one.
pub(super) fn known(spelling: &str) -> Option<TokenStream> {
    let name = Name::of(spelling.as_bytes());
    let constant =
        name.is_known().then(|| format_ident!("{}", name.spelling().to_uppercase().replace('-', "_")))?;
    Some(quote!(rt::Name::#constant))
}

pub(super) fn constraints(constraints: &[Constraint]) -> TokenStream {
    let text = |text: &str| quote!(rt::Text::Borrowed(#text));
    let constraints = constraints.iter().map(|constraint| {
        let (variant, fields) = match constraint {
            Constraint::Named(name) => {
                let number = Number::u16_unsuffixed(name.number());
                (
                    quote!(Named),
                    vec![known(name.spelling()).unwrap_or_else(|| quote!(rt::Name::numbered(#number)))],
                )
            }
            Constraint::Attribute(name) => (quote!(Attribute), vec![text(name)]),
            Constraint::Word(name, word) => (quote!(Word), vec![text(name), text(word)]),
            Constraint::Part(name, part) => (quote!(Part), vec![text(name), text(part)]),
            Constraint::Inside => return quote!(rt::set::Constraint::Inside),
            Constraint::Anywhere => return quote!(rt::set::Constraint::Anywhere),
            Constraint::Or => return quote!(rt::set::Constraint::Or),
        };
        quote!(rt::set::Constraint::#variant(#(#fields),*))
    });
    quote!(const { &[#(#constraints),*] })
}

/// A reference to the set of these names, or of all.
pub(super) fn name_set<'s>(spellings: Option<impl IntoIterator<Item = &'s String>>) -> TokenStream {
    let Some(spellings) = spellings else { return quote!(&const { rt::NameSet::ALL }) };
    let names = spellings
        .into_iter()
        .map(|name| known(name).unwrap_or_else(|| quote!(rt::Name::of(#name.as_bytes()))));
    quote!(&const { rt::NameSet::of(&[#(#names),*]) })
}

/// A value of an enum whose variants hold nothing but integers, which `Debug` writes as Rust does.
pub(super) fn variant(of: TokenStream, value: &impl std::fmt::Debug) -> TokenStream {
    let variant: TokenStream = format!("{value:?}").parse().expect("it is a name, perhaps with numbers");
    quote!(#of::#variant)
}
