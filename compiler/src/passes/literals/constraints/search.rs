//! The constraints in a search in source order.

use scrapec_runtime::set::Constraint;

use super::{Chain, has_attribute, is, of_literal};
use crate::ir::{Access, AttributeStyle, Expr, Function, Search, Step, Var};

/// An element's name, the words in its attributes, and the elements without which its content cannot match.
pub(super) fn of_search(search: &Search) -> Vec<Constraint> {
    let (mut chain, mut attribute) = (Chain::own([Constraint::Named(search.name)]), None);
    for (index, step) in search.tests.iter().chain(&search.inside).enumerate() {
        match step {
            Step::Expect(value, found) if index < search.tests.len() => {
                let own = match found.attribute_of(search.element, AttributeStyle::Source) {
                    Some(name) => has_attribute(attribute.insert((*value, name)).1),
                    _ => attribute.and_then(|attribute| of_words(found, attribute)),
                };
                chain = chain.and(&Chain::own(own.unwrap_or_default()));
            }
            Step::Search(inner) if inner.page == search.page => {
                chain = chain.and(&Chain::elsewhere(of_search(inner)))
            }
            _ => {}
        }
        // Passing over a candidate must not lose what it would have done before it failed.
        if has_effects(step) {
            break;
        }
    }
    chain.constraints()
}

/// For words that are found in some part of an attribute's `value`.
fn of_words(found: &Expr, (value, name): (Var, &Expr)) -> Option<Vec<Constraint>> {
    use Function::{FirstAtWordStart, LastAtWordEnd, LastWords, WholeWords};
    let Expr::Call {
        function: function @ (WholeWords | FirstAtWordStart | LastWords | LastAtWordEnd),
        arguments,
        ..
    } = found
    else {
        return None;
    };
    let is_whole = *function == WholeWords && is(&arguments[1], value);
    let is_in_value = arguments[1].free_vars().first() == Some(&value);
    of_literal(name, arguments[0].as_text().filter(|_| is_in_value)?, [is_whole; 2])
}

fn has_effects(step: &Step) -> bool {
    let mut found = false;
    step.walk(&mut |step| {
        found |= !matches!(step, Step::Expect(..) | Step::Check(_) | Step::Search(_));
        for expr in step.exprs() {
            expr.walk(&mut |expr| {
                found |= matches!(expr, Expr::Call { function, .. } if function.signature().access == Access::Context);
            });
        }
    });
    found
}
