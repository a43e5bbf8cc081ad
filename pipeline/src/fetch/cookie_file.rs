//! The Netscape cookie file, as curl and browsers' exporters write it.

use std::path::Path;
use std::{fs, io};

use cookie_store::{Cookie, CookieDomain, CookieExpiration, RawCookie};
use time::{Duration, OffsetDateTime};
use url::Url;

use super::cookies::{CookieJar, octets};
use super::setup_error::Cause;
use super::urls::parse_host;
use crate::atomic_file::{Access, AtomicFile};

const BOM: &[u8] = b"\xEF\xBB\xBF";
const HEADING: &str = "# Netscape HTTP Cookie File\n";
const HTTP_ONLY: &str = "#HttpOnly_";

/// A missing file is an empty jar.
pub(super) fn load(path: &Path) -> Result<CookieJar, Cause> {
    let text = match fs::read(path) {
        Ok(bytes) => octets::to_text(bytes.strip_prefix(BOM).unwrap_or(&bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        Err(source) => return Err(Cause::Unreadable { what: "cookie jar", path: path.into(), source }),
    };
    let jar = CookieJar::default();
    for (number, line) in (1..).zip(text.lines()) {
        let (line, http_only) = line.strip_prefix(HTTP_ONLY).map_or((line, false), |rest| (rest, true));
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let (cookie, url) = parse_line(line, http_only).map_err(|problem| Cause::CookieFile {
            path: path.into(),
            line: number,
            problem,
        })?;
        jar.load(cookie, &url);
    }
    Ok(jar)
}

pub(super) fn save(jar: &CookieJar, path: &Path) -> io::Result<()> {
    let mut lines: Vec<_> = jar.unexpired().iter().map(format_line).collect();
    lines.sort();
    AtomicFile::replace(path, &octets::to_bytes(&(HEADING.to_owned() + &lines.concat())), Access::Private)
}

/// Gives the cookie, and a URL that could have set it.
fn parse_line(line: &str, http_only: bool) -> Result<(Cookie<'static>, Url), &'static str> {
    let mut fields: Vec<_> = line.split('\t').collect();
    if fields.len() == 6 {
        // An editor has trimmed the tab before an empty value.
        fields.push("");
    }
    let [domain, subdomains, path, secure, expiry, name, value] = fields[..] else {
        return Err("expected seven fields separated by tabs");
    };
    let bad_domain = "the first field is not a domain";
    let domain = String::from_utf8(octets::to_bytes(domain)).map_err(|_| bad_domain)?;
    let host = parse_host(domain.strip_prefix('.').unwrap_or(&domain)).ok_or(bad_domain)?;
    let url = Url::parse(&format!("https://{host}/")).map_err(|_| bad_domain)?;

    let mut raw = RawCookie::new(name.to_owned(), value.to_owned());
    raw.set_path(path.to_owned());
    raw.set_http_only(http_only);
    raw.set_secure(parse_flag(secure)?);
    raw.set_expires(parse_expiry(expiry)?);
    let mut cookie = Cookie::try_from_raw_cookie(&raw, &url).map_err(|_| bad_domain)?;
    if parse_flag(subdomains)? {
        cookie.domain = CookieDomain::Suffix(host.to_string());
    }
    Ok((cookie, url))
}

fn parse_flag(text: &str) -> Result<bool, &'static str> {
    text.to_ascii_lowercase().parse().map_err(|_| "the second and fourth fields must be TRUE or FALSE")
}

/// Exporters write a session cookie as 0, -1 or nothing, and some give fractions of a second.
fn parse_expiry(text: &str) -> Result<Option<OffsetDateTime>, &'static str> {
    if text.is_empty() {
        return Ok(None);
    }
    let seconds = text.parse::<f64>().map_err(|_| "the fifth field is not a time in seconds")? as i64;
    Ok((seconds > 0).then(|| OffsetDateTime::UNIX_EPOCH.saturating_add(Duration::seconds(seconds))))
}

fn format_line(cookie: &Cookie<'_>) -> String {
    let flag = |set| if set { "TRUE" } else { "FALSE" };
    let subdomains = matches!(cookie.domain, CookieDomain::Suffix(_));
    let expiry = match cookie.expires {
        CookieExpiration::AtUtc(time) => time.unix_timestamp(),
        CookieExpiration::SessionEnd => 0,
    };
    format!(
        "{}{}{}\t{}\t{}\t{}\t{expiry}\t{}\t{}\n",
        if cookie.http_only() == Some(true) { HTTP_ONLY } else { "" },
        if subdomains { "." } else { "" },
        String::from(&cookie.domain).trim_matches(['[', ']']),
        flag(subdomains),
        &*cookie.path,
        flag(cookie.secure() == Some(true)),
        cookie.name(),
        cookie.value(),
    )
}
