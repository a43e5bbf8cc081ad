//! What the rows of an output hold.

use scrapec_runtime::schema::{Columns, Form, Schema};

/// What each line holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The result itself.
    Bare(Schema),
    /// An object. The fields of its members `data` and `page` become columns beside its other members.
    Wrapped(Vec<(String, Schema)>),
}

impl Layout {
    pub(super) fn columns(&self, form: Form) -> Columns {
        match self {
            Layout::Bare(schema) => Columns::of_value(schema, form),
            Layout::Wrapped(members) => Columns::of_parts(members, form),
        }
    }

    pub(super) fn schema(&self) -> Schema {
        match self {
            Layout::Bare(schema) => schema.clone(),
            Layout::Wrapped(members) => Schema::Object(members.clone()),
        }
    }
}
