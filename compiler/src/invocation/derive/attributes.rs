//! Reads a struct's `#[scrape(…)]` attributes.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, LitStr, Meta, Path};

use crate::frontend::graphquery::type_in_plan;
use crate::ir::Type;
use crate::mistake::suggestion;

const SELECTORS: [&str; 3] = ["css", "xpath", "query"];

/// What a field's attributes say.
#[derive(Default)]
pub(super) struct Options {
    pub selector: Option<(&'static str, LitStr)>,
    pub attribute: Option<LitStr>,
    /// The typed field's type, in place of the one that the Rust type picks.
    pub read_as: Option<LitStr>,
    pub with: Option<Expr>,
}

fn own(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("scrape"))
}

/// The path of the `scrapec` crate, which `#[scrape(crate = path)]` gives if it was renamed.
pub(super) fn crate_path(attributes: &[Attribute]) -> syn::Result<TokenStream> {
    let mut path = quote!(::scrapec);
    for attribute in own(attributes) {
        attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("crate") {
                return Err(option.error("a struct takes only `crate = path`; selectors stand on its fields"));
            }
            path = option.value()?.call(Path::parse_mod_style)?.into_token_stream();
            Ok(())
        })?;
    }
    Ok(path)
}

pub(super) fn of_field(name: &Ident, attributes: &[Attribute]) -> syn::Result<Options> {
    if own(attributes).next().is_none() {
        let message = format!("say where `{name}` comes from, as in `#[scrape(css = \"h1\")]`");
        return Err(syn::Error::new(name.span(), message));
    }
    let mut options = Options::default();
    for attribute in own(attributes).filter(|attribute| !matches!(attribute.meta, Meta::Path(_))) {
        attribute.parse_nested_meta(|option| {
            let word = option.path.to_token_stream().to_string();
            let is_repeated = match word.as_str() {
                word if let Some(kind) = SELECTORS.into_iter().find(|kind| *kind == word) => {
                    if options.selector.replace((kind, option.value()?.parse()?)).is_some() {
                        return Err(option.error(
                            "a field has one `css`, `xpath` or `query`; in a `query`, `||` parts alternatives",
                        ));
                    }
                    false
                }
                "attr" => options.attribute.replace(option.value()?.parse()?).is_some(),
                "as" => options.read_as.replace(option.value()?.parse()?).is_some(),
                "with" => options.with.replace(option.value()?.parse()?).is_some(),
                _ => {
                    let help = suggestion(&word, &[&SELECTORS[..], &["attr", "as", "with"]].concat());
                    return Err(option.error(format!("unknown option `{word}`: {help}")));
                }
            };
            if is_repeated { Err(option.error(format!("`{word}` is given twice"))) } else { Ok(()) }
        })?;
    }
    if let Some(Expr::Lit(quoted)) = &options.with {
        return Err(syn::Error::new_spanned(quoted, "write the function's path without quotes"));
    }
    Ok(options)
}

/// The type of each value that an `as` reads.
pub(super) fn value_type(read_as: &LitStr, is_list: bool) -> syn::Result<Type> {
    type_in_plan(&read_as.value(), is_list).map_err(|mistake| {
        syn::Error::new(read_as.span(), format!("{}: {}", mistake.message, mistake.help.unwrap_or_default()))
    })
}
