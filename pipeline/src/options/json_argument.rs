//! Reads JSON from the command line.

use scrapec_runtime::json::{self, Json};
use scrapec_runtime::{Context, Datum};

pub(super) fn parse(text: &str) -> Option<Datum<'static>> {
    let mut value = serde_json::from_str(text).ok()?;
    keep_digits(&mut value, &json::read(text.into(), &Context::new()));
    Some(value)
}

/// What is not JSON is text.
pub(super) fn parse_or_text(text: &str) -> Datum<'_> {
    parse(text).unwrap_or_else(|| text.into())
}

/// An integer too long for 64 bits, which a float would round, is text, as it is in a document.
fn keep_digits(value: &mut Datum<'static>, written: &Json<'_>) {
    match value {
        Datum::Float(_) => {
            if let Some(digits) = json::spelling(written).filter(|digits| !digits.contains(['.', 'e', 'E'])) {
                *value = digits.into_owned().into();
            }
        }
        Datum::List(items) => items
            .iter_mut()
            .zip(json::elements(written))
            .for_each(|(item, written)| keep_digits(item, &written)),
        Datum::Object(members) => {
            members.iter_mut().for_each(|(key, member)| keep_digits(member, &json::member(written, key)))
        }
        _ => {}
    }
}
