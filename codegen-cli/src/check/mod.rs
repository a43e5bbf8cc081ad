//! `scrapec check`.

mod baseline;
mod marks;
mod page_view;
mod report;
mod survey;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use report::Report;
use scrapec_compiler::{Planned, Source, Written};
use scrapec_pipeline::is_same_file;
use survey::Survey;

use crate::diagnosis::{Depth, PageOptions, Subject, examine_all};
use crate::failure::Failure;
use crate::output::{check_kept, print, write};
use crate::patterns;

#[derive(clap::Args)]
pub struct CheckOptions {
    /// Pattern and job files
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<PathBuf>,

    /// Print how well the pattern's fields are filled on these files, folders, WARC archives or URLs
    #[arg(long, value_name = "PAGES", num_args = 1..)]
    against: Vec<PathBuf>,

    /// Keep that table in this file, as JSON
    #[arg(long, value_name = "FILE", requires = "against")]
    save: Option<PathBuf>,

    /// Fail if a field has fallen away since this file was saved
    #[arg(long, value_name = "FILE", requires = "against")]
    baseline: Option<PathBuf>,

    /// With --baseline: by how many percentage points a field's share may fall
    #[arg(long, value_name = "POINTS", default_value_t = 10, requires = "baseline")]
    #[arg(value_parser = clap::value_parser!(u8).range(0..=100))]
    tolerance: u8,

    /// Write a report that shows each page with its captures marked
    #[arg(long, value_name = "FILE", requires = "against")]
    html: Option<PathBuf>,

    #[command(flatten)]
    pages: Box<PageOptions>,
}

pub fn check(options: CheckOptions) -> Result<ExitCode, Failure> {
    match options.patterns.as_slice() {
        _ if options.against.is_empty() => {
            patterns::load_by(&options.patterns, &[], with_warnings(Planned::of)).map(drop)
        }
        [_] => check_against(options),
        _ => Err(Failure::mistake("--against tries one pattern at a time: name just one".to_owned())),
    }
    .map(|()| ExitCode::SUCCESS)
}

/// Plans a pattern with `plan`, after pointing out what is probably a slip in it.
fn with_warnings<P>(plan: impl Fn(&Source) -> P) -> impl Fn(&Source) -> P {
    move |source| {
        for warning in source.warnings() {
            let _ = writeln!(io::stderr(), "warning: {warning}\n");
        }
        plan(source)
    }
}

fn check_against(options: CheckOptions) -> Result<(), Failure> {
    let CheckOptions { patterns, against, save, baseline, tolerance, html, pages } = options;
    let outputs = Vec::from_iter(save.iter().chain(&html).map(PathBuf::as_path));
    let written = |source: &Source| Written::of(source.clone());
    let subject =
        Subject::new(patterns::load_by(&patterns, &outputs, with_warnings(written))?.remove(0).plan);
    check_kept(&against, "page", &outputs)?;
    check_kept([subject.written.name()], "pattern", &outputs)?;
    check_kept(save.iter().chain(&baseline), "baseline", html.as_deref().as_slice())?;
    let before = baseline.as_deref().map(|path| baseline::read(path, &patterns[0])).transpose()?;

    let (mut survey, mut report) = (Survey::new(&subject), html.as_ref().map(|_| Report::new(&subject)));
    let depth = if report.is_some() { Depth::Reasons } else { Depth::Counts };
    let unread = examine_all(&subject, against, *pages, depth, |name, findings| {
        // They may be kept in the folder of pages.
        if !outputs.iter().copied().chain(baseline.as_deref()).any(|own| is_same_file(own, Path::new(name))) {
            survey.add(name, &findings);
            report.iter_mut().for_each(|report| report.add(name, &findings));
        }
    })?;
    let losses = before.map(|before| baseline::losses(&before, &survey, f64::from(tolerance) / 100.0));
    let losses = losses.unwrap_or_default();

    print(&survey.table())?;
    if let Some((path, report)) = html.as_deref().zip(report) {
        write(Some(path), &report.finish(&survey, &losses))?;
    }
    // A failed check must not become what the next one is compared with.
    let replaces_baseline =
        |path: &Path| baseline.as_deref().is_some_and(|baseline| is_same_file(path, baseline));
    if let Some(path) =
        save.filter(|path| losses.is_empty() && unread.all_read().is_ok() || !replaces_baseline(path))
    {
        write(Some(&path), &baseline::text_of(&survey))?;
    }
    match baseline.filter(|_| !losses.is_empty()) {
        Some(baseline) => Err(Failure::WhileRunning(format!(
            "the pages no longer fit as they did in {}:\n  {}\n`scrapec explain {} --on PAGE` says why; \
             if the change is meant, keep a new baseline with --save",
            baseline.display(),
            losses.join("\n  "),
            patterns[0].display(),
        ))),
        None => unread.all_read(),
    }
}
