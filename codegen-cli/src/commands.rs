//! The commands that need no Rust toolchain.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use scrapec::program::{self, RunOptions, Settings, TreeOptions};
use scrapec_compiler::emit::{self, Target};
use scrapec_compiler::{Language, Source};
use scrapec_pipeline::{Access, AtomicFile};

use crate::failure::Failure;
use crate::interpreted::{Interpreted, Outline};
use crate::patterns;

/// Tells JSON from markup by a document's first character, and changes nothing in it.
const PLAIN_DATA_DEF: &str = r#"{"data": {}}"#;

pub fn run(pattern: &Path, options: RunOptions) -> Result<ExitCode, Failure> {
    let plan = patterns::load_one(pattern, options.output())?.plan;
    Ok(program::run(&Interpreted(&plan), options))
}

pub fn url(pattern: &Path, settings: &Settings) -> Result<ExitCode, Failure> {
    Ok(program::url(&Interpreted(&patterns::load_one(pattern, None)?.plan), settings))
}

pub fn tree(pattern: Option<&Path>, options: TreeOptions) -> Result<ExitCode, Failure> {
    let plan = match pattern {
        Some(path) => patterns::load_one(path, None)?.plan,
        None => scrapec_compiler::plan(&Source::new("tree", PLAIN_DATA_DEF, Language::DataDef))?,
    };
    let outline = plan.outline.ok_or_else(|| {
        Failure::mistake("tree shows what a data_def sees, so --pattern takes only a data_def".to_owned())
    })?;
    Ok(program::tree(&Outline(&outline), options))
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
