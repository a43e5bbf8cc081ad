//! The parameters of a server's URL.

/// Names are kept in lower case and without `-` and `_`, since each driver spells them its own way.
#[derive(Clone)]
pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    /// Reads `?a=1&b=2`, or the same with `;` as other databases have it.
    pub(super) fn parse(text: &str) -> Parameters {
        let mut text = text.replace("&amp;", "&");
        if text.starts_with(';') || text.to_ascii_lowercase().contains(";password=") {
            text = text.replace(';', "&");
        }
        let pairs =
            text.trim_start_matches('?').split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        Parameters(pairs.map(|(name, value)| (plain(&decode(name)), decode(value))).collect())
    }

    /// The last value of that name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn values_except(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(known, _)| known != name).map(|(_, value)| value.as_str())
    }

    pub(super) fn has_password(&self) -> bool {
        self.0.iter().any(|(name, value)| {
            let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
            (name.ends_with("password") || name == "pwd") && !value.is_empty()
        })
    }

    /// A name without a value is true.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| !matches!(plain(value).as_str(), "false" | "no" | "off" | "0"))
    }
}

pub(super) fn holds_password(text: &str) -> bool {
    text.to_ascii_lowercase().contains("password=")
}

/// A word in lower case, without `-` and `_`.
pub fn plain(word: &str) -> String {
    word.trim().replace(['-', '_'], "").to_ascii_lowercase()
}

/// Undoes percent-encoding, unless that gives no UTF-8.
pub(super) fn decode(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let digits = part.get(..2).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let byte = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(part[if byte.is_some() { 2 } else { 0 }..].bytes());
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.to_owned())
}
