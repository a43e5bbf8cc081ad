//! Making a [`Datum`] and looking into one.

use std::borrow::Cow;

use jiff::Timestamp;
use jiff::civil::{Date, Time};

use super::{Datum, Seconds};
use crate::{IntoOwned, Text};

macro_rules! accessors {
    ($($name:ident $variant:ident $type:ty;)*) => {$(
        #[doc = concat!("What it holds, if it is a [`Datum::", stringify!($variant), "`].")]
        #[inline]
        pub fn $name(&self) -> Option<$type> {
            if let Datum::$variant(value) = self { Some(*value) } else { None }
        }
    )*};
}

impl<'a> Datum<'a> {
    accessors! {
        as_bool Bool bool;
        as_i64 Int i64;
        as_timestamp Timestamp Timestamp;
        as_date Date Date;
        as_time Time Time;
        as_duration Duration Seconds;
    }

    /// Whether it is nothing.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Datum::Null)
    }

    /// Its number, if it is a float or an integer.
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        if let Datum::Float(float) = self { Some(*float) } else { self.as_i64().map(|int| int as f64) }
    }

    /// Its text, if it is text.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Datum::Text(text) = self { Some(text) } else { None }
    }

    /// Its items, if it is a list.
    #[inline]
    pub fn as_list(&self) -> Option<&[Datum<'a>]> {
        if let Datum::List(items) = self { Some(items) } else { None }
    }

    /// Its members, if it is an object.
    #[inline]
    pub fn as_object(&self) -> Option<&[(Text<'a>, Datum<'a>)]> {
        if let Datum::Object(members) = self { Some(members) } else { None }
    }

    /// Its first member called `name`, if it is an object.
    pub fn get(&self, name: &str) -> Option<&Datum<'a>> {
        self.members().iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> Datum<'static> {
        match self {
            Datum::Null => Datum::Null,
            Datum::Bool(value) => value.into(),
            Datum::Int(value) => value.into(),
            Datum::Float(value) => value.into(),
            Datum::Text(text) => text.into_owned().into(),
            Datum::Timestamp(value) => value.into(),
            Datum::Date(value) => value.into(),
            Datum::Time(value) => value.into(),
            Datum::Duration(value) => value.into(),
            Datum::List(items) => Datum::List(items.into_owned()),
            Datum::Object(members) => Datum::Object(
                members
                    .into_iter()
                    .map(|(name, value)| (name.into_owned().into(), value.into_owned()))
                    .collect(),
            ),
        }
    }

    /// Its items. What is not a list is a list of one.
    #[inline]
    pub(crate) fn items(&self) -> &[Datum<'a>] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// Its members. What is not an object has none.
    #[inline]
    pub(crate) fn members(&self) -> &[(Text<'a>, Datum<'a>)] {
        self.as_object().unwrap_or_default()
    }
}

impl IntoOwned for Datum<'_> {
    type Owned = Datum<'static>;

    fn into_owned(self) -> Datum<'static> {
        Datum::into_owned(self)
    }
}

macro_rules! conversions {
    ($input:lifetime: $($type:ty => $make:expr;)*) => {$(
        impl<$input> From<$type> for Datum<$input> {
            #[inline]
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )*};
}

conversions! { 'a:
    bool => Datum::Bool;
    i64 => Datum::Int;
    i32 => |int| Datum::Int(i64::from(int));
    u32 => |int| Datum::Int(i64::from(int));
    f64 => Datum::Float;
    Text<'a> => Datum::Text;
    &'a str => |text| Datum::Text(Cow::Borrowed(text));
    String => |text| Datum::Text(Cow::Owned(text));
    Timestamp => Datum::Timestamp;
    Date => Datum::Date;
    Time => Datum::Time;
    Seconds => Datum::Duration;
}

impl<'a, T: Into<Datum<'a>>> From<Option<T>> for Datum<'a> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Datum::Null, T::into)
    }
}

impl<'a, T: Into<Datum<'a>>> From<Vec<T>> for Datum<'a> {
    fn from(items: Vec<T>) -> Self {
        Datum::List(items.into_iter().map(T::into).collect())
    }
}
