//! Resolves links by RFC 3986, as strings. Links on real pages are seldom valid URIs, and nothing
//! in them may be checked, encoded or normalised, which rules out the URL crates.

use std::borrow::Cow;
use std::fmt::Write;

use crate::{Area, Context, Page, Text};

/// `reference` resolved against the base URL that holds where it was `found`.
pub fn absolute<'a>(reference: Text<'a>, found: Area, page: &mut Page<'_>) -> Text<'a> {
    resolve(reference, page.base_url(found))
}

/// As [`absolute`], for a link to follow: an empty one stays empty, and so is dead.
pub fn link<'a>(reference: Text<'a>, found: Area, page: &mut Page<'_>) -> Text<'a> {
    if reference.trim().is_empty() { Cow::Borrowed("") } else { absolute(reference, found, page) }
}

/// `reference`, trimmed and resolved against `base` unless that is empty. Even an absolute one loses
/// its dot segments, and spaces and all but ASCII are percent-encoded in the path and the fragment.
pub fn encoded_absolute<'a>(reference: &str, base: &str) -> Text<'a> {
    let resolved = resolve(reference.trim_ascii().into(), Some(base).filter(|base| !base.is_empty()));
    let Parts { scheme, authority, path, query, fragment } = Parts::of(&resolved);
    let mut url = String::with_capacity(resolved.len()) + scheme + authority;
    if has_scheme(reference.trim_ascii()) {
        push_without_dots(&encoded(path), &mut url);
    } else {
        url.push_str(&encoded(path));
    }
    Cow::Owned(url + query + &encoded(fragment))
}

fn encoded(part: &str) -> Cow<'_, str> {
    let stays = |byte: u8| byte.is_ascii() && byte != b' ';
    if part.bytes().all(stays) {
        return Cow::Borrowed(part);
    }
    let mut text = String::new();
    for byte in part.bytes() {
        if stays(byte) { text.push(byte.into()) } else { _ = write!(text, "%{byte:02X}") }
    }
    Cow::Owned(text)
}

/// The input's URL, or nothing if it is not known.
pub fn own_url<'a>(context: &Context) -> Text<'a> {
    Cow::Owned(context.base_url.clone().unwrap_or_default())
}

/// The base URL of a whole page, or nothing if it is not known.
pub fn base_url<'a>(page: &Page<'_>) -> Text<'a> {
    Cow::Owned(page.document_base_url().unwrap_or_default().to_owned())
}

pub(crate) fn resolve<'a>(reference: Text<'a>, base: Option<&str>) -> Text<'a> {
    let Some(base) = base.filter(|_| !has_scheme(&reference)) else { return reference };
    // The base may come from the page, and is copied for each link.
    if base.len() > 256 && !crate::steps::take_text(base.len()) {
        return reference;
    }
    if reference.is_empty() {
        return Cow::Owned(base.to_owned());
    }
    let mut url = String::with_capacity(base.len() + reference.len() + 1);
    let (base, reference) = (Parts::of(base), Parts::of(&reference));
    url.push_str(base.scheme);
    url.push_str(if reference.authority.is_empty() { base.authority } else { reference.authority });
    let mut query = reference.query;
    if !reference.authority.is_empty() || reference.path.starts_with('/') {
        push_without_dots(reference.path, &mut url);
    } else if reference.path.is_empty() {
        url.push_str(base.path);
        query = if query.is_empty() { base.query } else { query };
    } else {
        let folder = match base.path.rfind('/') {
            Some(slash) => &base.path[..=slash],
            None if base.authority.is_empty() => "",
            None => "/",
        };
        push_without_dots(&[folder, reference.path].concat(), &mut url);
    }
    url.push_str(query);
    url.push_str(reference.fragment);
    Cow::Owned(url)
}

pub(crate) fn has_scheme(url: &str) -> bool {
    scheme_length(url) > 0
}

/// Whether `url` is absolute, http or https, and has a host.
pub(crate) fn is_http(url: &str) -> bool {
    let Parts { scheme, authority, .. } = Parts::of(url);
    (scheme.eq_ignore_ascii_case("http:") || scheme.eq_ignore_ascii_case("https:"))
        && authority.len() > "//".len()
}

/// With its colon.
fn scheme_length(url: &str) -> usize {
    let length = url.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
    if url.starts_with(|c: char| c.is_ascii_alphabetic()) && url[length..].starts_with(':') {
        length + 1
    } else {
        0
    }
}

/// The five parts of a reference, each with its punctuation, so that an absent part is empty.
struct Parts<'a> {
    scheme: &'a str,
    authority: &'a str,
    path: &'a str,
    query: &'a str,
    fragment: &'a str,
}

impl<'a> Parts<'a> {
    fn of(url: &'a str) -> Self {
        let cut = |text: &'a str, from: usize, mark: char| {
            text.split_at(text[from..].find(mark).map_or(text.len(), |at| from + at))
        };
        let (scheme, rest) = url.split_at(scheme_length(url));
        let (rest, fragment) = cut(rest, 0, '#');
        let (rest, query) = cut(rest, 0, '?');
        let (authority, path) = if rest.starts_with("//") { cut(rest, 2, '/') } else { ("", rest) };
        Parts { scheme, authority, path, query, fragment }
    }
}

/// Appends `path` with its `.` and `..` segments removed.
fn push_without_dots(path: &str, url: &mut String) {
    let root = url.len() + usize::from(path.starts_with('/'));
    for segment in path.split_inclusive('/') {
        match segment {
            "." | "./" => {}
            ".." | "../" => {
                let above = url[root..].strip_suffix('/').and_then(|path| path.rfind('/'));
                url.truncate(root + above.map_or(0, |slash| slash + 1));
            }
            _ => url.push_str(segment),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::resolve;

    #[test]
    fn references_resolve_without_being_normalised() {
        let cases = [
            ("x", "HTTP://Host:80/one/two/x"),
            ("./x/", "HTTP://Host:80/one/two/x/"),
            ("..", "HTTP://Host:80/one/"),
            ("../../../../x", "HTTP://Host:80/x"),
            ("/./x/../y", "HTTP://Host:80/y"),
            ("x//../y", "HTTP://Host:80/one/two/x/y"),
            ("..x/.y", "HTTP://Host:80/one/two/..x/.y"),
            ("x?a/../b#c/../d", "HTTP://Host:80/one/two/x?a/../b#c/../d"),
            ("?", "HTTP://Host:80/one/two/three?"),
            ("#f", "HTTP://Host:80/one/two/three?q#f"),
            ("//other/x/../y", "HTTP://other/y"),
            ("a b:c %zz", "HTTP://Host:80/one/two/a b:c %zz"),
            ("tel:+1/../2", "tel:+1/../2"),
        ];
        for (reference, expected) in cases {
            assert_eq!(resolve(reference.into(), Some("HTTP://Host:80/one/two/three?q")), expected);
        }
        assert_eq!(resolve("x".into(), Some("http://host")), "http://host/x");
    }
}
