//! Rejects an element whose start tag lacks some literal text, before its attributes are parsed.

use crate::ir::{AttributeStyle, Expr, Function, Part, Plan};

pub(super) fn run(plan: &mut Plan) {
    for step in &mut plan.steps {
        step.walk_mut(&mut |step| step.exprs_mut().into_iter().for_each(guard_value_tests));
    }
}

fn guard_value_tests(expr: &mut Expr) {
    expr.parts_mut().into_iter().for_each(guard_value_tests);
    if let Some(guard) = guard(expr) {
        *expr = Expr::all([guard, expr.clone()]);
    }
}

/// For a test that an attribute's value holds some literal text, a cheaper one that it implies.
/// That one ignores ASCII case.
fn guard(test: &Expr) -> Option<Expr> {
    use Function::{Contains, EndsWith, Equals, HasCode, HasWord, MayMention, StartsWith};
    let Expr::Exists(values) = test else { return None };
    let each = values.as_filter()?;
    let Expr::Read(read) = &each.over else { return None };
    let (Part::Attribute(_, AttributeStyle::Decoded), Some(page)) = (&read.part, read.page) else {
        return None;
    };
    let Expr::Call {
        function: Equals | Contains | StartsWith | EndsWith | HasWord | HasCode, arguments, ..
    } = each.body.ignoring_case()
    else {
        return None;
    };
    let value = match &arguments[0] {
        Expr::Call { function: Function::AsciiLowerCase, arguments, .. } => &arguments[0],
        value => value,
    };
    let literal =
        arguments[1].as_text().filter(|_| matches!(value, Expr::Var(value) if *value == each.item))?;
    let word = literal
        .split(|c: char| !c.is_ascii_graphic())
        .max_by_key(|word| word.len())
        .filter(|word| word.len() > 1)?;
    Some(MayMention.on(page, [read.node.clone(), word.into()]))
}
