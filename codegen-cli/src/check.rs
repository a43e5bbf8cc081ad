//! `scrapec check`.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use scrapec_authoring::check::{Baseline, Regression, Report, Survey};
use scrapec_authoring::diagnosis::{Depth, TracedPattern};
use scrapec_compiler::{Planned, Source};
use scrapec_pipeline::is_same_file;

use crate::failure::Failure;
use crate::output::{check_kept, print, write};
use crate::pages::{PageOptions, examine_all};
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

pub fn check(options: CheckOptions) -> Result<(), Failure> {
    match options.patterns.as_slice() {
        _ if options.against.is_empty() => {
            patterns::load_by(&options.patterns, &[], with_warnings(Planned::of)).map(drop)
        }
        [_] => check_against(options),
        _ => Err(Failure::mistake("--against tries one pattern at a time: name just one")),
    }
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
    let pattern = with_warnings(|source| TracedPattern::new(source.clone()));
    let pattern = patterns::load_by(&patterns, &outputs, pattern)?.remove(0).plan;
    check_kept(&against, "page", &outputs)?;
    check_kept([pattern.name()], "pattern", &outputs)?;
    check_kept(save.iter().chain(&baseline), "baseline", html.as_deref().as_slice())?;
    let before = baseline.as_deref().map(|path| read_baseline(path, &patterns[0])).transpose()?;

    let (mut survey, mut report) = (Survey::new(&pattern), html.as_ref().map(|_| Report::new(&pattern)));
    let depth = if report.is_some() { Depth::Reasons } else { Depth::Counts };
    let counts = examine_all(&pattern, against, *pages, depth, |name, findings| {
        // They may be kept in the folder of pages.
        if !outputs.iter().copied().chain(baseline.as_deref()).any(|own| is_same_file(own, Path::new(name))) {
            survey.add(name, &findings);
            report.iter_mut().for_each(|report| report.add(name, &findings));
        }
    })?;
    let regressions = before.map(|before| before.regressions(&survey, f64::from(tolerance) / 100.0));
    let regressions = regressions.unwrap_or_default();

    print(&survey.table())?;
    if let Some((path, report)) = html.as_deref().zip(report) {
        write(Some(path), &report.finish(&survey, &regressions))?;
    }
    // A failed check must not become what the next one is compared with.
    let replaces_baseline =
        |path: &Path| baseline.as_deref().is_some_and(|baseline| is_same_file(path, baseline));
    if let Some(path) =
        save.filter(|path| regressions.is_empty() && counts.all_read().is_ok() || !replaces_baseline(path))
    {
        write(Some(&path), &Baseline::text_of(&survey))?;
    }
    match baseline.filter(|_| !regressions.is_empty()) {
        Some(baseline) => Err(Failure::WhileRunning(format!(
            "the pages no longer fit as they did in {}:\n  {}\n`scrapec explain {} --on PAGE` says why; \
             if the change is meant, keep a new baseline with --save",
            baseline.display(),
            Vec::from_iter(regressions.iter().map(Regression::to_string)).join("\n  "),
            patterns[0].display(),
        ))),
        None => counts.all_read(),
    }
}

fn read_baseline(path: &Path, pattern: &Path) -> Result<Baseline, Failure> {
    let (name, pattern) = (path.display().to_string(), pattern.display());
    let mistake = |problem: String| {
        Failure::mistake(format!(
            "{problem}; make one from pages that the pattern fits, with `scrapec check {pattern} --against PAGES --save {name}`"
        ))
    };
    let bytes = std::fs::read(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => mistake(format!("the baseline {name} does not exist")),
        _ => Failure::cannot("read", path)(error),
    })?;
    Baseline::parse(&bytes).map_err(|error| mistake(error.about(&name)))
}
