//! Passes over the IR. None of them changes a result.

pub(crate) mod extent;
mod fusion;
mod literals;
mod metering;
mod needs;
mod shortcuts;
mod walks;

use crate::Plan;

pub(crate) fn run(plan: &mut Plan) {
    let others = plan.values.iter_mut().map(|(_, plan)| plan);
    others.chain(plan.request.as_deref_mut()).chain(plan.outline.as_deref_mut()).for_each(run);
    needs::drop_unused(plan);
    extent::plan_streams(plan);
    fusion::run(plan);
    extent::run(plan);
    literals::run(plan);
    shortcuts::run(plan);
    needs::move_last_uses(plan);
    walks::run(plan);
    metering::run(plan);
}
