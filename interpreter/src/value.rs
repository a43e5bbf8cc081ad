//! The values of a running plan.

use scrapec_compiler::ir::{Field, Plan, Type};
use scrapec_runtime::{Area, Draft, Node, Rows, Text};
use serde::{Serialize, Serializer};

/// An interpreted pattern's result. Read it through [`Serialize`].
#[derive(Clone, Debug)]
pub struct Extracted<'a>(pub(crate) Value<'a>);

/// A value of any of the IR's types. An option that holds something is just that value.
#[derive(Clone, Debug, Default)]
pub(crate) enum Value<'a> {
    /// An option that nothing was stored in.
    #[default]
    Unset,
    /// What a function gives for nothing. Storing it does fill an option.
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text<'a>),
    List(Vec<Value<'a>>),
    Record(&'a Vec<Field>, Box<[Value<'a>]>),
    Rows(Box<Rows<Value<'a>>>),
    Area(Area),
    Node(Node),
}

#[cold]
pub(crate) fn mistyped() -> ! {
    unreachable!("a plan's types are fixed when it is built")
}

impl<'a> Value<'a> {
    /// The default of a type.
    pub fn empty(ty: &Type, plan: &'a Plan) -> Self {
        match ty {
            Type::Bool => Value::Bool(false),
            Type::Text => Value::Text(Text::default()),
            Type::List(_) => Value::List(Vec::new()),
            Type::Rows { depth, .. } => Value::Rows(Box::new(Rows::new(*depth))),
            Type::Record(record) => {
                let fields = &plan[*record].fields;
                Value::Record(fields, fields.iter().map(|field| Value::empty(&field.ty, plan)).collect())
            }
            _ => Value::Unset,
        }
    }

    /// Whether this is an option, or a single value, with something stored in it.
    pub fn is_filled(&self) -> bool {
        !matches!(self, Value::Unset | Value::List(_) | Value::Rows(_))
    }

    pub fn field(&mut self, index: usize) -> &mut Value<'a> {
        let Value::Record(_, values) = self else { mistyped() };
        &mut values[index]
    }

    pub fn rows(&mut self) -> &mut Rows<Value<'a>> {
        let Value::Rows(rows) = self else { mistyped() };
        rows
    }

    pub fn into_items(self) -> Vec<Value<'a>> {
        match self {
            Value::List(items) => items,
            Value::Rows(rows) => (*rows).into(),
            _ => mistyped(),
        }
    }
}

/// A Rust type that a [`Value`] may hold.
pub(crate) trait FromValue<'a> {
    fn from_value(value: Value<'a>) -> Self;
}

macro_rules! conversions {
    ($($variant:ident($ty:ty)),*) => {$(
        impl<'a> From<$ty> for Value<'a> {
            #[inline]
            fn from(value: $ty) -> Self {
                Value::$variant(value)
            }
        }

        impl<'a> FromValue<'a> for $ty {
            #[inline]
            fn from_value(value: Value<'a>) -> Self {
                let Value::$variant(value) = value else { mistyped() };
                value
            }
        }
    )*};
}
conversions!(Bool(bool), Int(i64), Float(f64), Text(Text<'a>), Area(Area), Node(Node));

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    #[inline]
    fn from(option: Option<T>) -> Self {
        option.map_or(Value::Null, T::into)
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    #[inline]
    fn from_value(value: Value<'a>) -> Self {
        (!matches!(value, Value::Null | Value::Unset)).then(|| T::from_value(value))
    }
}

impl Draft for Value<'_> {
    fn clashes(&self, later: &Self) -> bool {
        match (self, later) {
            (Value::Record(_, own), Value::Record(_, later)) => {
                own.iter().zip(later).any(|(a, b)| a.clashes(b))
            }
            _ => self.is_filled() && later.is_filled(),
        }
    }

    fn absorb(&mut self, later: Self, depth: usize) {
        match (self, later) {
            (Value::Record(_, own), Value::Record(_, later)) => {
                own.iter_mut().zip(later).for_each(|(own, later)| own.absorb(later, depth));
            }
            (Value::List(own), Value::List(later)) => own.absorb(later, depth),
            (Value::Rows(own), Value::Rows(later)) => own.absorb(*later, depth),
            (own @ Value::Unset, later) => *own = later,
            _ => {}
        }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Unset | Value::Null => serializer.serialize_none(),
            Value::Bool(value) => value.serialize(serializer),
            Value::Int(value) => value.serialize(serializer),
            Value::Float(value) => value.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::List(items) => items.serialize(serializer),
            Value::Record(fields, values) => {
                serializer.collect_map(fields.iter().map(|field| &field.key).zip(values))
            }
            Value::Rows(_) | Value::Area(_) | Value::Node(_) => mistyped(),
        }
    }
}

impl Serialize for Extracted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
