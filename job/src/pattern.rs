//! The elements that a pattern's result gives.

use scrapec_runtime::schema::{Columns, Form, Schema};

/// The columns of a row, in the parts `data` and `page`.
///
/// With the path of a `list`, a row is one of its items beside the result's fields that are no lists.
/// Without one it is the whole result.
pub fn pattern_columns(result: &Schema, list: Option<&[String]>) -> Columns {
    let (data, page) = match list {
        Some(path) => (result.item_at(path).unwrap_or(&Schema::Any), without_lists(result)),
        None => (result, Schema::Object(Vec::new())),
    };
    Columns::of_parts(&[("page".to_owned(), page), ("data".to_owned(), data.clone())], Form::Untyped)
}

fn without_lists(object: &Schema) -> Schema {
    let kept = object.members().iter().filter_map(|(key, member)| match member {
        Schema::List(_) => None,
        Schema::Object(_) => Some(without_lists(member))
            .filter(|rest| !rest.members().is_empty())
            .map(|rest| (key.clone(), rest)),
        other => Some((key.clone(), other.clone())),
    });
    Schema::Object(kept.collect())
}
