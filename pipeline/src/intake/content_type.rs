//! What headers and names say that a document is.

const XML: &str = "application/xml";
const JSON_LINES: &str = "application/x-ndjson";

const ENDINGS: [(&str, &str); 9] = [
    (".html", "text/html"),
    (".htm", "text/html"),
    (".xml", XML),
    (".rss", XML),
    (".atom", XML),
    (".svg", "image/svg+xml"),
    (".json", "application/json"),
    (".jsonl", JSON_LINES),
    (".ndjson", JSON_LINES),
];

/// The type that counts among the values of `Content-Type`, by the Fetch standard's "extract a MIME type": the
/// last, which keeps the charset of an earlier one of the same type.
pub(crate) fn from_headers<'h>(values: impl Iterator<Item = &'h [u8]>) -> Option<String> {
    let mut found = None::<String>;
    for value in values.map(String::from_utf8_lossy) {
        for text in split_unquoted(&value).map(str::trim).filter(|text| !text.is_empty()) {
            let is_type = |text| !matches!(essence(text).split_once('/'), None | Some(("*", "*")));
            found = match found {
                // A lone `text; charset=koi8-r` is no type, but it is all that there is to go by.
                Some(earlier) if !is_type(text) => Some(earlier),
                Some(earlier) if essence(&earlier) == essence(text) && !has_charset(text) => Some(earlier),
                _ => Some(text.to_owned()),
            };
        }
    }
    found
}

fn split_unquoted(list: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    list.split(move |character| {
        is_quoted ^= character == '"';
        character == ',' && !is_quoted
    })
}

fn has_charset(content_type: &str) -> bool {
    content_type.to_ascii_lowercase().contains("charset=")
}

/// The type without its parameters, in lower case.
pub(crate) fn essence(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

/// What a file's name says, less the ending of its compression.
pub(crate) fn of_name(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let name = [".gz", ".zst", ".zstd"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)).map(|&(_, content_type)| content_type)
}

/// The type of a downloaded file. Its name counts if the header says no more than that it is bytes or text.
pub(crate) fn of_download(header: Option<String>, url: &str) -> Option<String> {
    let declared = header.as_deref().map(essence).unwrap_or_default();
    let subtype = declared.split_once('/').map_or("", |(_, subtype)| subtype.trim_start_matches("x-"));
    let is_vague = matches!(subtype, "" | "plain" | "octet-stream" | "gzip" | "zstd");
    match is_vague.then(|| of_name(url.split(['?', '#']).next()?)).flatten() {
        Some(named) => Some(match header.as_deref().and_then(|header| header.split_once(';')) {
            Some((_, parameters)) => format!("{named};{parameters}"),
            None => named.to_owned(),
        }),
        None => header,
    }
}

/// The type with another charset.
pub(crate) fn with_charset(content_type: Option<&str>, charset: &str) -> String {
    format!("{}; charset={charset}", content_type.map(essence).unwrap_or_default())
}

pub(crate) fn is_json_lines(essence: &str) -> bool {
    let subtype = essence.split_once('/').map(|(_, subtype)| subtype.trim_start_matches("x-"));
    matches!(subtype, Some("ndjson" | "jsonl" | "jsonlines" | "json-lines" | "ldjson"))
}

pub(super) fn is_media(essence: &str) -> bool {
    let is_family = matches!(essence.split('/').next(), Some("image" | "video" | "audio" | "font"));
    (is_family && !essence.ends_with("+xml")) || essence == "application/pdf"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_type_counts_and_keeps_its_charset() {
        for (values, expected) in [
            (&["text/html; charset=gbk", "text/html; charset=utf-8"][..], "text/html; charset=utf-8"),
            (&["text/html; charset=gbk", "text/html"], "text/html; charset=gbk"),
            (&["text/plain; charset=gbk, text/html"], "text/html"),
            (&["text/xml", "", "*/*", "none"], "text/xml"),
            (&["text/html; note=\"a, b/c\""], "text/html; note=\"a, b/c\""),
        ] {
            assert_eq!(from_headers(values.iter().map(|value| value.as_bytes())).as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_download_goes_by_its_name_only_if_its_header_is_vague() {
        let of = |header: Option<&str>, url| of_download(header.map(Into::into), url);
        assert_eq!(of(Some("application/x-gzip"), "http://a/b.XML.gz?c=.json").as_deref(), Some(XML));
        assert_eq!(
            of(Some("text/plain; charset=gbk"), "http://a/b.xml").unwrap(),
            format!("{XML}; charset=gbk")
        );
        assert_eq!(of(Some("text/html"), "http://a/b.xml").as_deref(), Some("text/html"));
        assert_eq!(of(None, "http://a/b"), None);
    }
}
