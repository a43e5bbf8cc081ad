//! `scrapec build`: compiles patterns into a standalone program.

mod build_folder;
mod project;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use build_folder::BuildFolder;
use scrapec_pipeline::{Access, AtomicFile};

use crate::failure::Failure;
use crate::patterns;

/// What a program gets only if it is asked for.
#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum Extra {
    /// Parquet files as outputs
    Parquet,
    /// The drivers of PostgreSQL, MySQL and MariaDB
    Sql,
}

pub fn build(paths: &[PathBuf], output: &Path, debug: bool, extras: &[Extra]) -> Result<(), Failure> {
    let files = patterns::load_to_compile(paths, Some(output), |file| file.stem.clone())?;
    // Tried first, so that a wrong path is not found out after minutes of compiling.
    let create = || AtomicFile::create(output, Access::Executable).map_err(Failure::cannot("write", output));
    drop(create()?);

    let folder = BuildFolder::lock()?;
    folder.write_project(&project::manifest(&files, extras), &project::main(&files))?;
    let built = folder.compile(debug)?;

    let mut program = create()?;
    File::open(&built)
        .and_then(|mut built| io::copy(&mut built, &mut program))
        .and_then(|_| program.commit())
        .map_err(Failure::cannot("write", output))
}
