//! The commands that run patterns and jobs in the interpreter.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use scrapec::crawl::CrawlOptions;
use scrapec::program::{self, CommonOptions, Extractor, RunOptions, Settings, TreeOptions};
use scrapec::{Pattern, interpreter};
use scrapec_compiler::{Language, Planned, Source};

use crate::failure::Failure;
use crate::patterns::{self, File};

/// Tells JSON from markup by a document's first character, and changes nothing in it.
const PLAIN_DATA_DEF: &str = r#"{"data": {}}"#;

pub fn run(pattern: &Path, mut options: RunOptions) -> Result<ExitCode, Failure> {
    if Language::of_file(pattern) == Some(Language::Job)
        && let Planned::Job(job) = Planned::read(pattern)?
    {
        return Ok(program::run_job(&interpreter::job::Interpreted::new(&job), options));
    }
    let files = load_set(pattern, &mut options.common, None)?;
    Ok(with_set(&files, |extractor| program::run(extractor, options)))
}

pub fn crawl(pattern: &Path, mut options: CrawlOptions) -> Result<ExitCode, Failure> {
    let files = load_set(pattern, &mut options.common, options.save_warc.as_deref())?;
    let names = Vec::from_iter(options.followed_patterns().map(str::to_owned));
    let outputs = Vec::from_iter(options.common.sink.path().into_iter().chain(options.save_warc.as_deref()));
    let followed = load(&Vec::from_iter(names.iter().map(PathBuf::from)), &outputs)?;
    let others =
        Vec::from_iter(names.iter().zip(&followed).map(|(name, file)| (name.as_str(), &file.plan as _)));
    Ok(with_set(&files, |extractor| scrapec::crawl::run(extractor, &others, options)))
}

pub fn url(pattern: &Path, settings: &Settings) -> Result<ExitCode, Failure> {
    Ok(program::url(&Pattern::from_file(pattern)?, settings))
}

pub fn tree(pattern: Option<&Path>, options: TreeOptions) -> Result<ExitCode, Failure> {
    let source = match pattern {
        Some(path) => Source::read(path)?,
        None => Source::new("tree", PLAIN_DATA_DEF, Language::DataDef),
    };
    let outline = scrapec_compiler::plan(&source)?.outline.ok_or_else(|| {
        Failure::mistake("tree shows what a data_def sees, so --pattern takes only a data_def")
    })?;
    Ok(program::tree(&Pattern::from(*outline), options))
}

/// The pattern, which gives its name to the options, and those of `--also`.
fn load_set(
    pattern: &Path,
    options: &mut CommonOptions,
    other_output: Option<&Path>,
) -> Result<Vec<File<Pattern>>, Failure> {
    options.pattern_name = Some(Source::stem_of(pattern));
    let paths =
        Vec::from_iter([pattern.to_owned()].into_iter().chain(options.also.iter().map(PathBuf::from)));
    load(&paths, &Vec::from_iter(options.sink.path().into_iter().chain(other_output)))
}

fn load(paths: &[PathBuf], outputs: &[&Path]) -> Result<Vec<File<Pattern>>, Failure> {
    patterns::load_by(paths, outputs, |source| scrapec_compiler::plan(source).map(Pattern::from))
}

fn with_set(files: &[File<Pattern>], command: impl FnOnce(&dyn Extractor) -> ExitCode) -> ExitCode {
    program::with_patterns(
        &Vec::from_iter(files.iter().map(|file| (file.stem.as_str(), &file.plan as _))),
        command,
    )
}
