//! The parameters of a server's URL.

use percent_encoding::percent_decode_str;

/// Names are kept in lower case and without `-` and `_`, since each driver spells them its own way.
#[derive(Clone)]
pub(super) struct Parameters(Vec<(String, String)>);

impl Parameters {
    /// Reads `?a=1&b=2`, or the same with `;` as other databases have it.
    pub(super) fn parse(text: &str) -> Parameters {
        let mut text = text.replace("&amp;", "&");
        if text.starts_with(';') || text.to_ascii_lowercase().contains(";password=") {
            text = text.replace(';', "&");
        }
        let pairs =
            text.trim_start_matches('?').split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        Parameters(pairs.map(|(name, value)| (plain(name), decode(value))).collect())
    }

    /// The last value of that name.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn values_except(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(known, _)| known != name).map(|(_, value)| value.as_str())
    }

    /// A name without a value is true.
    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| !matches!(plain(value).as_str(), "false" | "no" | "off" | "0"))
    }
}

pub(super) fn holds_password(text: &str) -> bool {
    text.to_ascii_lowercase().contains("password=")
}

pub(super) fn plain(word: &str) -> String {
    word.trim().replace(['-', '_'], "").to_ascii_lowercase()
}

pub(super) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8().map_or_else(|_| text.to_owned(), String::from)
}
