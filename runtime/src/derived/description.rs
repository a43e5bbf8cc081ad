//! What is known of a derived struct only once the types of its fields have said what they are.

use crate::extent::{Extent, Reach};
use crate::schema::Schema;

/// The shape of a type, and what a stream must hold for it.
pub struct Description {
    /// Of the type as it is serialized.
    pub schema: Schema,
    /// For a whole document, with a part for each field.
    pub extent: Extent,
    /// For one node, if nothing outside that is read but the start tags around it.
    pub inside: Option<Reach>,
}

impl Description {
    /// How far [`Scrape::describe`](super::Scrape::describe) looks. Deeper structs have no schema and do not stream.
    pub const LEVELS: usize = 6;

    pub(super) fn unknown() -> Description {
        Description { schema: Schema::Any, extent: Extent::default(), inside: None }
    }

    /// That of a type which is parsed from an item's text.
    pub(super) fn of_text() -> Description {
        Description { inside: Some(Reach::default()), ..Description::unknown() }
    }

    /// Takes in the description of the type that reads the items of the field at `index`. Its schema
    /// counts only if the field `is_plain`, and so is serialized as its type is.
    #[must_use]
    pub fn with_field(mut self, index: usize, is_plain: bool, inner: Description) -> Description {
        let part = &mut self.extent.parts[index];
        for reach in [&mut part.reach, &mut self.inside] {
            *reach = reach.take().zip(inner.inside.as_ref()).map(|(outer, inner)| Reach {
                can_settle: outer.can_settle && !inner.reads_base && !inner.reads_root_attributes,
                reads_base: outer.reads_base || inner.reads_base,
                reads_root_attributes: outer.reads_root_attributes || inner.reads_root_attributes,
                ..outer
            });
        }
        if is_plain
            && let Schema::Object(members) = &mut self.schema
            && let Some((_, schema)) = members.iter_mut().find(|(key, _)| *key == part.name())
        {
            *schema = if part.is_list { inner.schema.list() } else { inner.schema };
        }
        self
    }
}
