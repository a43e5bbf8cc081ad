//! The course of each command, and its exit status.

use std::path::{self, Path};
use std::process::ExitCode;
use std::sync::Arc;

use same_file::Handle;
use scrapec_runtime::Context;

use super::document::{Report, Worker};
use super::extractor::choose_value;
use super::inputs::{Source, expand, file_identity, is_regular};
use super::network::Network;
use super::output::{Output, Stop, say};
use super::parallel::process_in_order;
use super::{Extractor, RunOptions, Settings, TreeOptions, pattern_request, write_json};

/// What the command line of a run comes to.
struct Prepared<'a> {
    /// The reader of `--value`.
    value: Option<Box<dyn Extractor + 'a>>,
    context: Context,
    inputs: Vec<Source>,
    network: Arc<Network>,
}

/// Prints a line of JSON for each document, in input order.
///
/// The status is 0, 1 if anything failed while running, or 2 for a mistake on the command line.
pub fn run(extractor: &dyn Extractor, options: RunOptions) -> ExitCode {
    let Prepared { value, context, inputs, network } = match prepare(extractor, &options) {
        Ok(prepared) => prepared,
        Err(mistake) => return report_mistake(&mistake),
    };
    let extractor = value.as_deref().unwrap_or(extractor);
    let mut worker = Worker::new(extractor, context, &network, options.with_source);
    let mut failed = false;
    let outcome = Output::open(options.output()).and_then(|mut output| {
        let outcome = extract_all(&mut worker, &options, &inputs, &network, &mut output);
        failed = output.any_failure;
        outcome.and_then(|()| output.finish())
    });
    // Even after a failure: the server may have replaced the session's cookie by then.
    let saved = network.session.save_cookies().map_err(|error| Stop::Failed(error.to_string()));
    exit_status(failed, [outcome, saved])
}

/// Prints the pattern's request as a line of JSON. The status is as for [`run`].
pub fn url(extractor: &dyn Extractor, settings: &Settings) -> ExitCode {
    let mut report = Report::default();
    match settings.context().and_then(|mut context| pattern_request::build(extractor, &mut context)) {
        Ok(request) => write_json(&request, &mut report.line),
        Err(mistake) => return report_mistake(&mistake),
    }
    report.line.push(b'\n');
    let outcome =
        Output::open(None).and_then(|mut output| output.write(&report).and_then(|()| output.finish()));
    exit_status(false, [outcome])
}

/// Prints what `outline` makes of one document. The status is as for [`run`].
pub fn tree(outline: &dyn Extractor, options: TreeOptions) -> ExitCode {
    if options.input.is_dir() {
        return report_mistake(&format!(
            "{} is a folder, and tree shows one document",
            options.input.display()
        ));
    }
    run(outline, options.into())
}

/// Reports why the command stopped, if it did.
fn exit_status(mut failed: bool, outcomes: impl IntoIterator<Item = Result<(), Stop>>) -> ExitCode {
    for stop in outcomes.into_iter().filter_map(Result::err) {
        failed |= !matches!(stop, Stop::PipeClosed);
        if let Stop::Failed(reason) = stop {
            report_error(&reason);
        }
    }
    if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

pub(super) fn report_mistake(mistake: &str) -> ExitCode {
    report_error(mistake);
    ExitCode::from(2)
}

fn report_error(reason: &str) {
    // If standard error is gone, the exit status has to tell.
    let _ = say(&format!("error: {reason}"));
}

fn prepare<'a>(extractor: &'a dyn Extractor, options: &RunOptions) -> Result<Prepared<'a>, String> {
    let mut context = options.settings.context()?;
    let value = options.value.as_deref().map(|name| choose_value(extractor, name)).transpose()?;
    let request =
        options.makes_request.then(|| pattern_request::build(extractor, &mut context)).transpose()?;
    let inputs = match &request {
        Some(request) => vec![Source::Request(request.url.clone())],
        None => Source::from_arguments(&options.inputs)?,
    };
    check_written_files(options, &inputs)?;
    let network = Arc::new(Network::new(options, &inputs, request.as_ref())?);
    Ok(Prepared { value, context, inputs, network })
}

fn check_written_files(options: &RunOptions, inputs: &[Source]) -> Result<(), String> {
    let (output, jar) = (options.output(), options.fetch.cookie_jar.as_deref());
    for (option, path) in [("-o", output), ("--cookie-jar", jar)] {
        if let Some(written) = path.and_then(file_identity)
            && let Some(input) = inputs.iter().find(|input| input.identity().as_ref() == Some(&written))
        {
            return Err(format!("{option} would overwrite the input {}", input.name()));
        }
    }
    if output.zip(jar).is_some_and(|(output, jar)| is_same_target(output, jar)) {
        return Err("-o and --cookie-jar name the same file".to_owned());
    }
    Ok(())
}

fn is_same_target(a: &Path, b: &Path) -> bool {
    match file_identity(a) {
        Some(a) => Some(a) == file_identity(b),
        None => !a.exists() && path::absolute(a).ok() == path::absolute(b).ok(),
    }
}

fn extract_all(
    worker: &mut Worker<'_>,
    options: &RunOptions,
    inputs: &[Source],
    network: &Network,
    output: &mut Output,
) -> Result<(), Stop> {
    let written = written_files(options);
    // Only files overlap. Any response may set a cookie that the next input needs, so a URL runs alone.
    for group in inputs.chunk_by(|a, b| matches!((a, b), (Source::Path(_), Source::Path(_)))) {
        let sources = group.iter().flat_map(|input| expand(input, &written));
        process_in_order(worker, sources, options.threads, |report| {
            output.write(report).inspect_err(|_| network.stop())
        })?;
        output.flush()?;
    }
    Ok(())
}

/// The files that the run writes, by an option or the shell's `>`, which are no part of a folder's input.
fn written_files(options: &RunOptions) -> Vec<Handle> {
    let named = [options.output(), options.fetch.cookie_jar.as_deref()];
    let redirected = [Handle::stdout(), Handle::stderr()].into_iter().flatten().filter(is_regular);
    named.into_iter().flatten().filter_map(file_identity).chain(redirected).collect()
}
