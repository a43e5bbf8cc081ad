//! Moves values into and out of variables.
//!
//! Every expression stores its value in a variable, and its reader takes only the part that it needs. Copying
//! a whole [`Value`] just after it was written in parts would stall the processor each time.

use std::mem;
use std::rc::Rc;

use scrapec_compiler::ir::Literal;
use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::jiff::civil::Date;
use scrapec_runtime::json::Json;
use scrapec_runtime::navigate::Memo;
use scrapec_runtime::{Area, Datum, Error, Node, Page, PageRequest, Regex, Seconds, Text};

use crate::SharedPage;
use crate::value::{Value, mistyped};

/// A Rust type that a [`Value`] may hold.
pub(crate) trait FromValue<'a>: Sized {
    /// Leaves the variable as it is.
    fn copied(slot: &Value<'a>) -> Self;

    /// Leaves the variable with nothing that is worth reading.
    fn taken(slot: &mut Value<'a>) -> Self;

    #[inline]
    fn from_value(mut value: Value<'a>) -> Self {
        Self::taken(&mut value)
    }

    /// `None` if it is no quicker than evaluating the literal.
    #[inline(always)]
    fn spelled(_: &'a Literal) -> Option<Self> {
        None
    }
}

/// One that functions take by reference.
pub(crate) trait Borrowed<'a>: FromValue<'a> {
    fn held<'s>(slot: &'s Value<'a>) -> &'s Self;

    #[inline(always)]
    fn in_pattern(_: &'a Literal) -> Option<&'a Self> {
        None
    }
}

/// What can be stored in a variable.
pub(crate) trait IntoValue<'a>: Sized {
    fn store(self, slot: &mut Value<'a>);

    #[inline]
    fn into_value(self) -> Value<'a> {
        let mut value = Value::Unset;
        self.store(&mut value);
        value
    }
}

/// Drops the old value, if that is needed, before the new one is put together in its place.
#[inline(always)]
pub(crate) fn overwrite<'a>(slot: &mut Value<'a>, value: impl FnOnce() -> Value<'a>) {
    #[inline(never)]
    fn clear(slot: &mut Value<'_>) {
        *slot = Value::Unset;
    }
    if !slot.is_plain() {
        clear(slot);
    }
    mem::forget(mem::replace(slot, value()));
}

macro_rules! held {
    ($slot:expr, $variant:ident) => {
        match $slot {
            Value::$variant(value) => value,
            _ => mistyped(),
        }
    };
}

macro_rules! stored_as {
    ($($variant:ident($ty:ty)),*) => {$(
        impl<'a> IntoValue<'a> for $ty {
            #[inline(always)]
            fn store(self, slot: &mut Value<'a>) {
                overwrite(slot, || Value::$variant(self));
            }
        }
    )*};
}
stored_as!(Bool(bool), Int(i64), Float(f64), Area(Area), Node(Node));
stored_as!(Json(Json<'a>), Regex(Regex));

impl<'a> IntoValue<'a> for Text<'a> {
    #[inline(always)]
    fn store(self, slot: &mut Value<'a>) {
        match self {
            Text::Borrowed(text) => overwrite(slot, || Value::Text(Text::Borrowed(text))),
            owned => *slot = Value::Text(owned),
        }
    }
}

impl<'a> IntoValue<'a> for Datum<'a> {
    #[inline(always)]
    fn store(self, slot: &mut Value<'a>) {
        overwrite(slot, || Value::Datum(Datum::Null));
        let place = held!(slot, Datum);
        let old = match self {
            Datum::Int(number) => mem::replace(place, Datum::Int(number)),
            Datum::Text(Text::Borrowed(text)) => mem::replace(place, Datum::Text(Text::Borrowed(text))),
            _ => return mem::forget(mem::replace(place, self)),
        };
        // Neither owns anything.
        mem::forget((old, self));
    }
}

macro_rules! copied_from {
    ($($variant:ident($ty:ty) $(or Literal::$literal:ident)?),*) => {$(
        impl<'a> FromValue<'a> for $ty {
            #[inline(always)]
            fn copied(slot: &Value<'a>) -> Self {
                *held!(slot, $variant)
            }

            #[inline(always)]
            fn taken(slot: &mut Value<'a>) -> Self {
                Self::copied(slot)
            }

            $(#[inline(always)]
            fn spelled(literal: &'a Literal) -> Option<Self> {
                if let Literal::$literal(value) = literal { Some(*value) } else { None }
            })?
        }
    )*};
}
copied_from!(Bool(bool) or Literal::Bool, Int(i64) or Literal::Int, Float(f64) or Literal::Float, Area(Area), Node(Node));

macro_rules! moved_from {
    ($($variant:ident($ty:ty) $(or Literal::$literal:ident)?),*) => {$(
        impl<'a> FromValue<'a> for $ty {
            #[inline(always)]
            fn copied(slot: &Value<'a>) -> Self {
                held!(slot, $variant).clone()
            }

            #[inline(always)]
            fn taken(slot: &mut Value<'a>) -> Self {
                match mem::take(slot) {
                    Value::$variant(value) => value,
                    // Dropping it would keep a copy of the whole value in memory on the usual path too.
                    other => {
                        mem::forget(other);
                        mistyped()
                    }
                }
            }
        }

        impl<'a> Borrowed<'a> for $ty {
            #[inline(always)]
            fn held<'s>(slot: &'s Value<'a>) -> &'s Self {
                held!(slot, $variant)
            }

            $(#[inline(always)]
            fn in_pattern(literal: &'a Literal) -> Option<&'a Self> {
                if let Literal::$literal(value) = literal { Some(value) } else { None }
            })?
        }
    )*};
}
moved_from!(Json(Json<'a>), Regex(Regex) or Literal::Regex, Memo(Rc<Memo>), Datum(Datum<'a>) or Literal::Datum);

impl<'a> FromValue<'a> for Text<'a> {
    #[inline(always)]
    fn copied(slot: &Value<'a>) -> Self {
        held!(slot, Text).clone()
    }

    #[inline(always)]
    fn taken(slot: &mut Value<'a>) -> Self {
        let text = match held!(slot, Text) {
            &mut Text::Borrowed(text) => Text::Borrowed(text),
            owned => mem::take(owned),
        };
        mem::forget(mem::take(slot));
        text
    }

    #[inline(always)]
    fn spelled(literal: &'a Literal) -> Option<Self> {
        if let Literal::Text(text) = literal { Some(Text::Borrowed(text)) } else { None }
    }
}

impl<'a> Borrowed<'a> for Text<'a> {
    #[inline(always)]
    fn held<'s>(slot: &'s Value<'a>) -> &'s Self {
        held!(slot, Text)
    }
}

impl<'a> FromValue<'a> for Value<'a> {
    #[inline(always)]
    fn copied(slot: &Value<'a>) -> Self {
        slot.clone()
    }

    #[inline(always)]
    fn taken(slot: &mut Value<'a>) -> Self {
        mem::take(slot)
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    #[inline(always)]
    fn copied(slot: &Value<'a>) -> Self {
        (!slot.is_nothing()).then(|| T::copied(slot))
    }

    #[inline(always)]
    fn taken(slot: &mut Value<'a>) -> Self {
        (!slot.is_nothing()).then(|| T::taken(slot))
    }

    #[inline(always)]
    fn spelled(literal: &'a Literal) -> Option<Self> {
        T::spelled(literal).map(Some)
    }
}

impl<'a> IntoValue<'a> for Value<'a> {
    #[inline(always)]
    fn store(self, slot: &mut Value<'a>) {
        overwrite(slot, || self);
    }
}

macro_rules! stored_as_datum {
    ($($ty:ty),*) => {$(
        impl<'a> IntoValue<'a> for $ty {
            fn store(self, slot: &mut Value<'a>) {
                Datum::from(self).store(slot);
            }
        }
    )*};
}
stored_as_datum!(Date, Timestamp, Seconds);

impl<'a> IntoValue<'a> for PageRequest {
    fn store(self, slot: &mut Value<'a>) {
        *slot = Value::Request(Box::new(self));
    }
}

impl<'a> IntoValue<'a> for String {
    #[inline]
    fn store(self, slot: &mut Value<'a>) {
        Text::Owned(self).store(slot);
    }
}

impl<'a> IntoValue<'a> for Page<'a> {
    fn store(self, slot: &mut Value<'a>) {
        *slot = Value::Page(SharedPage::Own(Rc::new(self)));
    }
}

impl<'a, T: IntoValue<'a>> IntoValue<'a> for Vec<T> {
    #[inline]
    fn store(self, slot: &mut Value<'a>) {
        slot.start_list().extend(self.into_iter().map(T::into_value));
    }
}

impl<'a> IntoValue<'a> for () {
    #[inline(always)]
    fn store(self, slot: &mut Value<'a>) {
        *slot = Value::Unset;
    }
}

impl<'a, T: IntoValue<'a>> IntoValue<'a> for Result<T, Error> {
    #[inline(always)]
    fn store(self, slot: &mut Value<'a>) {
        match self {
            Ok(value) => value.store(slot),
            Err(error) => *slot = Value::Error(Box::new(error)),
        }
    }
}

impl<'a, T: IntoValue<'a>> IntoValue<'a> for Option<T> {
    #[inline(always)]
    fn store(self, slot: &mut Value<'a>) {
        match self {
            Some(value) => value.store(slot),
            None => overwrite(slot, || Value::Null),
        }
    }
}
