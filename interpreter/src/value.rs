//! The values of a running plan.

use std::rc::Rc;

use scrapec_compiler::ir::{Plan, Record, RecordKind, Type};
use scrapec_runtime::json::Json;
use scrapec_runtime::navigate::Memo;
use scrapec_runtime::value::filter::Textual;
use scrapec_runtime::{Area, Datum, Draft, Error, Node, PageRequest, Regex, Rows, Text};
use serde::{Serialize, Serializer};

use crate::SharedPage;

/// An interpreted pattern's result. Read it through [`Serialize`].
#[derive(Clone)]
pub struct Extracted<'a>(pub(crate) Value<'a>);

/// A value of any of the IR's types. An option that holds something is just that value.
#[derive(Clone, Default)]
// A tag of its own is quicker to test than one that is packed into a variant, and a wide one keeps copies aligned.
#[repr(u64)]
pub(crate) enum Value<'a> {
    /// An option that nothing was stored in.
    #[default]
    Unset,
    /// What a function gives for nothing. Storing it does fill an option.
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Area(Area),
    Node(Node),
    Text(Text<'a>),
    List(Vec<Value<'a>>),
    Record(&'a Record, Box<[Value<'a>]>),
    Rows(Box<Rows<Value<'a>>>),
    Json(Json<'a>),
    Regex(Regex),
    Memo(Rc<Memo>),
    Datum(Datum<'a>),
    Request(Box<PageRequest>),
    Page(SharedPage<'a>),
    /// A result that is an error. Any other result is just its value.
    Error(Box<Error>),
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
            Type::Datum => Value::Datum(Datum::Null),
            Type::Json => Value::Json(Json::MISSING),
            Type::Memo => Value::Memo(Rc::default()),
            Type::List(_) => Value::List(Vec::new()),
            Type::Rows { depth, .. } => Value::Rows(Box::new(Rows::new(*depth))),
            Type::Record(record) => {
                let record = &plan[*record];
                Value::Record(
                    record,
                    record.fields.iter().map(|field| Value::empty(&field.ty, plan)).collect(),
                )
            }
            _ => Value::Unset,
        }
    }

    /// The text, number or other plain value, if it is one.
    pub fn to_datum(&self) -> Option<Datum<'a>> {
        Some(match self {
            Value::Bool(value) => Datum::Bool(*value),
            Value::Int(value) => Datum::Int(*value),
            Value::Float(value) => Datum::Float(*value),
            Value::Text(text) => Datum::Text(text.clone()),
            Value::Datum(datum) => datum.clone(),
            _ => return None,
        })
    }

    /// Whether this is an option, or a single value, with something stored in it.
    pub fn is_filled(&self) -> bool {
        !matches!(self, Value::Unset | Value::List(_) | Value::Rows(_))
    }

    #[inline(always)]
    pub fn is_nothing(&self) -> bool {
        matches!(self, Value::Unset | Value::Null)
    }

    /// Whether its variant never has anything to drop.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        use Value::*;
        matches!(self, Unset | Null | Bool(_) | Int(_) | Float(_) | Area(_) | Node(_))
    }

    /// Makes it an empty list, which keeps the room of one that it was.
    #[inline]
    pub fn start_list(&mut self) -> &mut Vec<Value<'a>> {
        if !matches!(self, Value::List(_)) {
            *self = Value::List(Vec::new());
        }
        let list = self.list();
        list.clear();
        list
    }

    #[inline(always)]
    pub fn list(&mut self) -> &mut Vec<Value<'a>> {
        let Value::List(items) = self else { mistyped() };
        items
    }

    pub fn field(&mut self, index: usize) -> &mut Value<'a> {
        let Value::Record(_, values) = self else { mistyped() };
        &mut values[index]
    }

    pub fn rows(&mut self) -> &mut Rows<Value<'a>> {
        let Value::Rows(rows) = self else { mistyped() };
        rows
    }
}

impl<'a> Textual<'a> for Value<'a> {
    #[inline(always)]
    fn try_map_text<E>(self, change: impl FnOnce(Text<'a>) -> Result<Text<'a>, E>) -> Result<Self, E> {
        match self {
            Value::Text(text) => change(text).map(Value::Text),
            Value::Datum(datum) => datum.try_map_text(change).map(Value::Datum),
            _ => mistyped(),
        }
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
            Value::Datum(datum) => datum.serialize(serializer),
            Value::List(items) => items.serialize(serializer),
            Value::Record(record, values) if record.kind == RecordKind::Tuple => values.serialize(serializer),
            Value::Record(record, values) => {
                let fields = record.fields.iter().zip(values);
                let output =
                    fields.filter(|(field, value)| !(field.is_omissible && matches!(value, Value::Null)));
                serializer.collect_map(output.map(|(field, value)| (&field.key, value)))
            }
            _ => mistyped(),
        }
    }
}

impl std::fmt::Debug for Extracted<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Extracted").finish_non_exhaustive()
    }
}

impl Serialize for Extracted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
