//! One entry of a list of URLs, and how it is written on a line or in a cell.

use std::io;

use url::Url;

use crate::fetch::urls::{parse_http, without_userinfo};

/// One entry of a list.
pub(crate) struct Listed {
    /// With any userinfo.
    pub(crate) url: Url,
    /// The URL as it is written, less its fragment and userinfo.
    pub(crate) source: String,
    /// The body of a POST.
    pub(crate) form: Option<String>,
    pub(crate) is_sitemap: bool,
}

impl Listed {
    /// The error does not repeat the text, which may hold a password.
    pub(crate) fn parse(text: &str, is_sitemap: bool) -> Result<Listed, String> {
        let text = text.split('#').next().unwrap_or_default().trim();
        if !text.contains("://") {
            return Err("not a URL: it must begin with http:// or https://".to_owned());
        }
        if [" http://", " https://"].iter().any(|start| text.contains(start)) {
            return Err("more than one URL; give each a line of its own".to_owned());
        }
        let source = if text.contains('@') { without_userinfo(text) } else { text.to_owned() };
        Ok(Listed {
            url: parse_http(text).map_err(|error| error.to_string())?,
            source,
            form: None,
            is_sitemap,
        })
    }
}

/// An entry that cannot be used. It does not repeat the entry, which may hold a password.
#[derive(Debug, thiserror::Error)]
#[error("{unit} {number}: {problem}")]
pub(crate) struct BadEntry {
    /// What `number` counts, such as `line` or `row`.
    pub(crate) unit: &'static str,
    pub(crate) number: u64,
    pub(crate) problem: String,
}

impl BadEntry {
    /// For `map_err`.
    pub(super) fn at(unit: &'static str, number: u64) -> impl FnOnce(String) -> BadEntry {
        move |problem| BadEntry { unit, number, problem }
    }
}

pub(crate) type Item = Result<Listed, BadEntry>;

pub(super) type Visitor<'a> = dyn FnMut(Item) -> io::Result<()> + 'a;

/// Whether text that stands above the first URL is a title or a heading, and no URL that lacks its scheme.
pub(super) fn is_title(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    first_word != "POST" && !text.contains("://") && !first_word.trim_end_matches('.').contains(['.', '/'])
}

/// `URL` or `POST URL BODY`. Anything after a tab is a note.
pub(super) fn parse_line(line: &[u8]) -> Option<Result<Listed, String>> {
    let line = match str::from_utf8(line) {
        Ok(line) => line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'),
        Err(_) if line.trim_ascii_start().starts_with(b"#") => return None,
        Err(_) => return Some(Err("not UTF-8; save the list as UTF-8".to_owned())),
    };
    if line.starts_with('#') || line.trim_matches([',', ';', '"']).is_empty() {
        return None;
    }
    Some(match line.split_once([' ', '\t']) {
        Some((method, rest)) if method.eq_ignore_ascii_case("POST") => {
            let (url, form) = rest.trim_start().split_once([' ', '\t']).unwrap_or((rest, ""));
            Listed::parse(url, false)
                .map(|listed| Listed { form: Some(form.trim_start().to_owned()), ..listed })
        }
        Some(("GET", url)) => Listed::parse(url, false),
        _ => Listed::parse(unquoted(line.split('\t').next()?), false),
    })
}

fn unquoted(text: &str) -> &str {
    let inside = |(open, close)| text.strip_prefix(open)?.rsplit_once(close)?.0.split("\",").next();
    [('"', '"'), ('\'', '\''), ('<', '>')].into_iter().find_map(inside).unwrap_or(text)
}
