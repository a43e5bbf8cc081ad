//! Keeps a predicate that asks about ancestors, siblings or descendants linear in the page.

use super::Contexts;
use crate::ir::{Along, Builder, Expr, Function, Purpose, Type, Var};

/// Has each such question in `expr` remember its answers.
pub(super) fn relatives(expr: &mut Expr, contexts: Contexts, builder: &mut Builder) {
    expr.parts_mut().into_iter().for_each(|part| relatives(part, contexts, builder));
    let Expr::Exists(items) = expr else { return };
    let Expr::For(each) = &mut **items else { return };
    let (Purpose::Filter, Expr::Call { function, arguments, .. }) = (each.purpose, &each.over) else {
        return;
    };
    let axis = match function {
        Function::ElementsInside => Along::Descendants,
        Function::LaterElements => Along::LaterSiblings,
        Function::Ancestors if needs_element(&each.body, each.item) => Along::Ancestors,
        Function::PrecedingSiblings if needs_element(&each.body, each.item) => Along::EarlierSiblings,
        _ => return,
    };
    // What is asked of the one context is asked once, and fusion can share its pass.
    let (&[Expr::Var(from)], page) = (arguments.as_slice(), contexts.page) else { return };
    let is_fixed = |var: Var| var == each.item || var == page || builder.plan[var].ty == Type::Memo;
    if from != contexts.nodes && each.body.free_vars().into_iter().all(is_fixed) {
        let purpose = Purpose::AnyAlong { axis, memo: builder.memo(page), page };
        *expr = Expr::from(from).each(purpose, each.item, std::mem::replace(&mut each.body, true.into()));
    }
}

/// Whether `test` holds only if `node` is an element.
fn needs_element(test: &Expr, node: Var) -> bool {
    match test {
        Expr::All(tests) => tests.iter().any(|test| needs_element(test, node)),
        Expr::Call { function: Function::IsElement, arguments, .. } => {
            matches!(arguments[0], Expr::Var(var) if var == node)
        }
        _ => false,
    }
}
