//! Reads the pattern and job files that a command names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use scrapec_compiler::{Error, Planned, Source};

use crate::failure::Failure;
use crate::output::check_kept;

/// A file, and what it was planned as: a pattern, or a [`Planned`] where a job will do too.
pub struct File<P> {
    pub path: PathBuf,
    /// The file's name without its extension, and then any `#section`.
    pub stem: String,
    pub plan: P,
}

/// As [`load_by`], for patterns and jobs that are to become code. No two may get the same name.
pub fn load_to_compile(
    paths: &[PathBuf],
    output: Option<&Path>,
    name_of: impl Fn(&File<Planned>) -> String,
) -> Result<Vec<File<Planned>>, Failure> {
    let compilable =
        |source: &Source| Planned::of(source).and_then(|plan| plan.check_compilable().map(|()| plan));
    let files = load_by(paths, output.as_slice(), compilable)?;
    let mut seen = HashMap::new();
    for file in &files {
        if let Planned::Job(job) = &file.plan {
            check_kept(&job.pattern_file, "pattern", output.as_slice())?;
        }
        if let Some(earlier) = seen.insert(name_of(file), file) {
            return Err(Error::same_name(&earlier.path, &file.path, &name_of(file)).into());
        }
    }
    Ok(files)
}

/// Plans files, or gives the mistakes of them all. The command is going to write `outputs`.
pub fn load_by<P>(
    paths: &[PathBuf],
    outputs: &[&Path],
    plan: impl Fn(&Source) -> Result<P, Error>,
) -> Result<Vec<File<P>>, Failure> {
    let (mut files, mut mistakes) = (Vec::new(), Vec::new());
    for path in paths {
        check_kept([Source::file_of(path)], "pattern", outputs)?;
        match Source::read(path).and_then(|source| plan(&source)) {
            Ok(plan) => files.push(File { path: path.clone(), stem: Source::stem_of(path), plan }),
            Err(error) => mistakes.push(error.to_string()),
        }
    }
    if mistakes.is_empty() { Ok(files) } else { Err(Failure::Mistakes(mistakes)) }
}
