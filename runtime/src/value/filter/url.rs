//! Resolves links to what a browser would request, as strings. Links on real pages are seldom valid
//! URIs, and the languages leave most of their spelling alone, which rules out the URL crates.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{EncoderResult, Encoding, UTF_8};

use super::{all_bytes, part_of};
use crate::{Text, budget};

/// The URL that a browser would request for `link` on a page in `charset`, or nothing if the link is blank.
///
/// Without a `base`, a relative link stays relative. Spaces and all but ASCII are percent-encoded in the
/// path and the fragment. Nothing else is normalised, so parse the result to compare it with another.
pub fn resolve_link(link: &str, base: Option<&str>, charset: &'static Encoding) -> String {
    let link = resolve(link.into(), base, charset);
    let (scheme, rest) = link.split_at(scheme_length(&link));
    let resolved = match base {
        // `http:page` is relative on an http site.
        Some(base)
            if is_http_scheme(scheme)
                && !rest.starts_with("//")
                && scheme_of(base).eq_ignore_ascii_case(scheme) =>
        {
            Cow::Owned(joined(rest, base))
        }
        _ => link,
    };
    let Parts { scheme, authority, path, query, fragment } = Parts::of(&resolved);
    let has_dots = !scheme.is_empty() && path.starts_with('/') && path.contains("/.");
    if !has_dots && all_bytes(&resolved, is_kept) {
        return resolved.into_owned();
    }
    let mut url = String::with_capacity(resolved.len()) + scheme + authority;
    if has_dots {
        push_without_dots(&encoded(path), &mut url);
    } else {
        url.push_str(&encoded(path));
    }
    url + query + &encoded(fragment)
}

/// Whether [`resolve_link`] leaves a link as it is, if it is absolute or has no base.
#[inline]
pub(crate) fn is_plain(link: &str) -> bool {
    let bytes = link.as_bytes();
    let has_dots = bytes
        .iter()
        .zip(bytes.iter().skip(1))
        .fold(false, |any, (&one, &next)| any | (one == b'/') & (next == b'.'));
    !has_dots && all_bytes(link, |byte| byte.is_ascii_graphic() & (byte != b'\\'))
}

/// What every kind of link goes through.
pub(crate) fn resolve<'a>(link: Text<'a>, base: Option<&str>, charset: &'static Encoding) -> Text<'a> {
    let base = base.filter(|base| pay_for(base));
    let mut link = cleaned(link, base);
    if charset != UTF_8 && !link.is_ascii() && is_for_http(&link, base) {
        link = Cow::Owned(with_query_in(charset, &link));
    }
    match base {
        Some(base) if !link.is_empty() && !has_scheme(&link) => Cow::Owned(joined(&link, base)),
        _ => link,
    }
}

/// A base may come from the page, and is read for each link. False if the steps have run out.
pub(crate) fn pay_for(base: &str) -> bool {
    base.len() <= 256 || budget::take_text(base.len())
}

/// A link as a browser reads it before it resolves it.
pub(crate) fn cleaned<'a>(link: Text<'a>, base: Option<&str>) -> Text<'a> {
    const BREAKS: [char; 3] = ['\t', '\n', '\r'];
    if all_bytes(&link, |byte| (byte > b' ') & (byte != b'\\')) {
        return link;
    }
    let mut link = part_of(link, |link| link.trim_matches(|c| c <= ' '));
    if link.contains(BREAKS) {
        link = Cow::Owned(link.replace(BREAKS, ""));
    }
    let (start, rest) = link.split_at(link.find(['?', '#']).unwrap_or(link.len()));
    if start.contains('\\') && is_for_http(&link, base) {
        Cow::Owned(start.replace('\\', "/") + rest)
    } else {
        link
    }
}

/// Whether the scheme of `link`, or else that of `base`, is http or https.
fn is_for_http(link: &str, base: Option<&str>) -> bool {
    is_http_scheme(scheme_of(base.filter(|_| !has_scheme(link)).unwrap_or(link)))
}

fn is_http_scheme(scheme: &str) -> bool {
    scheme.eq_ignore_ascii_case("http:") || scheme.eq_ignore_ascii_case("https:")
}

/// `link` with what is not ASCII in its query percent-encoded in a legacy `charset`.
#[cold]
fn with_query_in(charset: &'static Encoding, link: &str) -> String {
    let Parts { scheme, authority, path, mut query, fragment } = Parts::of(link);
    // A page in UTF-16 sends UTF-8.
    if charset.output_encoding() == UTF_8 {
        return link.to_owned();
    }
    let mut url = [scheme, authority, path].concat();
    while let Some(start) = query.find(|c: char| !c.is_ascii()) {
        let end = query[start..].find(|c: char| c.is_ascii()).map_or(query.len(), |length| start + length);
        url.push_str(&query[..start]);
        push_in_charset(charset, &query[start..end], &mut url);
        query = &query[end..];
    }
    url + query + fragment
}

fn push_in_charset(charset: &'static Encoding, mut text: &str, url: &mut String) {
    let (mut encoder, mut bytes) = (charset.new_encoder(), [0; 64]);
    loop {
        let (result, read, written) = encoder.encode_from_utf8_without_replacement(text, &mut bytes, true);
        // The later bytes of a character can be ASCII.
        push_encoded(&bytes[..written], |byte| byte.is_ascii_graphic() && !b"\"#'<>".contains(&byte), url);
        text = &text[read..];
        match result {
            EncoderResult::InputEmpty => return,
            EncoderResult::OutputFull => {}
            EncoderResult::Unmappable(c) => _ = write!(url, "%26%23{}%3B", u32::from(c)),
        }
    }
}

fn is_kept(byte: u8) -> bool {
    byte.is_ascii() & (byte != b' ')
}

/// A path or fragment with its spaces and all but ASCII percent-encoded.
fn encoded(part: &str) -> Cow<'_, str> {
    if all_bytes(part, is_kept) {
        return Cow::Borrowed(part);
    }
    let mut text = String::new();
    push_encoded(part.as_bytes(), is_kept, &mut text);
    Cow::Owned(text)
}

fn push_encoded(bytes: &[u8], is_kept: impl Fn(u8) -> bool, url: &mut String) {
    for &byte in bytes {
        if is_kept(byte) { url.push(byte.into()) } else { _ = write!(url, "%{byte:02X}") }
    }
}

/// A `reference` resolved by RFC 3986, as one that has no scheme.
fn joined(reference: &str, base: &str) -> String {
    let mut url = String::with_capacity(base.len() + reference.len() + 1);
    let (base, reference) = (Parts::of(base), Parts::after("", reference));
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
    url + reference.fragment
}

/// Whether a browser takes `url` for a base.
pub(crate) fn can_be_base(url: &str) -> bool {
    !["", "data:", "javascript:"].iter().any(|scheme| scheme_of(url).eq_ignore_ascii_case(scheme))
}

fn has_scheme(url: &str) -> bool {
    scheme_length(url) > 0
}

/// Whether `url` is absolute, http or https, and has a host.
pub(crate) fn is_http(url: &str) -> bool {
    let Parts { scheme, authority, .. } = Parts::of(url);
    is_http_scheme(scheme) && authority.len() > "//".len()
}

/// With its colon, or else empty.
fn scheme_of(url: &str) -> &str {
    &url[..scheme_length(url)]
}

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
        let (scheme, rest) = url.split_at(scheme_length(url));
        Parts::after(scheme, rest)
    }

    fn after(scheme: &'a str, rest: &'a str) -> Self {
        let cut = |text: &'a str, from: usize, mark: char| {
            text.split_at(text[from..].find(mark).map_or(text.len(), |at| from + at))
        };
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
    use encoding_rs::{ISO_2022_JP, SHIFT_JIS, UTF_8, UTF_16LE, WINDOWS_1252};

    use super::{resolve, resolve_link};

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
            assert_eq!(resolve(reference.into(), Some("HTTP://Host:80/one/two/three?q"), UTF_8), expected);
        }
        assert_eq!(resolve("x".into(), Some("http://host"), UTF_8), "http://host/x");
    }

    #[test]
    fn a_link_is_what_a_browser_requests() {
        let cases = [
            (" \u{1}\n", ""),
            ("\u{1} a\tb\r\n/c d ", "https://host/one/ab/c%20d"),
            ("https:x", "https://host/one/x"),
            ("HTTPS:\\x", "https://host/x"),
            ("https:a:b", "https://host/one/a:b"),
            ("http:x", "http:x"),
            ("HTTP://Other:80/a/../.b", "HTTP://Other:80/.b"),
            ("\\\\other\\é?é \\#é\\", "https://other/%C3%A9?é \\#%C3%A9\\"),
            ("javascript:go('a/../b\\c')", "javascript:go('a/../b\\c')"),
        ];
        for (link, expected) in cases {
            assert_eq!(resolve_link(link, Some("https://host/one/two"), UTF_8), expected, "{link:?}");
        }
        assert_eq!(resolve_link(" a\\b/../é ", None, UTF_8), "a\\b/../%C3%A9");
    }

    #[test]
    fn a_query_is_in_the_charset_of_the_page() {
        let cases = [
            (WINDOWS_1252, "?é=ж&x= ", "?%E9=%26%231078%3B&x="),
            (SHIFT_JIS, "?q=テ表", "?q=%83e%95\\"),
            (ISO_2022_JP, "?q=あa", "?q=%1B$B$%22%1B(Ba"),
            (UTF_16LE, "?é", "?é"),
        ];
        for (charset, link, expected) in cases {
            assert_eq!(resolve_link(link, Some("http://host/"), charset), format!("http://host/{expected}"));
        }
        assert_eq!(
            resolve_link("mailto:a?subject=é", Some("http://host/"), WINDOWS_1252),
            "mailto:a?subject=é"
        );
    }
}
