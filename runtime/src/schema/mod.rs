//! The shape of a result as data, for outputs that need their columns before the first row.

mod columns;

pub use columns::{Column, Columns, Form, Route};

/// The type of a value in a result's JSON. Any value may also be null or left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Schema {
    /// A boolean.
    Bool,
    /// A 64-bit integer.
    Int,
    /// A 64-bit float.
    Float,
    /// Text.
    Text,
    /// An instant, as RFC 3339 text.
    Timestamp,
    /// A day, as `2024-02-29`.
    Date,
    /// A time of day, as `23:59:00`.
    Time,
    /// A value whose type is known only when a document is read.
    Any,
    /// Any number of values.
    List(Box<Schema>),
    /// One value, or a list of them.
    OneOrMany(Box<Schema>),
    /// A value of this type, or else the one that could not be converted to it.
    Converted(Box<Schema>),
    /// A list with a type for each position.
    Tuple(Vec<Schema>),
    /// Named values, in order.
    Object(Vec<(String, Schema)>),
}

impl Schema {
    /// An object with these members.
    pub fn object<'n>(members: impl IntoIterator<Item = (&'n str, Schema)>) -> Schema {
        Schema::Object(members.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect())
    }

    /// Any number of these.
    pub fn list(self) -> Schema {
        Schema::List(Box::new(self))
    }

    /// The members of an object, and none for any other type.
    pub fn members(&self) -> &[(String, Schema)] {
        if let Schema::Object(members) = self { members } else { &[] }
    }

    /// The type of an object's member.
    pub fn member(&self, name: &str) -> Option<&Schema> {
        self.members().iter().find_map(|(key, schema)| (key == name).then_some(schema))
    }

    /// The type of a list's items.
    pub fn item(&self) -> Option<&Schema> {
        if let Schema::List(item) | Schema::OneOrMany(item) = self { Some(item) } else { None }
    }

    /// The type of the items of the list that these keys lead to.
    pub fn item_at(&self, path: &[String]) -> Option<&Schema> {
        path.iter().try_fold(self, |schema, key| schema.member(key))?.item()
    }

    /// Whether it is an object or a tuple, and not an empty one.
    pub fn has_parts(&self) -> bool {
        !self.members().is_empty() || matches!(self, Schema::Tuple(items) if !items.is_empty())
    }

    /// The narrowest type that holds the values of both.
    pub fn merged(&self, other: &Schema) -> Schema {
        match (self, other) {
            _ if self == other => self.clone(),
            (Schema::List(ours), Schema::List(theirs)) => ours.merged(theirs).list(),
            (Schema::Tuple(ours), Schema::Tuple(theirs)) => {
                let rest = ours.iter().skip(theirs.len()).chain(theirs.iter().skip(ours.len())).cloned();
                Schema::Tuple(ours.iter().zip(theirs).map(|(a, b)| a.merged(b)).chain(rest).collect())
            }
            (Schema::Object(ours), Schema::Object(theirs)) => {
                let widened = ours.iter().map(|(name, own)| {
                    (name.clone(), other.member(name).map_or_else(|| own.clone(), |their| own.merged(their)))
                });
                let added = theirs.iter().filter(|(name, _)| self.member(name).is_none()).cloned();
                Schema::Object(widened.chain(added).collect())
            }
            _ => Schema::Any,
        }
    }
}
