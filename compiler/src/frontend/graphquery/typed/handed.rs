//! Selects the items of a derived struct's field, for a Rust type that reads them itself.

use super::super::Lowering;
use super::super::parse::{Declared, Field};
use super::super::selection::{Origin, Selection, Sourced};
use super::calls::Pipeline;
use super::items::{Held, Items, Values, item_of};
use super::types::ValueType;
use crate::ir::{Expr, Step, Type, Var};
use crate::mistake::Mistake;

/// The type of each value of a field that declares the type called `name`.
pub(crate) fn type_in_plan(name: &str, is_list: bool) -> Result<Type, Mistake> {
    ValueType::of(&Declared { name, span: 0..0, is_list, is_required: false }).map(ValueType::in_plan)
}

impl<'t> Lowering<'t> {
    /// For each alternative: the list of its items, the base of their links, and their page if they are nodes.
    pub(in super::super) fn selected_items(
        &mut self,
        field: &Field<'t>,
        parent: Sourced,
    ) -> Vec<(Var, Expr, Option<Var>)> {
        let (pipeline, mut alternatives) =
            (Pipeline { own: field.name, ty: ValueType::Text, is_list: true }, Vec::new());
        for calls in &field.pipelines {
            let calls = self.valid_calls(calls);
            for items in self.typed_pipeline(pipeline, &calls, parent) {
                let (origin, (values, page)) = (items.origin, self.unread(items, pipeline));
                let base = match origin {
                    Origin::Nodes(nodes) if Some(nodes.page) == page => "".into(),
                    Origin::Given { base, nodes: Some(nodes) } if Some(nodes.page) == page => base.into(),
                    _ => origin.base(None, &mut self.builder),
                };
                let list = self.builder.list(field.name, values.ty(&self.builder.plan));
                let item = item_of(&values.values, &mut self.builder.plan);
                let steps = values.for_each(item, vec![Step::Push(list, item.into())], &self.builder.plan);
                self.builder.add(steps);
                alternatives.push((list, base, page));
            }
        }
        alternatives
    }

    /// Nodes stay nodes, with their page.
    fn unread(&mut self, items: Items<'_, 't>, pipeline: Pipeline<'t>) -> (Values, Option<Var>) {
        match items.held {
            Held::Values(values) => (self.elements(values), None),
            Held::Nodes(Selection::Nodes { texts: Some(_), .. }) => (self.read(items, pipeline), None),
            _ => {
                let contexts = self.together(items, pipeline).selection.contexts(&mut self.builder);
                (Values::of(contexts.nodes, &mut self.builder.plan), Some(contexts.page))
            }
        }
    }
}
