//! A file of any kind that scrapec compiles.

use std::path::Path;

use crate::ir::Plan;
use crate::job;
use crate::job::JobPlan;
use crate::source::{Error, Language, Source};

/// What a pattern or job file comes to.
#[derive(Clone, Debug)]
pub enum Planned {
    /// A pattern.
    Pattern(Box<Plan>),
    /// A job.
    Job(Box<JobPlan>),
}

impl Planned {
    /// Reads and checks a file. Its extension gives its kind.
    pub fn read(path: &Path) -> Result<Planned, Error> {
        Planned::of(&Source::read(path)?)
    }

    /// Checks a pattern or a job.
    pub fn of(source: &Source) -> Result<Planned, Error> {
        match source.language {
            Language::Job => job::plan(source).map(|job| Planned::Job(Box::new(job))),
            _ => crate::planning::plan(source).map(|plan| Planned::Pattern(Box::new(plan))),
        }
    }

    /// Refuses a job whose file holds a password, as a program made from it would hold that too.
    pub fn check_compilable(&self) -> Result<(), Error> {
        match self {
            Planned::Job(job) => job.secrets.clone().map_or(Ok(()), Err),
            Planned::Pattern(_) => Ok(()),
        }
    }

    /// Whether even generated code calls the interpreter.
    pub fn needs_interpreter(&self) -> bool {
        match self {
            Planned::Job(job) => job.selector.as_ref().is_some_and(Plan::needs_interpreter),
            Planned::Pattern(plan) => plan.needs_interpreter(),
        }
    }
}
