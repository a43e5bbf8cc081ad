//! Uses the text without which an element cannot match: to reject a tag before its attributes are
//! parsed, to look elements up in a set's index, and to leave the rest of a page unread.

mod constraints;
mod footprint;
mod guards;
mod part;
mod prefilters;

use crate::ir::{Plan, Step};

pub(super) fn run(plan: &mut Plan) {
    constraints::run(plan);
    let mut searches = Vec::new();
    for step in &plan.steps {
        step.walk(&mut |step| {
            if let Step::Search(search) = step {
                searches
                    .push((search.element, prefilters::of_search(search, &plan[search.element].constraints)));
            }
        });
    }
    searches.into_iter().for_each(|(element, prefilter)| plan.variables[element.0].prefilter = prefilter);
    guards::run(plan);
    part::run(plan);
}
