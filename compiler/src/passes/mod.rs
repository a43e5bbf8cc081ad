//! Passes over the IR. None of them changes a result.

pub(crate) mod calls;
pub(crate) mod extent;
mod fusion;
mod indexes;
mod literals;
mod metering;
mod needs;

use crate::ir::Plan;

pub(crate) fn run(plan: &mut Plan) {
    plan.inner_plans().for_each(run);
    needs::drop_unused(plan);
    indexes::run(plan);
    // It reasons about the plan as it was written, so it comes before anything is rearranged.
    extent::plan_streams(plan);
    fusion::share_scans(plan);
    extent::run(plan);
    literals::run(plan);
    fusion::share_visits(plan);
    needs::drop_unused(plan);
    needs::move_last_uses(plan);
    calls::run(plan);
    metering::run(plan);
}
