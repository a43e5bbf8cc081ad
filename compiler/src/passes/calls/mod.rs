//! Chooses the runtime's calls for all that opens, selects, tests and reads.

mod kernels;
mod peephole;
mod shortcuts;

pub(crate) use kernels::choose;

use crate::ir::Plan;

pub(super) fn run(plan: &mut Plan) {
    shortcuts::run(plan);
    choose(plan);
    peephole::run(plan);
}
