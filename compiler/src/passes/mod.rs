//! Passes over the IR. None of them changes a result.

pub(crate) mod extent;
mod literals;

use crate::Plan;

pub(crate) fn run(plan: &mut Plan) {
    literals::run(plan);
    extent::run(plan);
}
