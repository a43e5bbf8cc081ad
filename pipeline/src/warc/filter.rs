//! Which of an archive's responses are wanted.

use std::ops::RangeInclusive;
use std::str::FromStr;

use regex::Regex;

use crate::intake::content_type;

/// The choice of responses. By default it is those with a 2xx status and an HTML, XML or JSON body.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(about = None, long_about = None, next_help_heading = "Archives")]
pub struct Filter {
    /// Read only the responses whose URL has a match for this regex; repeatable
    #[arg(long, value_name = "REGEX")]
    pub url_match: Vec<Regex>,

    /// Read the responses with these statuses, such as 200,404 or 3xx or 200-299 or any [default: 2xx]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub status: Vec<StatusRange>,

    /// Read the responses of these types, such as text/plain or text/* or any [default: HTML, XML and JSON]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_mime)]
    pub mime: Vec<String>,
}

impl Filter {
    pub(super) fn takes_url(&self, url: &str) -> bool {
        self.url_match.is_empty() || self.url_match.iter().any(|regex| regex.is_match(url))
    }

    pub(super) fn takes_status(&self, status: u16) -> bool {
        match &self.status[..] {
            [] => (200..300).contains(&status),
            ranges => ranges.iter().any(|range| range.0.contains(&status)),
        }
    }

    pub(super) fn takes_type(&self, content_type: &str) -> bool {
        let essence = content_type::essence(content_type);
        let (family, subtype) = essence.split_once('/').unwrap_or((&essence, ""));
        if self.mime.is_empty() {
            let is_document = matches!(subtype.rsplit('+').next(), Some("html" | "xml" | "json"));
            return (is_document && family != "image") || content_type::is_json_lines(&essence);
        }
        let is = |wanted: &str, actual: &str| wanted == "*" || wanted.eq_ignore_ascii_case(actual);
        let mut wanted = self.mime.iter().filter_map(|mime| mime.split_once('/'));
        wanted.any(|wanted| is(wanted.0, family) && is(wanted.1, subtype))
    }
}

/// HTTP statuses, written as `404`, `4xx`, `400-403` or `any`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatusRange(pub RangeInclusive<u16>);

/// The text is no [`StatusRange`].
#[derive(Debug, thiserror::Error)]
#[error("expected a status such as 404, 4xx, 400-403 or any")]
pub struct ParseStatusError;

impl FromStr for StatusRange {
    type Err = ParseStatusError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        if matches!(&*text, "any" | "all" | "*") {
            return Ok(StatusRange(0..=u16::MAX));
        }
        let (low, high) = text.split_once('-').unwrap_or((&text, &text));
        let bound = |text: &str, digit| {
            let digits = text.trim_end_matches('x');
            format!("{digits}{}", str::repeat(digit, text.len() - digits.len())).parse().ok()
        };
        match bound(low, "0").zip(bound(high, "9")) {
            Some((low @ 100.., high @ ..1000)) if low <= high => Ok(StatusRange(low..=high)),
            _ => Err(ParseStatusError),
        }
    }
}

fn parse_mime(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "any" | "all" | "*" => Ok("*/*".to_owned()),
        mime if mime.contains('/') && !mime.contains(';') => Ok(mime.to_owned()),
        _ => Err("expected a type such as text/plain, text/* or any"),
    }
}
