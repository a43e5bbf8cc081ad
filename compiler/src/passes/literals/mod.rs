//! Uses the text without which an element cannot match: to reject a tag before its attributes are
//! parsed, to look elements up in a set's index, and to leave the rest of a page unread.

mod guards;
mod part;
mod reach;
mod signs;

use crate::ir::{Plan, Step};

pub(super) fn run(plan: &mut Plan) {
    crate::set::clues::run(plan);
    let mut searches = Vec::new();
    for step in &plan.steps {
        step.walk(&mut |step| {
            if let Step::Search(search) = step {
                searches.push((search.element, signs::of_search(search, &plan[search.element].clues)));
            }
        });
    }
    searches.into_iter().for_each(|(element, sign)| plan.variables[element.0].signs = Vec::from_iter(sign));
    guards::run(plan);
    part::run(plan);
}
