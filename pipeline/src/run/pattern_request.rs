//! The request that a pattern describes, and how the fetch options amend it.

use reqwest::header::{CONTENT_TYPE, HeaderName, USER_AGENT};
use scrapec_runtime::extractor::Extractor;
use scrapec_runtime::{Context, Datum, Error, PageRequest};

use crate::error::RunError;
use crate::fetch::{Request, follows_from_request};
use crate::intake::content_type::essence;
use crate::options::Pairs;
use crate::rows::write_json;

/// The request that a pattern describes, with the variables of `context`.
pub fn request_of(extractor: &dyn Extractor, context: &mut Context) -> Result<PageRequest, RunError> {
    let built = extractor.page_request(context);
    let built = built.ok_or_else(|| {
        RunError::mistake("the pattern has no request: only a data_def with a `url` has one")
    })?;
    built.map_err(|error| {
        RunError::mistake(match &error {
            Error::MissingVariable(name) => format!("{error}; set it with --var {name}=VALUE"),
            Error::MissingFunctions(_) => format!(
                "{error}; only Rust code can supply a URL's functions, so give the URL to `run` as an INPUT"
            ),
            _ => error.to_string(),
        })
    })
}

/// The pattern's headers, less those that the user replaces and those that HTTP works out itself.
pub(super) fn headers(
    request: &PageRequest,
    users_headers: &[(String, String)],
    has_user_agent: bool,
) -> Pairs {
    let is_replaced = |name: &str| {
        users_headers.iter().any(|(users, _)| users.eq_ignore_ascii_case(name))
            || name.parse().is_ok_and(|name: HeaderName| {
                follows_from_request(&name) || (has_user_agent && name == USER_AGENT)
            })
    };
    as_text(&request.headers).filter(|(name, _)| !is_replaced(name)).collect()
}

/// A GET, or a POST of the pattern's data and the user's form: as JSON if `headers` say so, else URL-encoded.
pub(super) fn to_send<'a>(
    request: &PageRequest,
    users_form: &[(String, String)],
    mut headers: impl Iterator<Item = &'a (String, String)>,
) -> Request {
    let mut fields = request.data.clone();
    fields.retain(|(name, _)| users_form.iter().all(|(users, _)| users != name));
    fields.extend(users_form.iter().map(|(name, value)| (name.clone(), value.clone().into())));

    if !fields.is_empty() && headers.any(|(name, value)| CONTENT_TYPE == **name && is_json_type(value)) {
        let mut body = Vec::new();
        write_json(
            &Datum::Object(fields.into_iter().map(|(name, value)| (name.into(), value)).collect()),
            &mut body,
        );
        return Request::post_encoded(&request.url, String::from_utf8_lossy(&body).into_owned());
    }
    as_text(&fields).fold(Request::get(&request.url), |request, (name, value)| request.form(&name, &value))
}

fn is_json_type(content_type: &str) -> bool {
    let essence = essence(content_type);
    essence.ends_with("/json") || essence.ends_with("+json")
}

fn as_text(pairs: &[(String, Datum<'static>)]) -> impl Iterator<Item = (String, String)> {
    pairs.iter().filter_map(|(name, value)| Some((name.clone(), value.to_text()?.into_owned())))
}
