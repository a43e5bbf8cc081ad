//! A result as a sequence of typed events, which is how it crosses a `dyn` boundary.
//!
//! Generated result types and interpreted values both implement `Serialize`, so one serializer serves them all.

use std::fmt::{self, Display, Write};

use serde::ser::{self, Impossible, Serialize, Serializer};

/// A piece of a value, in the order in which JSON would write it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event<'a> {
    /// No value.
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer, or a duration in seconds.
    Int(i64),
    /// A finite float.
    Float(f64),
    /// Text, or a date or time in RFC 3339.
    Text(&'a str),
    /// The items follow.
    StartList,
    /// Ends the innermost list.
    EndList,
    /// The members follow, each as a key and a value.
    StartObject,
    /// The name of the member whose value is next.
    Key(&'a str),
    /// Ends the innermost object.
    EndObject,
}

/// A function that takes the events of a value.
pub type Emit<'f> = dyn FnMut(Event<'_>) + 'f;

/// Passes a value to `out` as events.
///
/// # Panics
/// If the value holds bytes, a tuple struct or an enum variant with data. No result does.
pub fn emit(value: &(impl Serialize + ?Sized), out: &mut Emit<'_>) {
    let mut emitter = Emitter { out, is_key: false, formatted: String::new() };
    value.serialize(&mut emitter).expect("the value has only the types of a result");
}

struct Emitter<'a, 'f> {
    out: &'a mut Emit<'f>,
    /// Whether the next text is a key.
    is_key: bool,
    /// Room for a date or a time, which is reused.
    formatted: String,
}

impl Emitter<'_, '_> {
    #[inline]
    fn emit(&mut self, event: Event<'_>) -> fmt::Result {
        (self.out)(event);
        Ok(())
    }
}

/// Writes methods of `Serializer` from their arguments, less the receiver, and their bodies.
macro_rules! methods {
    ($this:ident: $($name:ident($($argument:tt: $ty:ty),*) -> $output:ty = $body:expr;)*) => {$(
        #[inline]
        fn $name($this, $($argument: $ty),*) -> Result<$output, fmt::Error> {
            $body
        }
    )*};
}

type Name = &'static str;
type Unsupported = Impossible<(), fmt::Error>;

impl Serializer for &mut Emitter<'_, '_> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Unsupported;
    type SerializeTupleVariant = Unsupported;
    type SerializeStructVariant = Unsupported;

    methods! { self:
        serialize_none() -> () = self.emit(Event::Null);
        serialize_unit() -> () = self.emit(Event::Null);
        serialize_unit_struct(_: Name) -> () = self.emit(Event::Null);
        serialize_bool(value: bool) -> () = self.emit(Event::Bool(value));
        serialize_i8(value: i8) -> () = self.serialize_i64(value.into());
        serialize_i16(value: i16) -> () = self.serialize_i64(value.into());
        serialize_i32(value: i32) -> () = self.serialize_i64(value.into());
        serialize_i64(value: i64) -> () = self.emit(Event::Int(value));
        serialize_u8(value: u8) -> () = self.serialize_i64(value.into());
        serialize_u16(value: u16) -> () = self.serialize_i64(value.into());
        serialize_u32(value: u32) -> () = self.serialize_i64(value.into());
        serialize_u64(value: u64) -> () = self.emit(value.try_into().map_or(Event::Float(value as f64), Event::Int));
        serialize_f32(value: f32) -> () = self.serialize_f64(value.into());
        serialize_f64(value: f64) -> () = self.emit(if value.is_finite() { Event::Float(value) } else { Event::Null });
        serialize_char(value: char) -> () = self.collect_str(&value);
        serialize_str(text: &str) -> () = self.emit(if self.is_key { Event::Key(text) } else { Event::Text(text) });
        serialize_unit_variant(_: Name, _: u32, variant: Name) -> () = self.serialize_str(variant);
        serialize_seq(_: Option<usize>) -> Self = self.emit(Event::StartList).map(|()| self);
        serialize_tuple(_: usize) -> Self = self.serialize_seq(None);
        serialize_map(_: Option<usize>) -> Self = self.emit(Event::StartObject).map(|()| self);
        serialize_struct(_: Name, _: usize) -> Self = self.serialize_map(None);
        serialize_bytes(_: &[u8]) -> () = Err(fmt::Error);
        serialize_tuple_struct(_: Name, _: usize) -> Unsupported = Err(fmt::Error);
        serialize_tuple_variant(_: Name, _: u32, _: Name, _: usize) -> Unsupported = Err(fmt::Error);
        serialize_struct_variant(_: Name, _: u32, _: Name, _: usize) -> Unsupported = Err(fmt::Error);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: Name, _: u32, _: Name, _: &T) -> fmt::Result {
        Err(fmt::Error)
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> fmt::Result {
        let mut text = std::mem::take(&mut self.formatted);
        text.clear();
        write!(text, "{value}")?;
        self.serialize_str(&text)?;
        self.formatted = text;
        Ok(())
    }
}

impl ser::SerializeSeq for &mut Emitter<'_, '_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> fmt::Result {
        item.serialize(&mut **self)
    }

    methods! { self: end() -> () = self.emit(Event::EndList); }
}

impl ser::SerializeTuple for &mut Emitter<'_, '_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> fmt::Result {
        item.serialize(&mut **self)
    }

    methods! { self: end() -> () = self.emit(Event::EndList); }
}

impl ser::SerializeMap for &mut Emitter<'_, '_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> fmt::Result {
        self.is_key = true;
        key.serialize(&mut **self).map(|()| self.is_key = false)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        value.serialize(&mut **self)
    }

    methods! { self: end() -> () = self.emit(Event::EndObject); }
}

impl ser::SerializeStruct for &mut Emitter<'_, '_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> fmt::Result {
        self.emit(Event::Key(key)).and_then(|()| value.serialize(&mut **self))
    }

    methods! { self: end() -> () = self.emit(Event::EndObject); }
}
