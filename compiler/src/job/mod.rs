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
mod sections;
pub(crate) mod written;

use std::path::PathBuf;

pub use explain::explain;
use lowering::Lowering;
use scrapec_job::{Export, Import, Job};
pub(crate) use sections::without_passwords;
use written::Selection;

use crate::ir::{Plan, Var};
use crate::{Error, Mistake, Source, limits};

const FILTER: &str = "Data Filter";
const SECTIONS: [&str; 4] = ["Importer", "Import Selector", "Exporter", "Export Style"];
const LAST_FILTER: usize = 99;

/// How to run one job.
#[derive(Clone, Debug)]
pub struct JobPlan {
    /// Its modules.
    pub job: Job,
    /// What its selector runs on each document, unless that reads CSV or a query.
    pub selector: Option<Plan>,
    /// The steps of each [`Filter::Steps`](scrapec_job::Filter::Steps).
    pub stages: Vec<Stage>,
    /// For each element, whether the rows that leave the filters have it.
    pub presence: Vec<Presence>,
    /// The pattern file that it was also read from.
    pub pattern_file: Option<PathBuf>,
    /// Why it must not be compiled into a program.
    pub(crate) secrets: Option<Error>,
}

/// Steps for each row. If one fails, the row is dropped.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The steps and their variables.
    pub plan: Plan,
    /// The elements that they use, and the option of text that holds each before and after.
    pub cells: Vec<(usize, Var)>,
}

/// Which rows have an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// None.
    Never,
    /// Any number.
    Maybe,
    /// All.
    Always,
    /// All, and it is a row's number.
    Index,
}

impl JobPlan {
    /// Whether it needs the drivers of database servers.
    pub fn needs_servers(&self) -> bool {
        let source =
            if let Import::Query { database, .. } = &self.job.import { Some(database) } else { None };
        let target =
            if let Export::Table { database, .. } = &self.job.export { Some(database) } else { None };
        source.into_iter().chain(target).any(|database| !database.url.starts_with(login::SQLITE))
    }
}

pub(crate) fn plan(source: &Source) -> Result<JobPlan, Error> {
    lower(source).map(|(plan, _)| plan)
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
