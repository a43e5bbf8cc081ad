//! Works out when matching can stop, and when a finished record's input can be dropped.
//!
//! A stream runs the matcher on windows from which earlier input has been dropped. For each part of
//! the result, this pass proves that nothing it reads is lost that way, or names what would be. Where
//! only the document can tell, it adds calls by which the matcher reports what it still needs.
//!
//! The proof depends on how the input is opened and searched, as each way has its own kind of window:
//!
//! - A tree of markup ([`tree`], [`places`]). A window keeps the start tags of the open elements and every
//!   node that was reported. So a part is safe if it reads only start tags, and content that it reports.
//! - JSON ([`json`], [`json_paths`]). A window keeps the values at some fixed paths. So a part is safe if
//!   every value that it reads is at such a path or inside its record, and none holds records that are dropped.
//! - A search in source order ([`sequence`], [`stand_in`]). A window keeps all before a repeat, and the repeat's
//!   area from its last complete iteration on. So a list is safe if each iteration ends at an anchor.
//!
//! Whatever a proof does not know counts as an obstacle. That costs memory, and never changes a result.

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
use slice::{Slice, fields_that_warn};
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
    let mut required = Vec::new();
    let (mut findings, page_warnings) = if is_sequence {
        sequence::examine(plan, &slices)
    } else {
        let mut findings = examine_selections(&slices);
        match required_parts(plan, &slices, &findings) {
            Ok(parts) => required = parts,
            Err(obstacle) => findings.fill_with(|| Err(obstacle)),
        }
        let is_streamed = |step: &Step| {
            slices.iter().zip(&findings).any(|(slice, finding)| finding.is_ok() && slice.adds_records(step))
        };
        let page_warnings = fields_that_warn(plan.steps.iter().filter(|step| !is_streamed(step)));
        (findings, page_warnings)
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
        let (is_list, is_required) =
            (matches!(leaf.ty, Type::List(_)), required.contains(&extent.parts.len()));
        extent.parts.push(Part { path: leaf.path(plan), is_list, is_required, reach });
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

/// For each step that can make a plan of selections fail, the part that keeps all it reads in the windows.
fn required_parts(
    plan: &Plan,
    slices: &[Slice<'_>],
    findings: &[Result<Finding, Obstacle>],
) -> Result<Vec<usize>, Obstacle> {
    let part_of = |test: &Expr| {
        let keeps_it = |(slice, finding): (&Slice<'_>, &Result<Finding, Obstacle>)| {
            slice.list.is_none()
                && test.free_vars().into_iter().all(|var| slice.reads(var))
                && matches!(finding, Ok(Finding { cutting: Cutting::Tree, obstacle: None, .. }))
        };
        let part = slices.iter().zip(findings).position(keeps_it);
        part.ok_or("a required field outside the lists needs all of the document")
    };
    let tests =
        plan.steps.iter().filter_map(|step| if let Step::Expect(_, test) = step { Some(test) } else { None });
    tests.map(part_of).collect()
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
