//! Works out when matching can stop, and when a finished record's input can be dropped.
//!
//! A stream runs the matcher on windows from which earlier input has been dropped. For each part of
//! the result, this pass proves that nothing it reads is lost that way, or names what would be. Where
//! only the document can tell, it adds calls by which the matcher reports what it still needs.

mod hooks;
mod json;
mod json_paths;
mod parts;
mod places;
mod sequence;
mod slice;
mod stand_in;
mod stops;
mod tree;

use hooks::Hooks;
pub(crate) use parts::{Leaf, leaves};
use scrapec_runtime::stream::{Cutting, Extent, Part, Reach};
use slice::Slice;
pub(super) use stops::run;

use crate::ir::{Expr, Form, Function, Plan, Step, Type};

/// Each part has a bit of an integer.
const MOST_PARTS: usize = 62;

/// Why a part needs the whole document. It completes "because".
pub(crate) type Obstacle = &'static str;

/// How a part can be had from windows.
#[derive(Default)]
struct Finding {
    cutting: Cutting,
    reach: Reach,
    hooks: Hooks,
    /// Why it does not survive cuts, if it can only settle early.
    obstacle: Option<Obstacle>,
    /// Why a list streams only by what holds several of its records.
    grouping: Option<Obstacle>,
}

/// Sets the plan's extent and obstacles, and adds the calls that they rely on.
pub(super) fn plan_streams(plan: &mut Plan) {
    let leaves = leaves(plan);
    let slices: Vec<Slice<'_>> = leaves
        .iter()
        .take(MOST_PARTS)
        .enumerate()
        .map(|(index, leaf)| Slice::of(plan, leaf, index))
        .collect();
    let is_sequence = plan
        .steps
        .iter()
        .any(|step| matches!(step, Step::Let(_, Expr::Call { function: Function::Whole, .. })));
    let (mut findings, page_warnings) = if is_sequence {
        sequence::examine(plan, &slices)
    } else {
        (examine_selections(&slices), Vec::new())
    };
    findings.resize_with(leaves.len(), || Err("the result has too many fields before it"));

    let mut extent = Extent { charset: plan.charset, page_warnings, ..Extent::default() };
    let (mut hooks, mut obstacles) = (Hooks::default(), Vec::new());
    for (leaf, finding) in leaves.iter().zip(findings) {
        obstacles.push(
            finding
                .as_ref()
                .map_or_else(|&obstacle| Some(obstacle), |finding| finding.obstacle.or(finding.grouping)),
        );
        let reach = finding.ok().map(|finding| {
            // A part that reads no document can be cut any way.
            if finding.cutting != Cutting::Never {
                extent.cutting = finding.cutting;
            }
            hooks.append(finding.hooks);
            Reach {
                survives_cuts: finding.obstacle.is_none(),
                has_small_records: finding.grouping.is_none(),
                ..finding.reach
            }
        });
        extent.parts.push(Part { path: leaf.path(plan), is_list: matches!(leaf.ty, Type::List(_)), reach });
    }
    if extent.cutting != Cutting::Never
        && (extent.can_exit_early() || extent.parts.iter().any(|part| part.is_list && part.streams()))
    {
        hooks.apply(plan);
    } else {
        extent.cutting = Cutting::Never;
        extent.parts.iter_mut().for_each(|part| part.reach = None);
    }
    (plan.extent, plan.obstacles) = (extent, obstacles);
}

/// For a plan that selects from a tree of markup or of JSON.
fn examine_selections(slices: &[Slice<'_>]) -> Vec<Result<Finding, Obstacle>> {
    let reads_json = |slice: &Slice<'_>| {
        [Form::StrictJson, Form::LenientJson].iter().any(|form| slice.opens_input_as(form))
    };
    let is_json = match slices.iter().find(|slice| slice.list.is_some()) {
        Some(list) => reads_json(list),
        None => slices.iter().any(reads_json),
    };
    if is_json { json::examine(slices) } else { slices.iter().map(tree::examine).collect() }
}
