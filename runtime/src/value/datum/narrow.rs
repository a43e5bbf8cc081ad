//! Gives a value the precise type that the compiler has worked out for it.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use serde::{Serialize, Serializer};

use super::{Datum, Seconds, same};
use crate::{IntoOwned, Text};

/// A date, time or duration, or the value that could not be converted to one.
#[derive(Clone, Debug, PartialEq)]
pub enum Converted<'a, T> {
    /// The conversion worked.
    Value(T),
    /// It failed, and left the value as it was.
    Unconverted(Datum<'a>),
}

impl<T: Copy> Converted<'_, T> {
    /// The converted value, if there is one.
    pub fn ok(&self) -> Option<T> {
        if let Converted::Value(value) = self { Some(*value) } else { None }
    }
}

/// One value, or a list if the path found several. It derefs to a slice either way.
#[derive(Clone, Debug, PartialEq)]
pub enum OneOrMany<T> {
    /// It is output alone.
    One(T),
    /// They are output as a list.
    Many(Vec<T>),
}

impl<T> std::ops::Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            OneOrMany::One(only) => std::slice::from_ref(only),
            OneOrMany::Many(all) => all,
        }
    }
}

/// A type that holds some kinds of [`Datum`].
pub trait Narrow<'a>: Sized {
    /// The same value as this type, or else as it was.
    fn try_narrow(datum: Datum<'a>) -> Result<Self, Datum<'a>>;
}

/// `datum` as a `T`, which the compiler has found to hold every kind that it can be.
#[inline(always)]
pub fn narrow<'a, T: Narrow<'a>>(datum: Datum<'a>) -> T {
    T::try_narrow(datum).unwrap_or_else(|datum| unreachable!("the compiler's type does not hold {datum:?}"))
}

/// As [`narrow`], or nothing for one of the values that are `omitted`.
#[inline(always)]
pub fn narrow_unless<'a, T: Narrow<'a>>(datum: Datum<'a>, omitted: &[Datum<'_>]) -> Option<T> {
    // A plain loop is unrolled for a constant list, where `any` stays a call.
    for other in omitted {
        if same(&datum, other) {
            return None;
        }
    }
    Some(narrow(datum))
}

macro_rules! single_kinds {
    ($($variant:ident($ty:ty)),*) => {$(
        impl<'a> Narrow<'a> for $ty {
            #[inline]
            fn try_narrow(datum: Datum<'a>) -> Result<Self, Datum<'a>> {
                if let Datum::$variant(value) = datum { Ok(value) } else { Err(datum) }
            }
        }
    )*};
}
single_kinds!(
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text<'a>),
    Timestamp(Timestamp),
    Date(Date),
    Time(Time),
    Duration(Seconds)
);

impl<'a> Narrow<'a> for Datum<'a> {
    #[inline]
    fn try_narrow(datum: Datum<'a>) -> Result<Self, Datum<'a>> {
        Ok(datum)
    }
}

impl<'a, T: Narrow<'a>> Narrow<'a> for Option<T> {
    #[inline(always)]
    fn try_narrow(datum: Datum<'a>) -> Result<Self, Datum<'a>> {
        if datum.is_null() { Ok(None) } else { T::try_narrow(datum).map(Some) }
    }
}

impl<'a, T: Narrow<'a>> Narrow<'a> for Vec<T> {
    #[inline]
    fn try_narrow(datum: Datum<'a>) -> Result<Self, Datum<'a>> {
        if let Datum::List(items) = datum { Ok(items.into_iter().map(narrow).collect()) } else { Err(datum) }
    }
}

impl<'a, T: Narrow<'a>> Narrow<'a> for OneOrMany<T> {
    #[inline(always)]
    fn try_narrow(datum: Datum<'a>) -> Result<Self, Datum<'a>> {
        match datum {
            Datum::List(_) => Vec::try_narrow(datum).map(OneOrMany::Many),
            single => T::try_narrow(single).map(OneOrMany::One),
        }
    }
}

impl<'a, T: Narrow<'a>> Narrow<'a> for Converted<'a, T> {
    #[inline(always)]
    fn try_narrow(datum: Datum<'a>) -> Result<Self, Datum<'a>> {
        Ok(T::try_narrow(datum).map_or_else(Converted::Unconverted, Converted::Value))
    }
}

impl<T: Serialize> Serialize for Converted<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Converted::Value(value) => value.serialize(serializer),
            Converted::Unconverted(datum) => datum.serialize(serializer),
        }
    }
}

impl<T: Serialize> Serialize for OneOrMany<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            OneOrMany::One(only) => only.serialize(serializer),
            OneOrMany::Many(all) => all.serialize(serializer),
        }
    }
}

impl<T> IntoOwned for Converted<'_, T> {
    type Owned = Converted<'static, T>;

    fn into_owned(self) -> Self::Owned {
        match self {
            Converted::Value(value) => Converted::Value(value),
            Converted::Unconverted(datum) => Converted::Unconverted(datum.into_owned()),
        }
    }
}

impl<T: IntoOwned> IntoOwned for OneOrMany<T> {
    type Owned = OneOrMany<T::Owned>;

    fn into_owned(self) -> Self::Owned {
        match self {
            OneOrMany::One(only) => OneOrMany::One(only.into_owned()),
            OneOrMany::Many(all) => OneOrMany::Many(all.into_owned()),
        }
    }
}
