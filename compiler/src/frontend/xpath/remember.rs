//! Keeps a predicate that asks about ancestors, siblings or descendants linear in the page.

use super::Contexts;
use crate::ir::{Axis, Builder, Expr, Purpose, Type, Var};

/// Has each such question in `expr` remember its answers.
pub(super) fn relatives(expr: &mut Expr, contexts: Contexts, builder: &mut Builder) {
    expr.parts_mut().into_iter().for_each(|part| relatives(part, contexts, builder));
    let Expr::Exists(items) = expr else { return };
    let Expr::For(each) = &mut **items else { return };
    let (Purpose::Filter, Some(select)) = (each.purpose, each.over.as_select()) else { return };
    let shared = [Axis::Descendants, Axis::LaterSiblings, Axis::Ancestors, Axis::EarlierSiblings];
    let axis = shared.into_iter().find(|&axis| select.takes_elements(axis));
    // What is asked of the one context is asked once, and fusion can share its pass.
    let (Some(axis), Some(from), page) = (axis, select.from.as_var(), contexts.page) else { return };
    let is_fixed = |var: Var| var == each.item || var == page || builder.plan[var].ty == Type::Memo;
    if from != contexts.nodes && each.body.free_vars().into_iter().all(is_fixed) {
        let purpose = Purpose::AnyAlong { axis, memo: builder.memo(page), page };
        *expr = Expr::from(from).each(purpose, each.item, std::mem::replace(&mut each.body, true.into()));
    }
}
