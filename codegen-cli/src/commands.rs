//! The commands that need no Rust toolchain.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use scrapec::program::{self, RunOptions};
use scrapec_compiler::emit::{self, Target};
use scrapec_pipeline::{Access, AtomicFile};

use crate::failure::Failure;
use crate::patterns;

pub fn run(pattern: &Path, options: RunOptions) -> Result<ExitCode, Failure> {
    let plan = patterns::load_one(pattern, options.output())?.plan;
    Ok(program::run(
        &move |input, context, line| {
            scrapec::interpreter::extract(&plan, input, context)
                .map(|result| program::write_json(&result, line))
        },
        options,
    ))
}

pub fn generate(paths: &[PathBuf], output: Option<&Path>) -> Result<(), Failure> {
    let patterns = patterns::load(paths, output)?;
    patterns::check_distinct(&patterns, |pattern| emit::type_name(&pattern.stem).to_string())?;
    let items = patterns
        .iter()
        .map(|pattern| emit::items(&pattern.plan, &Target::public(emit::type_name(&pattern.stem))));
    let code = emit::pretty(items.collect());
    match output.filter(|path| path.as_os_str() != "-") {
        Some(path) => AtomicFile::replace(path, code.as_bytes(), Access::Ordinary)
            .map_err(Failure::cannot("write", path)),
        None => print(&code),
    }
}

pub fn explain(pattern: &Path) -> Result<(), Failure> {
    print(&scrapec_compiler::explain(&patterns::load_one(pattern, None)?.plan))
}

fn print(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.map_err(Failure::cannot("write to", Path::new("standard output"))),
    }
}
