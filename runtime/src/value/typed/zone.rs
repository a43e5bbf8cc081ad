//! Reads the zone after a time.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

use super::scan::{digits, number_after, word};
use crate::time_zone;
use crate::value::datum::{standard_instant, strptime};

/// With their hours ahead of UTC.
const EUROPEAN: [(&str, i32); 3] = [("CET", 1), ("CEST", 2), ("BST", 1)];
/// These follow summer time.
const REGIONS: [(&str, &str); 4] = [
    ("ET", "America/New_York"),
    ("CT", "America/Chicago"),
    ("MT", "America/Denver"),
    ("PT", "America/Los_Angeles"),
];
/// The tz database's other abbreviations, many of which have several meanings.
const OTHERS: &str = "ACDT ACST ADDT ADT AEDT AEST AHDT AHST AKDT AKST AMT APT AST AWDT AWST AWT BDST BDT BMT \
    CAST CAT CEMT CMT CPT CWT DMT EAT EEST EET EMT EPT EWT FFMT FMT GDT GST HDT HKST HKT HKWT HMT HPT HST HWT \
    IDDT IDT IMT IST JDT JMT JST KDT KMT KST LMT LST MDST MEST MET MMT MPT MSD MSK MWT NDDT NDT NPT NST NWT \
    NZDT NZMT NZST PKST PKT PLMT PMMT PMT PPMT PPT PWT QMT RMT SAST SDMT SJMT SMT SST TBMT TMT WAST WAT WEMT \
    WEST WET WIB WIT WITA WMT YDDT YDT YPT YST YWT";
/// Guam's is the only one that is not all capitals.
const CHAMORRO: &str = "ChST";

#[derive(Clone, Copy)]
pub(super) enum Zone {
    /// So many seconds ahead of UTC.
    Fixed(i32),
    Region(&'static str),
    /// Something that is a zone, but whose offset cannot be told.
    Unknown,
}

/// The instant of a local time in its `zone`, or else in the `default` one.
pub(super) fn instant(
    local: DateTime,
    zone: Option<Zone>,
    default: &TimeZone,
) -> Result<Timestamp, &'static str> {
    let instant = match zone {
        Some(Zone::Fixed(seconds)) => {
            Offset::from_seconds(seconds).and_then(|offset| offset.to_timestamp(local)).ok()
        }
        Some(Zone::Region(name)) => time_zone(name).and_then(|region| standard_instant(local, &region)),
        Some(Zone::Unknown) => return Err("a date and time, since its zone is unknown or ambiguous"),
        None => standard_instant(local, default),
    };
    instant.ok_or("a date and time, since it is out of range")
}

/// The zone that starts `text`. `et` and `est` are words too, so a name in lower case must end the text.
pub(super) fn after(text: &str) -> Option<(Zone, &str)> {
    let (name, rest) = word(after_gap(text));
    let is_prose = name.contains(char::is_lowercase) && !rest.is_empty() && !is_universal(name);
    after_in_any_case(text).filter(|(zone, _)| !is_prose || matches!(zone, Zone::Unknown))
}

/// As [`after`], where prose is unlikely.
pub(super) fn after_in_any_case(text: &str) -> Option<(Zone, &str)> {
    let text = after_gap(text);
    if let Some((zone, rest)) = offset(text) {
        // `+5` and `+100` are more likely counts.
        let written = &text[..text.len() - rest.len()];
        return (written.contains(':') || matches!(written.chars().count(), 3 | 5)).then_some((zone, rest));
    }
    let (name, rest) = word(text);
    if is_universal(name) {
        return offset(rest.trim_start()).or(Some((Zone::Fixed(0), rest)));
    }
    named(name).map(|zone| (zone, rest)).or_else(|| Some((Zone::Unknown, text.strip_prefix(CHAMORRO)?)))
}

fn after_gap(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ',' | '(' | '['))
}

/// Whether an offset may follow this name.
pub(super) fn is_universal(name: &str) -> bool {
    name.eq_ignore_ascii_case("UTC") || name.eq_ignore_ascii_case("GMT")
}

fn named(name: &str) -> Option<Zone> {
    // With one capital it starts a sentence, as in `Est. 5 min`.
    if name.is_empty() || (name.contains(char::is_uppercase) && name.contains(char::is_lowercase)) {
        return None;
    }
    let fixed = strptime::ZONES.iter().chain(&EUROPEAN).find(|(known, _)| known.eq_ignore_ascii_case(name));
    let region = || REGIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    fixed
        .map(|(_, hours)| Zone::Fixed(hours * 3600))
        .or_else(|| region().map(|(_, region)| Zone::Region(region)))
        .or_else(|| OTHERS.split(' ').any(|other| other == name).then_some(Zone::Unknown))
}

/// `+1`, `+01`, `+0100` or `+01:00`.
pub(super) fn offset(text: &str) -> Option<(Zone, &str)> {
    let (run, rest) = Some(digits(text.strip_prefix(['+', '-', '−'])?)).filter(|(run, _)| !run.is_empty())?;
    let value = run.parse::<i32>().unwrap_or(i32::MAX);
    let (hours, (minutes, rest)) = match run.len() {
        1 | 2 => (value, number_after(':', rest, 2..=2).unwrap_or((0, rest))),
        _ => (value / 100, (value % 100, rest)),
    };
    let sign = if text.starts_with('+') { 1 } else { -1 };
    let is_valid = hours < 24 && minutes < 60;
    Some((if is_valid { Zone::Fixed(sign * (hours * 3600 + minutes * 60)) } else { Zone::Unknown }, rest))
}
