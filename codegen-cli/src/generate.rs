//! `scrapec gen`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use scrapec_compiler::Planned;
use scrapec_compiler::emit::{self, Target};

use crate::failure::Failure;
use crate::{output, patterns};

/// With `check`, it only compares the code with that in `output`.
pub fn generate(paths: &[PathBuf], output: Option<&Path>, check: bool) -> Result<(), Failure> {
    let files = patterns::load_to_compile(paths, output, |file| match file.plan {
        Planned::Pattern(_) => emit::type_name(&file.stem).to_string(),
        Planned::Job(_) => emit::module_name(&file.stem).to_string(),
    })?;
    let items = files.iter().map(|file| {
        let target = Target::public(emit::type_name(&file.stem));
        match &file.plan {
            Planned::Pattern(plan) => emit::items(plan, &target),
            Planned::Job(job) => emit::job::module(job, &emit::module_name(&file.stem), &target),
        }
    });
    let code = emit::pretty(items.collect());
    match output::file(output) {
        Some(path) if check => check_current(path, &code),
        None if check => Err(Failure::mistake("--check needs -o with the file to compare")),
        file => output::write(file, &code),
    }
}

/// Git may have checked the file out with CRLF.
fn check_current(path: &Path, code: &str) -> Result<(), Failure> {
    let state = match fs::read_to_string(path) {
        Ok(old) if old.lines().eq(code.lines()) => return Ok(()),
        Ok(_) => "stale",
        Err(error) if error.kind() == ErrorKind::NotFound => "missing",
        Err(error) => return Err(Failure::cannot("read", path)(error)),
    };
    Err(Failure::WhileRunning(format!(
        "{} is {state}; run this command without --check to write it",
        path.display()
    )))
}
