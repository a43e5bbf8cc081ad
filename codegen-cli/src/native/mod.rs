//! `scrapec build`: compiles patterns into a standalone program.

mod project;
mod workshop;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use scrapec_pipeline::{Access, AtomicFile};
use workshop::Workshop;

use crate::failure::Failure;
use crate::patterns;

pub fn build(paths: &[PathBuf], output: &Path, debug: bool) -> Result<(), Failure> {
    let patterns = patterns::load(paths, Some(output))?;
    patterns::check_distinct(&patterns, |pattern| pattern.stem.clone())?;
    // Tried first, so that a wrong path is not found out after minutes of compiling.
    let create = || AtomicFile::create(output, Access::Executable).map_err(Failure::cannot("write", output));
    drop(create()?);

    let workshop = Workshop::enter()?;
    workshop.lay_out(&project::manifest(&patterns), &project::main(&patterns))?;
    let built = workshop.compile(debug)?;

    let mut program = create()?;
    File::open(&built)
        .and_then(|mut built| io::copy(&mut built, &mut program))
        .and_then(|_| program.commit())
        .map_err(Failure::cannot("write", output))
}
