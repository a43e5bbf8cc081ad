//! Tells a loop over children what its body tests first, so that a wide parent's index can answer.
//!
//! That keeps a join, which looks for one child of the same parent for each row, linear.

use crate::ir::{Axis, Expr, Index, Plan, Step, Test, Usage};

pub(super) fn run(plan: &mut Plan) {
    plan.steps.iter_mut().for_each(|step| step.walk_mut(&mut narrow));
}

fn narrow(step: &mut Step) {
    let Step::Each { item, over: Expr::Select(select), body, .. } = step else { return };
    let (Axis::Children, [Step::If(test, inner)]) = (select.axis, &mut body[..]) else { return };
    // The index is asked once, before the loop.
    let inside = Usage::of_steps(&*inner);
    let is_fixed = |value: &Expr| value.free_vars().into_iter().all(|var| inside.get(var).changes == 0);
    let properties = test.conditions().iter().filter_map(Expr::as_property_test);
    let properties = properties.filter(|test| test.node.as_var() == Some(*item) && is_fixed(test.value));
    // A value from the document, as in a join, tells more than a literal.
    if let Some(test) = properties.min_by_key(|test| matches!(test.value, Expr::Literal(_))) {
        select.index = Some(Index::Property(test.name.clone(), test.value.clone()));
        return;
    }
    let (first, others) = (&test.conditions()[0], &test.conditions()[1..]);
    match first.test_of(*item) {
        Some(Test::Key(key)) if is_fixed(key) => select.index = Some(Index::Key(key.clone())),
        Some(name @ Test::Name(_)) => {
            select.test = name.clone();
            match others {
                [] => *body = std::mem::take(inner),
                others => *test = Expr::all(others.to_vec()),
            }
        }
        _ => {}
    }
}
