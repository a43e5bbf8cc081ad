//! Calls the functions that a pattern's caller supplies through the [`Context`].

use smallvec::SmallVec;

use super::Datum;
use crate::context::settings::Functions;
use crate::{Context, Error};

/// An error that names each id in the list `ids` that has no link function, unless those are skipped.
/// Gives null.
pub fn require_link_functions<'a>(ids: &Datum<'_>, context: &Context) -> Result<Datum<'a>, Error> {
    match context.settings.as_deref() {
        Some(settings) if settings.skips_functions => Ok(Datum::Null),
        settings => require(ids, settings.map(|settings| &settings.link_functions)),
    }
}

/// An error that names each id in the list `ids` that has no URL function. Gives null.
pub fn require_url_functions<'a>(ids: &Datum<'_>, context: &Context) -> Result<Datum<'a>, Error> {
    require(ids, context.settings.as_ref().map(|settings| &settings.url_functions))
}

fn require<'a>(ids: &Datum<'_>, supplied: Option<&Functions>) -> Result<Datum<'a>, Error> {
    let is_missing = |id: &i64| supplied.is_none_or(|supplied| !supplied.contains_key(id));
    let mut missing: Vec<i64> = ids.items().iter().filter_map(Datum::as_i64).filter(is_missing).collect();
    missing.sort_unstable();
    missing.dedup();
    if missing.is_empty() { Ok(Datum::Null) } else { Err(Error::MissingFunctions(missing)) }
}

/// What the link function `id` gives, or null if there is none: see [`require_link_functions`].
pub fn call_link_function<'a>(
    id: i64,
    arguments: impl IntoIterator<Item = Datum<'a>>,
    context: &Context,
) -> Datum<'a> {
    call(id, arguments, context.settings.as_ref().map(|settings| &settings.link_functions)).into()
}

/// What the URL function `id` gives, as text. The items of a list are joined with commas.
pub fn call_url_function<'a>(
    id: i64,
    arguments: impl IntoIterator<Item = Datum<'a>>,
    context: &Context,
) -> Result<crate::Text<'a>, Error> {
    let result = call(id, arguments, context.settings.as_ref().map(|settings| &settings.url_functions));
    result.map(super::request::comma_separated).ok_or_else(|| Error::MissingFunctions(vec![id]))
}

fn call<'a>(
    id: i64,
    arguments: impl IntoIterator<Item = Datum<'a>>,
    supplied: Option<&Functions>,
) -> Option<Datum<'a>> {
    let function = supplied?.get(&id)?;
    Some(function(&arguments.into_iter().collect::<SmallVec<[_; 4]>>()))
}
