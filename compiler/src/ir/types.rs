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
    /// Named fields.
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
}

impl Type {
    /// This or nothing.
    pub fn optional(self) -> Type {
        Type::Option(Box::new(self))
    }

    /// Any number of these.
    pub fn list(self) -> Type {
        Type::List(Box::new(self))
    }

    /// What an option or a list holds. Any other type is its own item.
    pub fn item(self) -> Type {
        match self {
            Type::Option(item) | Type::List(item) => *item,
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
    /// It is no part of the result, and its fields are options, lists or rows that can be merged.
    pub is_draft: bool,
}

/// A field of a record.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name in JSON.
    pub key: String,
    /// What it holds.
    pub ty: Type,
}
