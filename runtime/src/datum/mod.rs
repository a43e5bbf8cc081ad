//! A value whose type is known only when a document is read.

mod access;
mod deserialize;
pub(crate) mod order;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use serde::{Serialize, Serializer};

use crate::Text;

/// A value of any type that a pattern can give.
#[derive(Clone, Debug, Default, PartialEq)]
// With a narrow tag, a move copies from odd offsets, which stalls the processor.
#[repr(u64)]
pub enum Datum<'a> {
    /// Nothing.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A float.
    Float(f64),
    /// Text.
    Text(Text<'a>),
    /// An instant, in whole seconds.
    Timestamp(Timestamp),
    /// A day.
    Date(Date),
    /// A time of day, in whole seconds.
    Time(Time),
    /// A length of time.
    Duration(Seconds),
    /// Any number of values.
    List(Vec<Datum<'a>>),
    /// Named values, in order.
    Object(Vec<(Text<'a>, Datum<'a>)>),
}

/// A length of time, which is output as a number of seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seconds(pub i64);

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl Serialize for Datum<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Datum::Null => serializer.serialize_none(),
            Datum::Bool(value) => value.serialize(serializer),
            Datum::Int(value) => value.serialize(serializer),
            Datum::Float(value) => value.serialize(serializer),
            Datum::Text(value) => value.serialize(serializer),
            Datum::Timestamp(value) => value.serialize(serializer),
            Datum::Date(value) => value.serialize(serializer),
            Datum::Time(value) => value.serialize(serializer),
            Datum::Duration(value) => value.serialize(serializer),
            Datum::List(items) => items.serialize(serializer),
            Datum::Object(members) => {
                serializer.collect_map(members.iter().map(|(name, value)| (name, value)))
            }
        }
    }
}
