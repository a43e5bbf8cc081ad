//! Parses `pub struct Name = file "path";`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Token, Visibility};

use crate::Language;
use crate::mistake::suggestion;

pub(super) struct Declaration {
    pub docs: TokenStream,
    pub attributes: TokenStream,
    pub visibility: TokenStream,
    pub name: Ident,
    pub origin: Origin,
    pub text: LitStr,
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

pub(super) fn parse(arguments: TokenStream) -> syn::Result<Punctuated<Declaration, Token![;]>> {
    Punctuated::parse_terminated.parse2(arguments)
}

impl Parse for Declaration {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (mut docs, mut attributes) = (TokenStream::new(), TokenStream::new());
        for attribute in input.call(Attribute::parse_outer)? {
            match attribute.path().get_ident().map(Ident::to_string).as_deref() {
                Some("doc") => attribute.to_tokens(&mut docs),
                Some("cfg" | "allow") => attribute.to_tokens(&mut attributes),
                _ => {
                    let message = "only doc comments, `cfg` and `allow` can stand here; \
                                   results already implement Serialize, Debug, Clone and PartialEq";
                    return Err(syn::Error::new_spanned(attribute, message));
                }
            }
        }
        let visibility = input.parse::<Visibility>()?.into_token_stream();
        input.parse::<Token![struct]>()?;
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        Ok(Declaration { docs, attributes, visibility, name, origin: input.parse()?, text: input.parse()? })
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
