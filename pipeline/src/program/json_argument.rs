//! Reads JSON from the command line. An object's members stay in their written order.

use std::fmt;

use scrapec_runtime::{Datum, Text};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

pub(super) fn parse(text: &str) -> Option<Datum<'static>> {
    serde_json::from_str(text).ok().map(|Parsed(value)| value)
}

/// What is not JSON is text. So is an integer too long for 64 bits, which a float would round.
pub(super) fn parse_or_text(text: &str) -> Datum<'_> {
    let is_rounded = |value: &Datum<'_>| matches!(value, Datum::Float(_)) && !text.contains(['.', 'e', 'E']);
    parse(text).filter(|value| !is_rounded(value)).unwrap_or_else(|| text.into())
}

struct Parsed(Datum<'static>);

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Parsed)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Datum<'static>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Datum::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Datum::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(Datum::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        Ok(i64::try_from(value).map_or(Datum::Float(value as f64), Datum::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(Datum::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Self::Value, E> {
        Ok(value.to_owned().into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Parsed(item)) = list.next_element()? {
            items.push(item);
        }
        Ok(Datum::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut members: Vec<(Text<'static>, _)> = Vec::new();
        while let Some((name, Parsed(value))) = object.next_entry::<String, _>()? {
            match members.iter_mut().find(|(known, _)| *known == name) {
                Some((_, earlier)) => *earlier = value,
                None => members.push((name.into(), value)),
            }
        }
        Ok(Datum::Object(members))
    }
}
