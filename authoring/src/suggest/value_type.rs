//! The types that a field can be asked to have.

use scrapec::Context;
use scrapec::runtime::convert;
use serde_json::Value;

/// The types whose values can be typed in as examples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Text,
    Lines,
    Url,
    Number,
    Int,
    Bool,
    Date,
    Datetime,
    Duration,
}

impl ValueType {
    pub const ALL: [ValueType; 9] = {
        use ValueType::*;
        [Text, Lines, Url, Number, Int, Bool, Date, Datetime, Duration]
    };

    /// As GraphQuery declares it.
    pub fn name(self) -> &'static str {
        match self {
            ValueType::Text => "text",
            ValueType::Lines => "lines",
            ValueType::Url => "url",
            ValueType::Number => "number",
            ValueType::Int => "int",
            ValueType::Bool => "bool",
            ValueType::Date => "date",
            ValueType::Datetime => "datetime",
            ValueType::Duration => "duration",
        }
    }

    /// Whether a page can spell one value in many ways.
    pub fn is_converted(self) -> bool {
        !matches!(self, ValueType::Text | ValueType::Lines | ValueType::Url)
    }

    /// Whether JSON has its values as strings.
    pub fn is_quoted(self) -> bool {
        !matches!(self, ValueType::Number | ValueType::Int | ValueType::Bool | ValueType::Duration)
    }

    /// The decimal marks or the formats to read a page with, in turn. The first is none.
    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            ValueType::Number => &["", ","],
            ValueType::Date => &["", "%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y"],
            _ => &[""],
        }
    }

    /// The value that a field of this type gives for `text`, as [`printed`]. With the name of a `field`, a
    /// text that does not convert leaves a warning.
    pub fn read(self, text: &str, argument: &str, field: &str, context: &mut Context) -> Option<String> {
        Some(match self {
            ValueType::Text | ValueType::Lines | ValueType::Url => text.to_owned(),
            ValueType::Number => printed(&convert::number(text, argument, field, context)?.into()),
            ValueType::Int => convert::int(text, argument, field, context)?.to_string(),
            ValueType::Bool => convert::bool(text, field, context)?.to_string(),
            ValueType::Date => convert::date(text, argument, field, context)?.to_string(),
            ValueType::Datetime => convert::datetime(text, argument, field, context)?.to_string(),
            ValueType::Duration => convert::duration(text, field, context)?.0.to_string(),
        })
    }

    /// As [`ValueType::read`], for a value that the user gave. A duration may be given as it is printed.
    pub fn read_example(self, value: &str, field: &str, context: &mut Context) -> Option<String> {
        match value.parse::<u32>() {
            Ok(seconds) if self == ValueType::Duration => Some(seconds.to_string()),
            _ => self.read(value, "", field, context),
        }
    }
}

/// A value of a result without its quotes, in which form values are compared. Null is empty.
pub fn printed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => String::new(),
    }
}
