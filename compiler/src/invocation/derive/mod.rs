//! What `#[derive(Scrape)]` does with its struct.

mod attributes;
mod rust_type;
mod serialized;

use attributes::Options;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Data, DataStruct, DeriveInput, Fields, GenericParam, LitStr};

use super::{literal, report_embedded, watch_limits};
use crate::emit::derived::{Conversion, Count, Field, Plans, Struct};
use crate::frontend::graphquery::derived::{Start, StructField, lower};
use crate::ir::Type;
use crate::mistake::Mistake;
use crate::source::Language;
use crate::{emit, limits, passes, planning};

pub(super) fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let fingerprint = planning::fingerprint(&[&input.to_string()]);
    let input: DeriveInput = syn::parse2(input)?;
    let Data::Struct(DataStruct { fields: Fields::Named(named), .. }) = &input.data else {
        return Err(syn::Error::new(
            input.ident.span(),
            "only a struct with named fields can derive `Scrape`",
        ));
    };
    let lifetime = match Vec::from_iter(&input.generics.params)[..] {
        [] => None,
        [GenericParam::Lifetime(only)] => Some(&only.lifetime.ident),
        _ => {
            let message = "a struct that derives `Scrape` can have one lifetime, and no other parameters";
            return Err(syn::Error::new_spanned(&input.generics, message));
        }
    };
    let (fields, written): (Vec<_>, Vec<_>) =
        all(named.named.iter().map(|field| read_field(field, &input, lifetime)))?.into_iter().unzip();
    let structure = Struct {
        plans: plans(&input.ident.unraw().to_string(), &written)?,
        scrapec: attributes::crate_path(&input.attrs)?,
        name: input.ident.clone(),
        has_lifetime: lifetime.is_some(),
        fields,
        fingerprint,
    };
    let (items, watch) = (emit::derived::items(&structure), watch_limits());
    Ok(quote!(#items #watch))
}

/// All the values, or else all the errors.
fn all<T>(results: impl Iterator<Item = syn::Result<T>>) -> syn::Result<Vec<T>> {
    let mut errors: Option<syn::Error> = None;
    let mut keep = |error| match &mut errors {
        Some(errors) => errors.combine(error),
        None => errors = Some(error),
    };
    let values = Vec::from_iter(results.filter_map(|result| result.map_err(&mut keep).ok()));
    errors.map_or(Ok(values), Err)
}

/// The texts that a [`StructField`] borrows.
struct Written {
    name: String,
    selector: Option<(&'static str, String)>,
    /// Where the field's mistakes are shown.
    literal: LitStr,
    attribute: Option<String>,
    read_as: Option<String>,
    is_list: bool,
}

fn read_field(
    field: &syn::Field,
    outer: &DeriveInput,
    lifetime: Option<&Ident>,
) -> syn::Result<(Field, Written)> {
    let ident = field.ident.clone().expect("the fields are named");
    let Options { selector, attribute, read_as, with } = attributes::of_field(&ident, &field.attrs)?;
    let (name, (count, item)) = (ident.unraw().to_string(), rust_type::counted(&field.ty));
    let (known, is_list) = (rust_type::read_as(item), count == Count::List);
    let value = read_as.as_ref().map(|read_as| attributes::value_type(read_as, is_list)).transpose()?;
    let read_as = read_as.map(|read_as| read_as.value());
    let (read_as, conversion) = match (with, read_as) {
        (Some(with), read_as) => {
            (read_as.or(Some("text".into())), Conversion::With(with.into_token_stream()))
        }
        (None, read_as) if value == Some(Type::Text) && known != Some("text") => {
            (read_as, Conversion::Parsed)
        }
        (None, None) if known.is_none() => (None, Conversion::Handed),
        (None, read_as) => (read_as.or(known.map(str::to_owned)), Conversion::Known),
    };
    let literal = selector.as_ref().map(|(_, text)| text).or(attribute.as_ref()).cloned();
    let written = Written {
        selector: selector.map(|(kind, text)| (kind, text.value())),
        literal: literal.unwrap_or_else(|| LitStr::new("", ident.span())),
        attribute: attribute.map(|name| name.value()),
        name: name.clone(),
        read_as,
        is_list,
    };
    let field = Field {
        serialized: serialized::of_field(&name, &outer.attrs, &field.attrs),
        item: with_lifetime(item.to_token_stream(), lifetime, "a"),
        owned_item: with_lifetime(item.to_token_stream(), lifetime, "static"),
        name: ident,
        count,
        conversion,
    };
    Ok((field, written))
}

/// `tokens` with the struct's `lifetime` called `name`.
fn with_lifetime(tokens: TokenStream, lifetime: Option<&Ident>, name: &str) -> TokenStream {
    let mut follows_quote = false;
    let rename = |token: TokenTree| {
        let is_quote = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\'');
        match (std::mem::replace(&mut follows_quote, is_quote), token) {
            (true, TokenTree::Ident(own)) if Some(&own) == lifetime => {
                Ident::new(name, Span::call_site()).into()
            }
            (_, TokenTree::Group(group)) => {
                Group::new(group.delimiter(), with_lifetime(group.stream(), lifetime, name)).into()
            }
            (_, other) => other,
        }
    };
    tokens.into_iter().map(rename).collect()
}

fn plans(name: &str, written: &[Written]) -> syn::Result<Plans> {
    let fields = Vec::from_iter(written.iter().map(|field| StructField {
        name: &field.name,
        selector: field.selector.as_ref().map(|(kind, text)| (*kind, text.as_str())),
        attribute: field.attribute.as_deref(),
        ty: field.read_as.as_deref(),
        is_list: field.is_list,
    }));
    let text = String::from_iter(fields.iter().filter_map(|field| Some(field.selector?.1)));
    let plan = |start: Start| {
        let lowered = limits::check_length(&text)
            .map_err(|mistakes| mistakes.into_iter().map(|mistake| (0, mistake)).collect())
            .and_then(|()| lower(&fields, (start != Start::Document).then_some(name), &start));
        let mut lowered = lowered.map_err(|mistakes| {
            let errors = mistakes
                .into_iter()
                .map(|(index, mistake)| Err::<(), _>(located(mistake, &written[index].literal)));
            all(errors).expect_err("there is a mistake")
        })?;
        passes::run(&mut lowered.plan);
        syn::Result::Ok(lowered)
    };
    limits::with_stack(&text, || {
        Ok(Plans {
            document: plan(Start::Document)?,
            nodes: plan(Start::Items(Type::Node))?,
            json: plan(Start::Items(Type::Json))?,
            texts: plan(Start::Items(Type::Text))?,
            sample: plan(Start::Sample)?.plan,
        })
    })
}

fn located(mistake: Mistake, text: &LitStr) -> syn::Error {
    let (written, length) = (text.token().to_string(), text.value().len());
    let locate = |offset: usize| literal::offset_in(&written, offset.min(length));
    let report = report_embedded(vec![mistake], Language::GraphQuery, text.span(), &written, locate);
    syn::Error::new(text.span(), report)
}
