//! Rejects an element whose start tag lacks some literal text, before its attributes are parsed.

use crate::ir::{Expr, Function, Plan, Step};

pub(super) fn run(plan: &mut Plan) {
    for step in &mut plan.steps {
        step.walk_mut(&mut |step| {
            if let Step::Search(search) = step
                && let Some(words) =
                    search.tests.iter().filter_map(required_words).max_by_key(|words| words.len())
            {
                let tag = Function::StartTag.on(search.page, [search.element.into()]);
                let check = Step::Check(Function::Mentions.on(search.page, [words.into(), tag]));
                search.tests.insert(0, check);
            }
        });
    }
}

/// The words that a test must find in an attribute's value.
fn required_words(test: &Step) -> Option<&str> {
    use Function::{FirstAtWordStart, LastAtWordEnd, LastWords, WholeWords};
    match test {
        Step::Expect(
            _,
            Expr::Call {
                function: WholeWords | FirstAtWordStart | LastWords | LastAtWordEnd, arguments, ..
            },
        ) => match arguments.first()? {
            Expr::Text(words) => Some(words),
            _ => None,
        },
        _ => None,
    }
}
