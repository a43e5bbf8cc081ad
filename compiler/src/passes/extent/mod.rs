//! Works out when matching can stop, and when a finished record's input can be dropped.

mod parts;
mod stops;

pub(crate) use parts::{Leaf, leaves};
use scrapec_runtime::stream::{Extent, Part};
pub(super) use stops::run;
pub(crate) use stops::why_read_to_the_end;

use crate::ir::{Plan, Type};

pub(super) fn plan_streams(plan: &mut Plan) {
    let part =
        |leaf: &Leaf| Part { path: leaf.path(plan), is_list: matches!(leaf.ty, Type::List(_)), reach: None };
    plan.extent =
        Extent { parts: leaves(plan).iter().map(part).collect(), charset: plan.charset, ..Extent::default() };
}
