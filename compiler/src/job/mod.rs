//! The front end for job files. A job's locations and its filters of values become plans, and the
//! rest a description for the pipeline.

mod explain;
mod export;
mod filters;
mod import;
mod location;
mod login;
mod lowering;
mod pattern;
mod plan;
mod sections;

use encoding_rs::Encoding;
pub use explain::explain;
use lowering::{Lowering, Selection};
pub use plan::{JobPlan, Presence, Stage};
use scrapec_job::{Import, Job};

use crate::ir::Plan;
use crate::mistake::Mistake;
use crate::source::{Error, Source};
use crate::{limits, planning};

const FILTER: &str = "Data Filter";
const SECTIONS: [&str; 4] = ["Importer", "Import Selector", "Exporter", "Export Style"];
const LAST_FILTER: usize = 99;

pub(crate) fn plan(source: &Source) -> Result<JobPlan, Error> {
    lower(source).map(|(plan, _)| plan)
}

/// The selector's plan before the passes: a pattern's, or one that gives an object with a list for each location.
pub(crate) fn unoptimized_selector(source: Source) -> Result<(Plan, Source), Error> {
    let (job, selection) = lower(&source)?;
    let (mut plan, source) = match selection {
        Selection::Locations(names, locations) => (location::lower_named(&names, &locations), source.clone()),
        Selection::Pattern(pattern) => (planning::lower(&pattern)?, pattern),
        Selection::Rows(header) => {
            let mistake = Mistake::new(header, "this selector reads rows, not pages")
                .help("only a `TreeImportSelector` or a `PatternImportSelector` can be tried on a page");
            return Err(source.report(&[mistake]));
        }
    };
    if let Import::Documents { encoding: Some(name), .. } = &job.job.import {
        plan.charset = Encoding::for_label(name.as_bytes()).map(Encoding::name);
    }
    Ok((plan, source))
}

fn lower(source: &Source) -> Result<(JobPlan, Selection<'_>), Error> {
    limits::check_length(&source.text).map_err(|mistakes| source.report(&mistakes))?;
    limits::with_stack(&source.text, || lower_sections(source))
}

fn lower_sections(source: &Source) -> Result<(JobPlan, Selection<'_>), Error> {
    let mut lowering = Lowering::new(source);
    let is_known = |name: &str| SECTIONS.contains(&name) || filter_rank(name).is_some();
    let sections = sections::parse(&source.text, is_known, &mut lowering.mistakes);
    let [importer, selector, exporter, style] = SECTIONS.map(|name| {
        let section = sections.iter().find(|section| section.name == name);
        if section.is_none() {
            let help = format!("a job needs `[{}]`, spelt just so", SECTIONS.join("]`, `["));
            lowering
                .mistakes
                .push(Mistake::new(0..0, format!("the job has no section `[{name}]`")).help(help));
        }
        section
    });

    let import = lowering.import(importer, selector);
    let knows_elements = matches!(import, Some(Import::Documents { .. })) && lowering.mistakes.is_empty();
    let mut filters = Vec::from_iter(sections.iter().filter_map(|one| Some((filter_rank(one.name)?, one))));
    filters.sort_by_key(|&(rank, _)| rank);
    for (rank, section) in filters {
        if rank > Some(LAST_FILTER) {
            let message = format!("`[{}]`: filters are numbered up to {LAST_FILTER}", section.name);
            lowering.mistakes.push(Mistake::new(section.span.clone(), message));
        }
        lowering.filter(section);
    }
    let export = lowering.export(exporter, style, knows_elements);

    let header = selector.map_or(0..0, |section| section.span.clone());
    let Lowering {
        elements, filters, stages, presence, selector, pattern_file, secrets, mut mistakes, ..
    } = lowering;
    mistakes.sort_by_key(|mistake| mistake.span.start);
    let (Some(import), Some(export), true) = (import, export, mistakes.is_empty()) else {
        return Err(source.report(&mistakes).followed_by(lowering.pattern_error));
    };
    let secrets = (!secrets.is_empty()).then(|| source.report(&secrets));
    let job = Job { elements, import, filters, export };
    let selection = lowering.selection.unwrap_or(Selection::Rows(header));
    Ok((JobPlan { job, selector, stages, presence, pattern_file, secrets }, selection))
}

/// If a section is a filter, its number if it has one.
fn filter_rank(name: &str) -> Option<Option<usize>> {
    let rest = name.strip_prefix(FILTER)?;
    if rest.is_empty() { Some(None) } else { sections::number_after("_", rest).map(Some) }
}
