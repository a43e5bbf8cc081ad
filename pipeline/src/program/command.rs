//! The course of each command.

use std::process::ExitCode;

use scrapec_runtime::Context;

use super::output::{Output, Receiver, open_state};
use super::running::Run;
use super::shape::Encoding;
use super::{
    CommonOptions, Extractor, Monitor, RunOptions, Settings, Shape, Sources, Stop, Summary, TreeOptions,
    Worker, exit_status, pattern_request,
};
use crate::rows::write_json;
use crate::state::State;

/// Writes a line of JSON for each document or archived page, in input order.
///
/// The status is 0, 1 if anything failed while running, or 2 for a mistake on the command line.
pub fn run(extractor: &dyn Extractor, options: RunOptions) -> ExitCode {
    exit_status(try_run(extractor, options))
}

/// As [`run`], but gives the counts, or why the run stopped. A page that fails does not stop it.
pub fn try_run(extractor: &dyn Extractor, options: RunOptions) -> Result<Summary, Stop> {
    execute(extractor, options, None, None)
}

/// As [`try_run`], but hands each line, less its newline, to `each` in place of the output.
///
/// ```no_run
/// use scrapec_pipeline::program::{self, Extractor, RunOptions};
///
/// fn links(pattern: &dyn Extractor) -> Result<Vec<Vec<u8>>, program::Stop> {
///     let mut options = RunOptions { inputs: vec!["crawl.warc.gz".into()], ..Default::default() };
///     options.common.skip_empty = true;
///     let mut lines = Vec::new();
///     program::run_with(pattern, options, |line| lines.push(line.to_vec()))?;
///     Ok(lines)
/// }
/// ```
pub fn run_with(
    extractor: &dyn Extractor,
    options: RunOptions,
    mut each: impl FnMut(&[u8]) + Send,
) -> Result<Summary, Stop> {
    let mut line = Vec::new();
    let mut receive = |lines: &[u8]| {
        for piece in lines.split_inclusive(|&byte| byte == b'\n') {
            line.extend_from_slice(piece);
            if line.pop_if(|last| *last == b'\n').is_some() {
                each(&line);
                line.clear();
            }
        }
    };
    execute(extractor, options, Some(&mut receive), Some(Encoding::Json))
}

/// Prints the pattern's request as a line of JSON. The status is as for [`run`].
pub fn url(extractor: &dyn Extractor, settings: &Settings) -> ExitCode {
    let print = || {
        settings.warn_of_unused(extractor.setting_names())?;
        let request =
            settings.context().and_then(|mut context| pattern_request::build(extractor, &mut context));
        let (mut line, options) = (Vec::new(), CommonOptions::default());
        write_json(&request.map_err(Stop::Mistake)?, &mut line);
        line.push(b'\n');
        let mut output = Output::open(
            &options,
            &Shape::new(extractor, &options, Sources::Hidden).map_err(Stop::Mistake)?,
            None,
        )?;
        output.write(&line).and_then(|()| output.flush())
    };
    exit_status(print().map(|()| Summary::default()))
}

/// Prints what `outline` makes of one document. The status is as for [`run`].
pub fn tree(outline: &dyn Extractor, options: TreeOptions) -> ExitCode {
    if options.input.is_dir() {
        let mistake = format!("{} is a folder, and tree shows one document", options.input.display());
        return exit_status(Err(Stop::Mistake(mistake)));
    }
    exit_status(execute(outline, options.into(), None, Some(Encoding::Text)))
}

fn execute(
    pattern: &dyn Extractor,
    mut options: RunOptions,
    receiver: Option<Receiver<'_>>,
    encoding: Option<Encoding>,
) -> Result<Summary, Stop> {
    if options.refresh {
        return Err(Stop::Mistake("--refresh is for job files: a pattern has no cache".to_owned()));
    }
    let value = options
        .value
        .as_deref()
        .map(|name| choose_value(pattern, name))
        .transpose()
        .map_err(Stop::Mistake)?;
    let extractor = value.as_deref().unwrap_or(pattern);
    let sources = if options.with_source { Sources::Documents } else { Sources::Hidden };
    let mut shape = Shape::new(extractor, &options.common, sources).map_err(Stop::Mistake)?;
    let state = resume(&mut options, &mut shape)?;
    shape.encoding = encoding.or(state.as_ref().map(|_| Encoding::Json)).unwrap_or(shape.encoding);

    let mut context = options.common.settings.context().map_err(Stop::Mistake)?;
    options.common.settings.warn_of_unused(pattern.setting_names())?;
    let mut run = Run::prepare(pattern, &options, &mut context).map_err(Stop::Mistake)?;
    let run_id = state.as_ref().map(|state| state.run_id().to_owned());
    let open = || Output::open(&options.common, &shape, run_id.as_deref());
    // With a state, the sink is only checked now, and is opened again at the end.
    let mut output = match receiver {
        Some(receiver) => Some(Output::to_receiver(receiver)),
        None => Some(open()?).filter(|_| state.is_none()),
    };
    let mut monitor = Monitor::new(&options.common, false);
    if let Some(state) = state {
        run.resume(state, &mut monitor)?;
    }

    context = context.fetcher(run.network.clone());
    context = run.network.base_url.iter().fold(context, Context::base_url);
    let direct = output.as_mut().filter(|_| run.ledger.is_none());
    let extracted = run.extract_all(Worker::new(extractor, &shape, context), &mut monitor, direct);
    let outcome = run.ledger().map_or(Ok(()), |mut ledger| ledger.commit()).and(extracted).and_then(|()| {
        let mut output = output.map_or_else(open, Ok)?;
        if let Some(mut ledger) = run.ledger() {
            ledger.say_if_finished(&monitor)?;
            output.replay(&mut ledger.state)?;
        }
        output.finish(&monitor)?;
        let finished = run.ledger().filter(|_| monitor.summary.failures_in_all_runs() == 0);
        Ok(finished.map_or(Ok(()), |mut ledger| ledger.state.delete_cookies())?)
    });
    // Even after a failure: the server may have replaced the session's cookie by then.
    let saved = if options.common.fetch.cookie_jar.is_some() { run.network.save_cookies() } else { Ok(()) };
    match outcome {
        Err(Stop::PipeClosed) => saved.map(|()| monitor.summary),
        outcome => {
            let summary = monitor.finish();
            outcome.and(saved).map(|()| summary)
        }
    }
}

fn resume(options: &mut RunOptions, shape: &mut Shape) -> Result<Option<State>, Stop> {
    let Some(folder) = options.common.state.clone() else { return Ok(None) };
    let RunOptions { inputs, makes_request, value, base_url, filter, common, .. } = options;
    let inputs = format!("{inputs:?} {makes_request} {:?} {:?}", common.fetch.query, common.fetch.form);
    let (value, base_url, filter) = (format!("{value:?}"), format!("{base_url:?}"), format!("{filter:?}"));
    let more = [
        ("the list of inputs", &*inputs),
        ("--value", &value),
        ("--base-url", &base_url),
        ("the choice of archived pages", &filter),
    ];
    open_state(&folder, "run", common, shape, &more).map(Some)
}

/// The value that `--value` names. An error is a mistake on the command line.
fn choose_value<'a>(extractor: &'a dyn Extractor, wanted: &str) -> Result<Box<dyn Extractor + 'a>, String> {
    let (names, readers): (Vec<_>, Vec<_>) = extractor.values().into_iter().unzip();
    names.iter().zip(readers).find_map(|(&name, reader)| (name == wanted).then_some(reader)).ok_or_else(
        || {
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            format!("there is no value {wanted:?}; the pattern has: {known}")
        },
    )
}
