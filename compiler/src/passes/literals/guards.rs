//! Rejects an element whose start tag lacks some literal text, before its attributes are parsed.

use crate::ir::{Expr, Function, Plan, Purpose, Step};

pub(super) fn run(plan: &mut Plan) {
    for step in &mut plan.steps {
        step.walk_mut(&mut |step| match step {
            Step::Search(search) => {
                if let Some(words) =
                    search.tests.iter().filter_map(required_words).max_by_key(|words| words.len())
                {
                    let tag = Function::StartTag.on(search.page, [search.element.into()]);
                    let check = Step::Check(Function::Mentions.on(search.page, [words.into(), tag]));
                    search.tests.insert(0, check);
                }
            }
            _ => step.exprs_mut().into_iter().for_each(guard_value_tests),
        });
    }
}

/// The words that a test must find in an attribute's value.
fn required_words(test: &Step) -> Option<&str> {
    use Function::{FirstAtWordStart, LastAtWordEnd, LastWords, WholeWords};
    let Step::Expect(_, Expr::Call { function, arguments, .. }) = test else { return None };
    matches!(function, WholeWords | FirstAtWordStart | LastWords | LastAtWordEnd)
        .then(|| arguments[0].as_text())?
}

fn guard_value_tests(expr: &mut Expr) {
    expr.parts_mut().into_iter().for_each(guard_value_tests);
    if let Some(guard) = guard(expr) {
        *expr = Expr::all([guard, expr.clone()]);
    }
}

/// For a test that an attribute's value holds some literal text, a cheaper one that it implies.
fn guard(test: &Expr) -> Option<Expr> {
    use Function::{AttributeValue, Contains, EndsWith, Equals, HasCode, HasWord, MayMention, StartsWith};
    let Expr::Exists(values) = test else { return None };
    let Expr::For(each) = &**values else { return None };
    let (Purpose::Filter, Expr::Call { function: AttributeValue, arguments: attribute, page: Some(page) }) =
        (each.purpose, &each.over)
    else {
        return None;
    };
    let Expr::Call {
        function: Equals | Contains | StartsWith | EndsWith | HasWord | HasCode, arguments, ..
    } = &each.body
    else {
        return None;
    };
    let literal =
        arguments[1].as_text().filter(|_| matches!(arguments[0], Expr::Var(value) if value == each.item))?;
    let word = literal
        .split(|c: char| !c.is_ascii_graphic())
        .max_by_key(|word| word.len())
        .filter(|word| word.len() > 1)?;
    Some(MayMention.on(*page, [attribute[0].clone(), word.into()]))
}
