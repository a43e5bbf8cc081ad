//! Turns `//li[2]`, which asks every node for its children, into a search for `li` that a scan can make.

use crate::ir::{Expr, For, Function, Plan, Purpose, Type, Var};

/// Has each such path in `expr` visit only the parents of the elements that pass its first test.
pub(super) fn narrow(expr: &mut Expr, plan: &mut Plan) {
    expr.parts_mut().into_iter().for_each(|part| narrow(part, plan));
    let Expr::For(each) = expr else { return };
    if let (Purpose::FlatMap, Some((roots, page)), Some(filter)) =
        (each.purpose, all_under(&each.over), child_filter(&each.body, each.item))
    {
        let (candidate, found) = (plan.variable("node", Type::Node), plan.variable("node", Type::Node));
        let test = filter.body.clone().renamed(filter.item, candidate);
        let passing =
            Function::ElementsInside.on(page, [roots.clone()]).each(Purpose::Filter, candidate, test);
        let parents = passing.each(Purpose::FlatMap, found, Function::Parent.on(page, [found.into()]));
        each.over = Function::InDocumentOrder.of([parents]);
    }
}

/// The roots and their page, if `nodes` are those roots and all that is inside them.
fn all_under(nodes: &Expr) -> Option<(&Expr, Var)> {
    let Expr::For(each) = nodes else { return None };
    match (each.purpose, &each.over, &each.body) {
        (
            Purpose::FlatMap,
            Expr::Call { function: Function::Outermost, arguments: roots, page },
            Expr::Call { function: Function::DescendantsOrSelf, arguments: from, .. },
        ) if matches!(from[0], Expr::Var(node) if node == each.item) => Some((&roots[0], (*page)?)),
        _ => None,
    }
}

/// The first test of the elements in `parent`, if `items` are some of those that pass it.
fn child_filter(items: &Expr, parent: Var) -> Option<&For> {
    let each = match items {
        Expr::Nth(parts) => return child_filter(&parts[0], parent),
        Expr::For(each) if matches!(each.purpose, Purpose::Filter | Purpose::Counted { .. }) => each,
        _ => return None,
    };
    let Expr::Call { function: Function::ChildElements, arguments, .. } = &each.over else {
        return child_filter(&each.over, parent);
    };
    // The test runs twice, so one with such a path of its own would cost twice as much at each level.
    let mut is_plain = !each.body.free_vars().contains(&parent);
    each.body.walk(&mut |part| {
        is_plain &= !matches!(part, Expr::Call { function: Function::InDocumentOrder, .. })
    });
    let is_of_parent = matches!(arguments[0], Expr::Var(node) if node == parent);
    (is_plain && is_of_parent && matches!(each.purpose, Purpose::Filter)).then_some(each)
}
