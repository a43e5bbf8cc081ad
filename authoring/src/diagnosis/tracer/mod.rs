//! Runs a plan under observation, and grades the parts of it that find nothing.

mod anchors;
mod candidates;
mod code;
mod conditions;
mod conversions;
mod embedded;
mod guards;
mod likeness;
mod locations;
mod misses;
mod observer;
mod remarks;
mod requirements;
mod state;
mod values;

use std::collections::HashMap;

use scrapec::interpreter::Machine;
use scrapec::interpreter::inspect::Observer;
use scrapec::runtime::Document;
use scrapec::{Context, Error};
use scrapec_compiler::Plan;

use super::fields::{Fields, Tally};
use super::findings::{Depth, Findings};
use super::plan_facts::PlanFacts;
use super::trace::Trace;
use state::Tracer;

pub(super) fn examine(
    plan: &Plan,
    facts: &PlanFacts,
    fields: &Fields,
    Document { text, origin }: &Document<'_>,
    depth: Depth,
    context: &mut Context,
) -> Result<Findings, Error> {
    // The machine borrows the text even if it was transcoded, so that its captures lie inside `input`.
    let document = Document { text: text.as_ref().into(), origin: origin.clone() };
    let mut tracer = Tracer {
        facts,
        result_fields: fields,
        plan,
        input: text,
        machine: Machine::on(plan, document, context),
        depth,
        page_texts: HashMap::new(),
        traces: HashMap::new(),
        empty_selections: HashMap::new(),
        fields: vec![Trace::default(); fields.len()],
        tallies: vec![Tally::default(); fields.len()],
        unmet: Vec::new(),
        repeats: Vec::new(),
        passed_over: Vec::new(),
        diagnoses: HashMap::new(),
        graded: HashMap::new(),
        candidates_graded: 0,
        refetches: 0,
    };
    let (result, stop) = match tracer.run(&plan.steps)? {
        Some(failed) => (None, tracer.diagnose(Plan::INPUT, |this| Some(this.failure(&plan.steps, failed)))),
        None => {
            let whole = tracer.trace_part(&plan.result, Plan::INPUT);
            tracer.fields[0].extend(whole);
            (Some(serde_json::to_value(tracer.machine.result()).expect("a result has a JSON form")), None)
        }
    };
    Ok(Findings {
        text: if depth == Depth::Reasons { text.to_string() } else { String::new() },
        is_match: result.is_some(),
        stop,
        unmet: tracer.unmet,
        tallies: fields.tally(plan, result.as_ref().unwrap_or_default(), &tracer.fields, tracer.tallies),
        traces: tracer.fields,
        passed_over: tracer.passed_over.into_iter().map(|(_, mismatch)| mismatch).collect(),
    })
}
