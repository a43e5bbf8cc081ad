//! What a typed field's pipeline passes from step to step.

use super::super::parse::Call;
use super::super::selection::{Origin, Selection};
use crate::ir::{Builder, Expr, Plan, Purpose, Step, Type, Var};

#[derive(Clone)]
pub(super) struct Items<'c, 't> {
    pub held: Held<'c, 't>,
    pub origin: Origin,
}

#[derive(Clone)]
pub(super) enum Held<'c, 't> {
    /// Nodes of one document.
    Nodes(Selection),
    /// Texts or JSON values.
    Values(Values),
    /// The nodes that some calls select once each of some texts is parsed. No variable can hold nodes of
    /// several documents, so the calls wait until values are taken from those nodes.
    Parsed(Values, Vec<&'c Call<'t>>),
}

/// Values that are worked out only as they are wanted.
#[derive(Clone)]
pub(super) struct Values {
    /// A variable for each of some items in turn, and those items.
    pub source: Option<(Var, Var)>,
    /// The values for one of those items, or else all of them.
    pub values: Expr,
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    One,
    AtMostOne,
    Any,
}

fn count(ty: &Type) -> Count {
    match ty {
        Type::Option(_) => Count::AtMostOne,
        Type::List(_) | Type::Sequence(_) => Count::Any,
        _ => Count::One,
    }
}

/// A variable for each of `items` in turn. One that holds a single value stands for itself.
pub(super) fn item_of(items: &Expr, plan: &mut Plan) -> Var {
    items.as_var().filter(|&var| count(&plan[var].ty) == Count::One).unwrap_or_else(|| plan.item_of(items))
}

/// The items of `body` for each `item` of `items`. It is one value, or an option, if both are.
pub(super) fn for_items(items: Expr, item: Var, body: Expr, plan: &Plan) -> Expr {
    let (outer, inner) = (count(&plan.type_of(&items)), plan.type_of(&body));
    let purpose = if count(&inner) == Count::One { Purpose::Map } else { Purpose::FlatMap };
    match (outer, count(&inner)) {
        _ if body.as_var() == Some(item) => items,
        _ if items.as_var() == Some(item) => body,
        // A sequence could not outlive the item that it borrows.
        (Count::One, _) if matches!(inner, Type::Sequence(_)) => {
            items.each(Purpose::With, item, body.collect())
        }
        (Count::One, _) => items.each(Purpose::With, item, body),
        (Count::AtMostOne, Count::One | Count::AtMostOne) => items.each(purpose, item, body).nth(0),
        _ => items.each(purpose, item, body),
    }
}

/// The steps that run `body` with `item` holding each of `items`.
pub(super) fn for_each(items: Expr, item: Var, body: Vec<Step>, plan: &Plan) -> Vec<Step> {
    if count(&plan.type_of(&items)) == Count::One {
        let name = (items.as_var() != Some(item)).then(|| Step::Let(item, items));
        return name.into_iter().chain(body).collect();
    }
    vec![Step::Each { item, over: items, body, until: None }]
}

/// The steps that add each of `values` to `list`.
pub(super) fn push_each(values: Expr, list: Var, plan: &mut Plan) -> Vec<Step> {
    let value = item_of(&values, plan);
    for_each(values, value, vec![Step::Push(list, value.into())], plan)
}

impl Values {
    /// The items of a variable.
    pub fn of(items: Var, plan: &mut Plan) -> Values {
        let item = item_of(&items.into(), plan);
        Values { source: (item != items).then_some((item, items)), values: item.into() }
    }

    /// The type of each.
    pub fn ty(&self, plan: &Plan) -> Type {
        plan.type_of(&self.values).item()
    }

    /// The variable, if there is always exactly one value.
    pub fn only(&self) -> Option<Var> {
        self.values.as_var().filter(|_| self.source.is_none())
    }

    /// The items of `body` for each `item` of these.
    pub fn then(self, item: Var, body: Expr, builder: &mut Builder) -> Values {
        let values = for_items(self.values, item, body, &builder.plan);
        // Fields that start alike can then share the work.
        let is_named = self.source.is_none() && count(&builder.plan.type_of(&values)) == Count::One;
        Values { values: if is_named { builder.bind("item", values).into() } else { values }, ..self }
    }

    /// Those for which `test` holds of `item`.
    pub fn filtered(self, item: Var, test: Expr, plan: &mut Plan) -> Values {
        let (is_few, other) = (count(&plan.type_of(&self.values)) != Count::Any, plan.item_of(&self.values));
        let values = self.values.filtered(other, test.renamed(item, other));
        Values { values: if is_few { values.nth(0) } else { values }, ..self }
    }

    /// All of them, as one expression.
    pub fn all(self, plan: &Plan) -> Expr {
        match self.source {
            Some((item, items)) => for_items(items.into(), item, self.values, plan),
            None => self.values,
        }
    }

    /// The steps that run `body` with `item` holding each.
    pub fn for_each(self, item: Var, body: Vec<Step>, plan: &Plan) -> Vec<Step> {
        let body = for_each(self.values, item, body, plan);
        match self.source {
            Some((item, items)) => for_each(items.into(), item, body, plan),
            None => body,
        }
    }
}
