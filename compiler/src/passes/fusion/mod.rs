//! Has a plan visit each part of a document once, however many fields it takes from there.

mod copies;
mod lookups;
mod loops;
mod parents;
mod prefixes;
mod scans;

use crate::ir::Plan;

/// Gives all of a block's searches under the same nodes one pass over the tape.
pub(super) fn share_scans(plan: &mut Plan) {
    parents::run(plan);
    scans::run(plan);
    copies::run(plan);
}

/// Gives all that is looked up in one object or start tag one visit. It comes after the passes that read
/// scans, as it turns some of those into loops.
pub(super) fn share_visits(plan: &mut Plan) {
    prefixes::run(plan);
    loops::run(plan);
    lookups::run(plan);
    loops::join_tests(plan);
    copies::run(plan);
}
