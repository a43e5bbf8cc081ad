//! Reads from a struct's `#[serde(…)]` attributes which keys it is serialized with. Outputs name their columns so.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToUpperCamelCase};
use proc_macro2::TokenTree;
use syn::{Attribute, LitStr};

use crate::emit::derived::Serialized;

/// Each word of the attributes, with its text if it is followed by `= "…"`.
fn words(attributes: &[Attribute]) -> Vec<(String, Option<String>)> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("serde"));
    let mut words = Vec::new();
    for list in lists.filter_map(|attribute| attribute.meta.require_list().ok()) {
        let tokens = Vec::from_iter(list.tokens.clone());
        for option in tokens.split(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ',')) {
            let text = option.get(2).and_then(|text| syn::parse2::<LitStr>(text.clone().into()).ok());
            words.extend(option.first().map(|word| (word.to_string(), text.map(|text| text.value()))));
        }
    }
    words
}

/// How the field called `name` is serialized, given the attributes of its struct and its own.
pub(super) fn of_field(name: &str, outer: &[Attribute], own: &[Attribute]) -> Serialized {
    let (mut key, mut has_own_type) = (name.to_owned(), true);
    for (word, text) in words(outer) {
        key = match (word.as_str(), text.as_deref()) {
            ("rename_all", Some("lowercase" | "snake_case")) => continue,
            ("rename_all", Some("UPPERCASE" | "SCREAMING_SNAKE_CASE")) => name.to_ascii_uppercase(),
            ("rename_all", Some("PascalCase")) => name.to_upper_camel_case(),
            ("rename_all", Some("camelCase")) => name.to_lower_camel_case(),
            ("rename_all", Some("kebab-case")) => name.to_kebab_case(),
            ("rename_all", Some("SCREAMING-KEBAB-CASE")) => name.to_shouty_kebab_case(),
            ("rename_all" | "into" | "tag" | "transparent", _) => return Serialized::Unknown,
            _ => continue,
        };
    }
    for (word, text) in words(own) {
        match (word.as_str(), text) {
            ("rename", Some(text)) => key = text,
            ("rename" | "flatten", _) => return Serialized::Unknown,
            ("skip" | "skip_serializing", _) => return Serialized::Skipped,
            ("with" | "serialize_with", _) => has_own_type = false,
            _ => {}
        }
    }
    Serialized::Member { key, has_own_type }
}
