//! Parses `pub struct Name = file "path";` and sets, `pub struct Name { field = file "path", … }`.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::token::Brace;
use syn::{Attribute, LitStr, Path, Token, Visibility};

use crate::mistake::suggestion;
use crate::source::Language;

pub(super) struct Declaration {
    pub docs: TokenStream,
    pub attributes: TokenStream,
    pub derives: Vec<TokenStream>,
    pub type_attributes: TokenStream,
    pub visibility: TokenStream,
    pub name: Ident,
    pub body: Body,
}

pub(super) enum Body {
    Pattern(Inline),
    Set(Vec<Field>),
}

/// `= file "path"`, or the like.
pub(super) struct Inline {
    pub origin: Origin,
    pub text: LitStr,
}

/// One pattern of a set.
pub(super) struct Field {
    pub docs: TokenStream,
    pub name: Ident,
    pub pattern: FieldPattern,
}

pub(super) enum FieldPattern {
    Inline(Inline),
    /// `: Name`, a pattern that is declared elsewhere.
    Declared(Path),
}

/// What the string holds.
pub(super) enum Origin {
    File,
    Text(Language),
}

/// Whether the arguments are declarations and not markup.
pub(super) fn starts(arguments: &TokenStream) -> bool {
    let probe = |input: ParseStream<'_>| {
        input.call(Attribute::parse_outer)?;
        input.parse::<Visibility>()?;
        input.parse::<Token![struct]>()?;
        input.parse::<TokenTree>()?;
        input.parse::<TokenStream>()
    };
    probe.parse2(arguments.clone()).is_ok()
}

pub(super) fn parse(arguments: TokenStream) -> syn::Result<Vec<Declaration>> {
    let all = |input: ParseStream<'_>| {
        let mut declarations = Vec::new();
        while !input.is_empty() {
            let declaration: Declaration = input.parse()?;
            if input.peek(Token![;]) || !(input.is_empty() || matches!(declaration.body, Body::Set(_))) {
                input.parse::<Token![;]>()?;
            }
            declarations.push(declaration);
        }
        Ok(declarations)
    };
    all.parse2(arguments)
}

impl Parse for Declaration {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (mut docs, mut attributes) = (TokenStream::new(), TokenStream::new());
        let (mut derives, mut type_attributes, mut first_extra) = (Vec::new(), TokenStream::new(), None);
        for attribute in input.call(Attribute::parse_outer)? {
            match attribute.path().get_ident().map(Ident::to_string).as_deref() {
                Some("doc") => attribute.to_tokens(&mut docs),
                Some("cfg" | "allow") => attribute.to_tokens(&mut attributes),
                Some("derive") => {
                    let paths = attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
                    derives.extend(paths.iter().map(ToTokens::to_token_stream));
                    first_extra.get_or_insert(attribute);
                }
                _ => {
                    check_keeps_keys(&attribute)?;
                    attribute.to_tokens(&mut type_attributes);
                    first_extra.get_or_insert(attribute);
                }
            }
        }
        let visibility = input.parse::<Visibility>()?.into_token_stream();
        input.parse::<Token![struct]>()?;
        let name = input.parse()?;
        let body = if input.peek(Brace) { Body::Set(fields(input)?) } else { Body::Pattern(input.parse()?) };
        if let (Body::Set(_), Some(extra)) = (&body, first_extra) {
            let message = "a set takes only doc comments, `cfg` and `allow`; \
                           declare a pattern on its own to give it more, and name it here as `field: Name`";
            return Err(syn::Error::new_spanned(extra, message));
        }
        Ok(Declaration { docs, attributes, derives, type_attributes, visibility, name, body })
    }
}

/// Results are serialized by generated code, which would ignore such an attribute.
fn check_keeps_keys(attribute: &Attribute) -> syn::Result<()> {
    let is_renaming = |word: TokenTree| word.to_string() == "rename_all";
    match attribute.meta.require_list() {
        Ok(list) if list.path.is_ident("serde") && list.tokens.clone().into_iter().any(is_renaming) => Err(
            syn::Error::new_spanned(attribute, "a result's keys are its pattern's; rename the fields there"),
        ),
        _ => Ok(()),
    }
}

fn fields(input: ParseStream<'_>) -> syn::Result<Vec<Field>> {
    let inside;
    let braces = syn::braced!(inside in input);
    let fields = Vec::from_iter(inside.parse_terminated(Field::parse, Token![,])?);
    if fields.is_empty() {
        let message = "a set needs a pattern, such as `links = file \"links.gq\"`";
        return Err(syn::Error::new(braces.span.join(), message));
    }
    let mut names = HashSet::new();
    match fields.iter().find(|field| !names.insert(field.name.unraw())) {
        Some(Field { name, .. }) => {
            Err(syn::Error::new(name.span(), format!("the set already has a pattern called `{name}`")))
        }
        None => Ok(fields),
    }
}

impl Parse for Field {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        if let Some(other) = attributes.iter().find(|attribute| !attribute.path().is_ident("doc")) {
            return Err(syn::Error::new_spanned(other, "only doc comments can stand here"));
        }
        // Every field is public anyway.
        input.parse::<Option<Token![pub]>>()?;
        let name = input.parse()?;
        let pattern = match input.parse::<Option<Token![:]>>()? {
            Some(_) => FieldPattern::Declared(input.call(Path::parse_mod_style)?),
            None => FieldPattern::Inline(input.parse()?),
        };
        Ok(Field { docs: attributes.iter().map(ToTokens::to_token_stream).collect(), name, pattern })
    }
}

impl Parse for Inline {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        input.parse::<Token![=]>()?;
        Ok(Inline { origin: input.parse()?, text: input.parse()? })
    }
}

impl Parse for Origin {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let keywords = [&["file"], &Language::ALL.map(|(_, keyword, _)| keyword)[..]].concat();
        let word: Ident =
            input.parse().map_err(|error| syn::Error::new(error.span(), suggestion("", &keywords)))?;
        match Language::named(&word.to_string()) {
            Some(language) => Ok(Origin::Text(language)),
            None if word == "file" => Ok(Origin::File),
            None => {
                let help = suggestion(&word.to_string(), &keywords);
                Err(syn::Error::new(word.span(), format!("unknown pattern language `{word}`: {help}")))
            }
        }
    }
}
