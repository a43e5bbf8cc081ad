//! Turns `//li[2]`, which asks every node for its children, into a search for `li` that a scan can make.

use crate::ir::{Axis, Expr, For, Function, Plan, Purpose, Test, Type, Var};

pub(super) fn run(plan: &mut Plan) {
    let mut steps = std::mem::take(&mut plan.steps);
    for step in &mut steps {
        step.walk_mut(&mut |step| step.exprs_mut().into_iter().for_each(|expr| narrow(expr, plan)));
    }
    plan.steps = steps;
}

/// Has each such path in `expr` visit only the parents of the elements that pass its first test.
fn narrow(expr: &mut Expr, plan: &mut Plan) {
    expr.parts_mut().into_iter().for_each(|part| narrow(part, plan));
    let Expr::For(each) = expr else { return };
    if let (Purpose::FlatMap, Some((roots, page)), Some(filter)) =
        (each.purpose, all_under(&each.over), child_filter(&each.body, each.item))
    {
        let (candidate, found) = (plan.variable("node", Type::Node), plan.variable("node", Type::Node));
        let test = filter.body.clone().renamed(filter.item, candidate);
        let passing =
            Expr::elements(roots.clone(), Axis::Descendants, page).each(Purpose::Filter, candidate, test);
        let parents =
            passing.each(Purpose::FlatMap, found, Expr::select(found, Axis::Parent, Test::Any, page));
        each.over = Function::InDocumentOrder.of([parents]);
    }
}

/// The roots and their page, if `nodes` are those roots and all that is inside them.
fn all_under(nodes: &Expr) -> Option<(&Expr, Var)> {
    let Expr::For(each) = nodes else { return None };
    let (roots, inside) = (each.over.arguments_of(Function::Outermost)?, each.body.as_select()?);
    let takes_all = inside.axis == Axis::DescendantsOrSelf && matches!(inside.test, Test::Any);
    (matches!(each.purpose, Purpose::FlatMap) && takes_all && inside.is_from(each.item))
        .then_some((&roots[0], inside.page?))
}

/// The first test of the elements in `parent`, if `items` are some of those that pass it.
fn child_filter(items: &Expr, parent: Var) -> Option<&For> {
    let each = match items {
        Expr::Nth(parts) => return child_filter(&parts[0], parent),
        Expr::For(each) if matches!(each.purpose, Purpose::Filter | Purpose::Counted { .. }) => each,
        _ => return None,
    };
    let Some(children) = each.over.as_select().filter(|select| select.takes_elements(Axis::Children)) else {
        return child_filter(&each.over, parent);
    };
    // The test runs twice, so one with such a path of its own would cost twice as much at each level.
    let mut is_plain = !each.body.free_vars().contains(&parent);
    each.body.walk(&mut |part| {
        is_plain &= !matches!(part, Expr::Call { function: Function::InDocumentOrder, .. })
    });
    (is_plain && children.is_from(parent) && matches!(each.purpose, Purpose::Filter)).then_some(each)
}
