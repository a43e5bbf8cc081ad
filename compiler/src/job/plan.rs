//! What the front end makes of a job file.

use std::path::PathBuf;

use scrapec_job::{Export, Import, Job};

use crate::ir::{Plan, Var};
use crate::source::Error;

/// How the URL of a SQLite file starts.
pub(super) const SQLITE: &str = "jdbc:sqlite:";

/// How to run one job.
#[derive(Clone, Debug)]
pub struct JobPlan {
    /// Its source, filters and target.
    pub job: Job,
    /// What its selector runs on each document, unless that reads CSV or a query.
    pub selector: Option<Plan>,
    /// The steps of each [`Filter::Steps`](scrapec_job::Filter::Steps).
    pub stages: Vec<Stage>,
    /// For each element, whether the rows that leave the filters have it.
    pub presence: Vec<Presence>,
    /// The pattern file that it was also read from.
    pub pattern_file: Option<PathBuf>,
    /// The passwords that are written in it, for which it must not be compiled into a program.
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
        source.into_iter().chain(target).any(|database| !database.url.starts_with(SQLITE))
    }
}
