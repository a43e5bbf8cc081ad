//! Tracks what kinds of value can come out of each operation, to give fields precise types.

use scrapec_runtime::Datum;

use crate::ir::Type;

pub(super) const NULL: u16 = 1;
pub(super) const BOOL: u16 = 1 << 1;
pub(super) const INT: u16 = 1 << 2;
pub(super) const FLOAT: u16 = 1 << 3;
pub(super) const TEXT: u16 = 1 << 4;
pub(super) const TIMESTAMP: u16 = 1 << 5;
pub(super) const DATE: u16 = 1 << 6;
pub(super) const TIME: u16 = 1 << 7;
pub(super) const DURATION: u16 = 1 << 8;
pub(super) const OBJECT: u16 = 1 << 9;
/// Every kind, lists included.
const ANYTHING: u16 = 1 << 10;
/// An empty value, of whatever kind, that is about to become a default.
const EMPTY: u16 = 1 << 11;

pub(super) const NUMBER: u16 = INT | FLOAT;
pub(super) const TEMPORAL: u16 = TIMESTAMP | DATE | TIME | DURATION;

/// The kinds that a value may have: never fewer than it can.
#[derive(Clone, Default)]
pub(super) struct Kinds {
    single: u16,
    /// Those of its items, if it can be a list.
    items: Option<Box<Kinds>>,
    /// What left the type open.
    cause: Option<&'static str>,
}

impl Kinds {
    pub fn of(single: u16) -> Kinds {
        Kinds { single, ..Kinds::default() }
    }

    pub fn anything(cause: &'static str) -> Kinds {
        Kinds::of(ANYTHING).because(cause)
    }

    pub fn empty() -> Kinds {
        Kinds::of(EMPTY)
    }

    /// Whether it can be one of the `empty` values, whose kinds these are.
    pub fn overlaps(&self, empty: &Kinds) -> bool {
        // An integer and a float can be equal.
        let numbers = if empty.can_be(NUMBER) { NUMBER } else { 0 };
        self.can_be(empty.single | numbers | EMPTY) || (self.items.is_some() && empty.items.is_some())
    }

    /// With `default` in place of the empty values, of which those of the kinds `sure` are all empty.
    pub fn with_default(self, sure: u16, default: Kinds) -> Kinds {
        Kinds { single: self.single & !(sure | EMPTY), ..self }.or(default)
    }

    pub fn because(self, cause: &'static str) -> Kinds {
        Kinds { cause: Some(cause), ..self }
    }

    pub fn of_datum(datum: &Datum<'_>) -> Kinds {
        Kinds::of(match datum {
            Datum::List(items) => return Kinds::of_all(items).list(),
            Datum::Null => NULL,
            Datum::Bool(_) => BOOL,
            Datum::Int(_) => INT,
            Datum::Float(_) => FLOAT,
            Datum::Text(_) => TEXT,
            Datum::Object(_) => OBJECT,
            _ => TEMPORAL,
        })
    }

    pub fn of_all<'d>(values: impl IntoIterator<Item = &'d Datum<'d>>) -> Kinds {
        values.into_iter().map(Kinds::of_datum).fold(Kinds::default(), Kinds::or)
    }

    pub fn list(self) -> Kinds {
        Kinds { single: 0, cause: self.cause, items: Some(Box::new(self)) }
    }

    /// The kinds of its items, where what is not a list is a list of one.
    pub fn flattened(mut self) -> Kinds {
        let items = self.items.take().unwrap_or_default();
        self.or(*items)
    }

    pub fn or(self, other: Kinds) -> Kinds {
        let items = self.items.into_iter().chain(other.items).reduce(|a, b| Box::new(a.or(*b)));
        Kinds { single: self.single | other.single, items, cause: self.cause.or(other.cause) }
    }

    pub fn can_be(&self, kinds: u16) -> bool {
        self.single & (kinds | ANYTHING) != 0
    }

    pub fn is_only(&self, kinds: u16) -> bool {
        self.single & !kinds == 0 && self.items.is_none()
    }

    /// With `to` in place of any of `from`.
    pub fn turn(self, from: u16, to: Kinds) -> Kinds {
        if self.can_be(from) { Kinds { single: self.single & !from, ..self }.or(to) } else { self }
    }

    /// With `to` too, if it can be any of `from`: the operation may fail and leave it as it was.
    pub fn may_turn(self, from: u16, to: u16) -> Kinds {
        if self.can_be(from) { self.or(Kinds::of(to)) } else { self }
    }

    /// The most precise type that holds all these kinds.
    pub fn ty(&self) -> Type {
        let ty = match (self.items.as_deref(), self.single & !NULL) {
            (_, single) if single & (ANYTHING | OBJECT) != 0 => Type::Datum,
            (Some(items), 0) => items.ty().list(),
            (Some(items), single) => match items.clone().or(Kinds::of(single)) {
                each if each.items.is_some() || each.ty() == Type::Datum => Type::Datum,
                each => Type::OneOrMany(Box::new(each.ty())),
            },
            (None, 0 | TEXT) => Type::Text,
            (None, BOOL) => Type::Bool,
            (None, INT) => Type::Int,
            (None, FLOAT) => Type::Float,
            (None, TIMESTAMP) => Type::Timestamp,
            (None, DATE) => Type::Date,
            (None, TIME) => Type::Time,
            (None, DURATION) => Type::Duration,
            (None, single) if (single & TEMPORAL).is_power_of_two() => {
                Type::Converted(Box::new(Kinds::of(single & TEMPORAL).ty()))
            }
            (None, _) => Type::Datum,
        };
        if self.single & NULL != 0 && ty != Type::Datum { ty.optional() } else { ty }
    }

    /// Why its type is, or holds, the dynamic value.
    pub fn why_open(&self) -> Option<String> {
        let mut ty = self.ty();
        while matches!(ty, Type::Option(_) | Type::List(_)) {
            ty = ty.item();
        }
        (ty == Type::Datum).then(|| {
            self.cause.unwrap_or("its steps, defaults or functions give more than one type").to_owned()
        })
    }
}
