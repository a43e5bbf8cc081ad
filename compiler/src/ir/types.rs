//! The types of values.

/// A record type: an index into [`Plan::records`](super::Plan::records).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordId(pub usize);

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// `bool`
    Bool,
    /// `i64`
    Int,
    /// `f64`
    Float,
    /// Text, which may borrow from the input.
    Text,
    /// A value or nothing.
    Option(Box<Type>),
    /// Any number of values.
    List(Box<Type>),
    /// Values that are worked out one by one, and so cannot be kept in a variable.
    Sequence(Box<Type>),
    /// A value or an error.
    Result(Box<Type>),
    /// Named fields, or a choice among them.
    Record(RecordId),
    /// Draft records being merged into a list.
    Rows {
        /// The drafts' type.
        record: RecordId,
        /// Each iteration of a repeat this deep has records of its own.
        depth: usize,
    },
    /// A document.
    Page,
    /// A stretch of a document.
    Area,
    /// A node of a document.
    Node,
    /// A JSON value, or a missing one.
    Json,
    /// A regular expression.
    Regex,
    /// Answers remembered for the elements of a page.
    Memo,
    /// A value of any type.
    Datum,
    /// An instant.
    Timestamp,
    /// A day.
    Date,
    /// A time of day.
    Time,
    /// A number of seconds.
    Duration,
    /// A value of this type, or else the one that could not be converted to it.
    Converted(Box<Type>),
    /// One value of this type, or a list of them.
    OneOrMany(Box<Type>),
    /// What to ask a server for.
    Request,
    /// What a function gives that is called only for its effect.
    Unit,
    /// In the function table: the type of the first argument, which is text or a `Datum`.
    Textual,
    /// What only a function's parameter can take.
    Constant,
}

impl Type {
    /// This or nothing.
    pub fn optional(self) -> Type {
        Type::Option(Box::new(self))
    }

    /// This or an error.
    pub fn fallible(self) -> Type {
        Type::Result(Box::new(self))
    }

    /// Any number of these.
    pub fn list(self) -> Type {
        Type::List(Box::new(self))
    }

    /// What an option, list or sequence holds. Any other type is its own item.
    pub fn item(self) -> Type {
        match self {
            Type::Option(item) | Type::List(item) | Type::Sequence(item) => *item,
            Type::Rows { record, .. } => Type::Record(record),
            other => other,
        }
    }
}

/// A type with named fields.
#[derive(Clone, Debug)]
pub struct Record {
    /// A hint for its name, which need not be unique.
    pub name: String,
    /// Its fields, in the order in which they are output.
    pub fields: Vec<Field>,
    /// What its fields are to it.
    pub kind: RecordKind,
}

/// What a record's fields are to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// It has all of them.
    Object,
    /// It has all of them, and is output as a list.
    Tuple,
    /// It is one of them, and is output as that.
    Choice,
    /// It is no part of the result, and they are options, lists or rows that can be merged.
    Draft,
}

/// A field of a record.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name in JSON.
    pub key: String,
    /// What it holds.
    pub ty: Type,
    /// It is an option, and is left out of the output when it holds nothing.
    pub is_omissible: bool,
    /// Why its type is not more precise, if it could have been.
    pub remark: Option<String>,
}

impl Field {
    pub(crate) fn new(key: impl Into<String>, ty: Type) -> Field {
        Field { key: key.into(), ty, is_omissible: false, remark: None }
    }
}
