//! Finds the fields that options name in a pattern's schema.

use scrapec_runtime::schema::Schema;

use crate::error::RunError;
use crate::rows::path_after;

/// The keys that lead to the list that `--records[=FIELD]` means.
pub(super) fn records(schema: &Schema, field: Option<&str>) -> Result<Vec<String>, RunError> {
    let mut lists = Vec::new();
    find_lists(schema, &mut Vec::new(), &mut lists);
    let names = || lists.iter().map(|path| path.join(".")).collect::<Vec<_>>().join(", ");
    let listed = |field| lists.iter().find(|path| path.join(".") == field).cloned();
    if let Some(path) = field.and_then(|field| listed(field).or_else(|| open_path(schema, field))) {
        return Ok(path);
    }
    let outermost = lists.iter().map(Vec::len).min();
    let mut defaults = lists.iter().filter(|path| Some(path.len()) == outermost);
    if let (None, Some(only), None) = (field, defaults.next(), defaults.next()) {
        return Ok(only.clone());
    }
    match (field, &lists[..]) {
        (None, []) if *schema == Schema::Any => Ok(Vec::new()),
        (_, []) => Err(RunError::mistake("--records needs a list, and the pattern's result has none")),
        (Some(_), [only]) if only.is_empty() => {
            Err(RunError::mistake("the result is itself the list: --records takes no FIELD"))
        }
        (Some(field), _) => Err(RunError::mistake(format!(
            "--records: there is no list {field:?}; the pattern has: {}",
            names()
        ))),
        (None, _) => Err(RunError::mistake(format!(
            "the result has several lists, so --records=FIELD must name one: {}",
            names()
        ))),
    }
}

fn find_lists(schema: &Schema, path: &mut Vec<String>, lists: &mut Vec<Vec<String>>) {
    if schema.item().is_some() {
        lists.push(path.clone());
    }
    for (name, member) in schema.members() {
        path.push(name.clone());
        find_lists(member, path, lists);
        path.pop();
    }
}

/// The keys of a path that leads to or into a value whose type only a document can tell.
fn open_path(schema: &Schema, field: &str) -> Option<Vec<String>> {
    let keys: Vec<_> = field.split('.').map(str::to_owned).collect();
    let end = keys
        .iter()
        .try_fold(schema, |schema, key| schema.member(key).or((*schema == Schema::Any).then_some(schema)));
    (end == Some(&Schema::Any)).then_some(keys)
}

/// The path from the result to a field of the page, or else of its records.
pub(super) fn required(schema: &Schema, records: Option<&[String]>, field: &str) -> Result<String, RunError> {
    let in_records =
        records.filter(|path| !path.is_empty()).map(|path| format!("{}.{field}", path.join(".")));
    [field.to_owned()].into_iter().chain(in_records).find(|path| has_field(schema, path)).ok_or_else(|| {
        let mut names = Vec::new();
        list_fields(schema, "", &mut names);
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        RunError::mistake(format!("--require: there is no field {field:?}; the pattern has: {known}"))
    })
}

/// Whether a dotted path, which leads through lists, can name something in a result.
pub(super) fn has_field(schema: &Schema, path: &str) -> bool {
    let is_in = |(name, member): &(String, Schema)| {
        path_after(path, name).is_some_and(|rest| has_field(member, rest))
    };
    path.is_empty()
        || *schema == Schema::Any
        || schema.item().is_some_and(|item| has_field(item, path))
        || schema.members().iter().any(is_in)
}

fn list_fields(schema: &Schema, prefix: &str, names: &mut Vec<String>) {
    if let Some(item) = schema.item() {
        list_fields(item, prefix, names);
    }
    for (name, member) in schema.members() {
        names.push(format!("{prefix}{name}"));
        list_fields(member, &format!("{prefix}{name}."), names);
    }
}

/// An object less the member at the end of `path`, and less the objects that this leaves empty.
pub(super) fn without(schema: &Schema, path: &[String]) -> Schema {
    let kept = schema.members().iter().filter_map(|(name, member)| match path {
        [first, rest @ ..] if first == name => {
            let member = without(member, rest);
            (!rest.is_empty() && !member.members().is_empty()).then_some((name.as_str(), member))
        }
        _ => Some((name.as_str(), member.clone())),
    });
    Schema::object(kept)
}
