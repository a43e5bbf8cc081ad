//! The course of a run, and its exit status.

use std::path::{self, Path};
use std::process::ExitCode;
use std::sync::Arc;

use same_file::Handle;

use super::document::Worker;
use super::inputs::{Source, expand, file_identity, is_regular};
use super::network::Network;
use super::output::{Output, Stop, say};
use super::parallel::process_in_order;
use super::{Extractor, RunOptions};

/// Prints a line of JSON for each document, in input order.
///
/// The status is 0, 1 if anything failed while running, or 2 for a mistake on the command line.
pub fn run(extractor: &Extractor, options: RunOptions) -> ExitCode {
    let (inputs, network) = match prepare(&options) {
        Ok(prepared) => prepared,
        Err(mistake) => return report_mistake(&mistake),
    };
    let mut failed = false;
    let outcome = Output::open(options.output()).and_then(|mut output| {
        let outcome = extract_all(extractor, &options, &inputs, &network, &mut output);
        failed = output.any_failure;
        outcome.and_then(|()| output.finish())
    });
    // Even after a failure: the server may have replaced the session's cookie by then.
    let saved = network.session.save_cookies().map_err(|error| Stop::Failed(error.to_string()));

    for stop in [outcome, saved].into_iter().filter_map(Result::err) {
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

fn prepare(options: &RunOptions) -> Result<(Vec<Source>, Arc<Network>), String> {
    let inputs = Source::from_arguments(&options.inputs)?;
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
    let network = Network::new(options, &inputs)?;
    Ok((inputs, Arc::new(network)))
}

fn is_same_target(a: &Path, b: &Path) -> bool {
    match file_identity(a) {
        Some(a) => Some(a) == file_identity(b),
        None => !a.exists() && path::absolute(a).ok() == path::absolute(b).ok(),
    }
}

fn extract_all(
    extractor: &Extractor,
    options: &RunOptions,
    inputs: &[Source],
    network: &Arc<Network>,
    output: &mut Output,
) -> Result<(), Stop> {
    let written = written_files(options);
    let mut worker = Worker::new(extractor, network, options.with_source);
    // Only files overlap. Any response may set a cookie that the next input needs, so a URL runs alone.
    for group in inputs.chunk_by(|a, b| matches!((a, b), (Source::Path(_), Source::Path(_)))) {
        let sources = group.iter().flat_map(|input| expand(input, &written));
        process_in_order(&mut worker, sources, options.threads, |report| {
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
