//! The one place where a pattern's names become Rust's.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};
use quote::format_ident;
use syn::Member;
use syn::ext::IdentExt;

use crate::ir::{Field, Plan, Record, RecordId, RecordKind, Type, Var};

/// The field that gives a lifetime to a result that borrows nothing.
pub(super) const MARKER: &str = "__input";

pub(super) struct Names {
    pub result: Ident,
    /// The record that is the result itself.
    pub root: Option<RecordId>,
    records: Vec<Ident>,
    fields: Vec<Vec<Member>>,
}

impl Names {
    pub fn new(plan: &Plan, result: &Ident) -> Names {
        let root = match plan.type_of(&plan.result) {
            Type::Record(root) => Some(root),
            _ => None,
        };
        let mut taken = HashSet::from([result.unraw().to_string()]);
        let records = plan.records.iter().enumerate().map(|(index, record)| {
            if root == Some(RecordId(index)) {
                return result.clone();
            }
            identifier(&unique(camel_case(&record.name, "Item"), "", &mut taken))
        });
        Names {
            result: result.clone(),
            root,
            records: records.collect(),
            fields: plan.records.iter().map(fields).collect(),
        }
    }

    pub fn record(&self, record: RecordId) -> &Ident {
        &self.records[record.0]
    }

    pub fn fields(&self, record: RecordId) -> &[Member] {
        &self.fields[record.0]
    }
}

/// A type's name from any text, such as a file's stem.
pub fn type_name(text: &str) -> Ident {
    identifier(&camel_case(text, "Pattern"))
}

/// A module's name from any text.
pub fn module_name(text: &str) -> Ident {
    identifier(&snake_case(text))
}

pub(super) fn variable(plan: &Plan, var: Var) -> Ident {
    let hint = plan[var].name.replace(|c: char| !c.is_ascii_alphabetic(), " ").to_snake_case();
    format_ident!("{}_{}", if hint.is_empty() { "value" } else { &hint }, var.0)
}

/// Names for methods that do not clash with those that every result has.
pub(super) fn methods(keys: &[&str]) -> Vec<Ident> {
    let mut taken =
        ["extract", "extract_bytes", "extract_with", "into_owned", "request"].map(str::to_owned).into();
    keys.iter().map(|key| identifier(&unique(snake_case(key), "_", &mut taken))).collect()
}

fn fields(record: &Record) -> Vec<Member> {
    match record.kind {
        RecordKind::Tuple => (0..record.fields.len()).map(Member::from).collect(),
        _ => named_fields(record).into_iter().map(Member::from).collect(),
    }
}

pub(super) fn named_fields(record: &Record) -> Vec<Ident> {
    if record.kind == RecordKind::Choice {
        // A variant would be ambiguous with the associated type of `IntoOwned`.
        let mut taken = HashSet::from(["Owned".to_owned()]);
        let variant = |field: &Field| identifier(&unique(camel_case(&field.key, "Value"), "", &mut taken));
        return record.fields.iter().map(variant).collect();
    }
    // A key that Rust can use as it is keeps its name, whatever comes before it.
    let exact = |key: &str| key != MARKER && snake_case(key) == key;
    let mut taken: HashSet<String> =
        record.fields.iter().map(|field| field.key.clone()).filter(|key| exact(key)).collect();
    let mut unclaimed = taken.clone();
    taken.insert(MARKER.to_owned());
    let name = |key: &String| {
        if unclaimed.remove(key) { key.clone() } else { unique(snake_case(key), "_", &mut taken) }
    };
    record.fields.iter().map(|field| &field.key).map(name).map(|name| identifier(&name)).collect()
}

fn unique(name: String, separator: &str, taken: &mut HashSet<String>) -> String {
    let stem = name.trim_end_matches('_');
    let numbered = (2..).map(|number: usize| format!("{stem}{separator}{number}"));
    std::iter::once(name.clone()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// `text` with a space for each character that an identifier cannot hold, or that Rust would normalise.
fn words(text: &str) -> String {
    let allowed = |c: char| {
        c.is_ascii_alphanumeric()
            || (c.is_alphabetic() && syn::parse_str::<Ident>(&c.to_string()).is_ok() && is_stable(c))
    };
    text.chars().map(|c| if allowed(c) { c } else { ' ' }).collect()
}

/// Whether normalising leaves a letter alone. Of those that may start an identifier, it changes
/// only compatibility forms and the jamo that combine into Hangul syllables.
fn is_stable(c: char) -> bool {
    !matches!(c, '\u{374}' | '\u{1100}'..='\u{11FF}' | '\u{1F71}'..='\u{1FFB}' | '\u{2126}'..='\u{212B}'
        | '\u{F900}'..='\u{FB4F}' | '\u{2F800}'..='\u{2FA1F}')
}

fn snake_case(key: &str) -> String {
    let name = words(&words(key).to_snake_case()).to_snake_case();
    match name.as_str() {
        "" => "value".to_owned(),
        "self" | "super" | "crate" => name + "_",
        _ if name.starts_with(|c: char| c.is_ascii_digit()) || key.starts_with('_') => format!("_{name}"),
        _ => name,
    }
}

fn camel_case(text: &str, fallback: &str) -> String {
    let name = words(&words(text).to_upper_camel_case()).replace(' ', "");
    if name != "Self" && name.starts_with(char::is_uppercase) { name } else { format!("{fallback}{name}") }
}

/// A keyword becomes a raw identifier.
fn identifier(name: &str) -> Ident {
    let is_plain = name != "gen" && syn::parse_str::<Ident>(name).is_ok();
    if is_plain { Ident::new(name, Span::call_site()) } else { Ident::new_raw(name, Span::call_site()) }
}
