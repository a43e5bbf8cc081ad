//! Finds elements by `id`, in one pass over the page for any number of questions.

use std::collections::HashMap;

use super::{Node, Page, dom};
use crate::navigate::elements_inside;

pub(super) type Ids = HashMap<String, Node>;

impl Page<'_> {
    /// The first element with this `id`.
    pub(crate) fn element_by_id(&self, id: &str) -> Option<Node> {
        let index = || {
            let mut ids = Ids::new();
            for element in elements_inside([dom::document(self)], self) {
                if let Some(id) = dom::attribute_value(element, "id", self) {
                    ids.entry(id.into_owned()).or_insert(element);
                }
            }
            Box::new(ids)
        };
        self.ids.get_or_init(index).get(id).copied()
    }
}
