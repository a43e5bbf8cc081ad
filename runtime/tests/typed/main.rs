//! The conversions of typed fields.

mod corpus;
mod dates;
mod durations;
mod scalars;
mod times;

use scrapec_runtime::jiff::tz::TimeZone;
use scrapec_runtime::value::typed;

/// Checks each line of the form `text => outcome`. An outcome that starts with `!` is a part of the error.
#[track_caller]
fn check<T: ToString>(convert: impl Fn(&str) -> Result<T, &'static str>, cases: &str) {
    let wrong = Vec::from_iter(cases.trim().lines().filter_map(|case| {
        let (text, expected) = case.trim().rsplit_once(" => ").unwrap();
        let found = convert(text).map(|value| value.to_string());
        let is_right = match (&found, expected.strip_prefix('!')) {
            (Err(error), Some(part)) => error.ends_with(part),
            (found, _) => found.as_deref() == Ok(expected),
        };
        (!is_right).then(|| format!("{}, but got {found:?}", case.trim()))
    }));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Whether any conversion reads `text`.
fn converts(text: &str) -> bool {
    let (date, datetime) = (typed::date(text), typed::datetime(text, &TimeZone::UTC));
    assert!(date.is_ok() || datetime.is_err(), "{text:?}");
    date.is_ok() | typed::duration(text).is_ok() | typed::int(text, "").is_ok()
}

#[test]
fn no_text_makes_a_conversion_panic() {
    let pieces = "0|4|04|12|31|99|2026|9999|20260304|99999999999999999999|-|−|+|:|.|,|/| |\u{A0}|T|P|PT|S|W|Z|h|min|\
        pm|p.m.|GMT|ET|ChST|Uhr|März|Mar|de|É|é|½|٣|e|\u{1F}|2026-03-04|9:05|-W";
    let (pieces, mut random) = (Vec::from_iter(pieces.split('|')), fastrand::Rng::with_seed(1));
    let mut text =
        || String::from_iter((0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]));
    assert!((0..30_000).filter(|_| converts(&text())).count() > 10_000);
}

#[test]
fn long_texts_take_linear_time() {
    for piece in ["1", "1 ", "1.", "1:", "1-", "1a", " ", "a", "A", "Mar 1 ", "1 Mar ", "9.05-", "(", "1 h "]
    {
        let filler = piece.repeat(60_000 / piece.len());
        converts(&format!("1{filler}"));
        let text = format!("{filler}; 4 March 2026; {filler}");
        assert_eq!(typed::date(&text).unwrap().to_string(), "2026-03-04", "{piece}");
        converts(&text);
    }
}
