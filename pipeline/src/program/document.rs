//! From one source to its line and messages.

use std::fs::File;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use scrapec_runtime::{Context, Error, Input};

use super::inputs::Source;
use super::network::Network;
use super::warnings::{self, Topic};
use super::{Extractor, write_json};

/// What a document adds to the run's output.
#[derive(Default)]
pub(super) struct Report {
    /// With its newline. Empty if the document failed.
    pub(super) line: Vec<u8>,
    /// What messages call the document. Empty if there are none.
    pub(super) label: String,
    pub(super) warnings: Vec<Topic>,
    pub(super) error: Option<String>,
}

/// One thread's means of extracting, with the buffers that it reuses.
#[derive(Clone)]
pub(super) struct Worker<'a> {
    extractor: &'a dyn Extractor,
    network: &'a Network,
    with_source: bool,
    context: Context,
    bytes: Vec<u8>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        extractor: &'a dyn Extractor,
        context: Context,
        network: &'a Arc<Network>,
        with_source: bool,
    ) -> Self {
        let mut context = context.fetcher(network.clone());
        if let Some(url) = &network.base_url {
            context = context.base_url(url);
        }
        Worker { extractor, network, with_source, context, bytes: Vec::new() }
    }

    /// Overwrites `report`.
    pub(super) fn process(&mut self, source: &Source, report: &mut Report) {
        let Report { line, label, warnings, error } = report;
        line.clear();
        if self.with_source {
            line.extend_from_slice(b"{\"source\":");
            write_json(&source.name(), line);
            line.extend_from_slice(b",\"data\":");
        }
        *error = self.append_result(source, line).err();
        *warnings = warnings::by_topic(&self.context.take_warnings());
        *label = if error.is_some() || !warnings.is_empty() { source.label() } else { String::new() };
        match error {
            None => line.extend_from_slice(if self.with_source { b"}\n" } else { b"\n" }),
            Some(_) => line.clear(),
        }
    }

    fn append_result(&mut self, source: &Source, line: &mut Vec<u8>) -> Result<(), String> {
        self.bytes.clear();
        let read = match source {
            Source::Stdin => read_stream(io::stdin().lock(), &mut self.bytes),
            Source::Path(path) => read_file(path, &mut self.bytes),
            Source::Unreadable(_, reason) => return Err(reason.clone()),
            Source::Url(url) | Source::Request(url) => {
                let response = self.network.get_input(url)?;
                let mut context = self.context.clone().base_url(&response.url);
                let outcome = extract(self.extractor, Input::from(&response), &mut context, line);
                context.take_warnings().into_iter().for_each(|warning| self.context.warn(warning));
                return outcome;
            }
        };
        read.map_err(|error| error.to_string())?;
        extract(self.extractor, Input::from(&self.bytes), &mut self.context, line)
    }
}

fn extract(
    extractor: &dyn Extractor,
    input: Input<'_>,
    context: &mut Context,
    line: &mut Vec<u8>,
) -> Result<(), String> {
    let start = line.len();
    // A bug must cost one document, and not leave the other threads waiting for its line.
    match catch_unwind(AssertUnwindSafe(|| extractor.extract(input, context, line))) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(Error::NoMatch)) => {
            line.truncate(start);
            line.extend_from_slice(b"null");
            Ok(())
        }
        Ok(Err(error @ Error::MissingFunctions(_))) => {
            Err(format!("{error}; with --skip-functions they give null"))
        }
        Ok(Err(error)) => Err(error.to_string()),
        Err(_) => Err("extraction panicked, which is a bug in scrapec".to_owned()),
    }
}

fn read_file(path: &Path, bytes: &mut Vec<u8>) -> io::Result<()> {
    let file = File::open(path)?;
    bytes.try_reserve_exact(check_size(file.metadata()?.len())?)?;
    read_stream(file, bytes)
}

fn read_stream(stream: impl Read, bytes: &mut Vec<u8>) -> io::Result<()> {
    let length = stream.take(Error::MAX_DOCUMENT_BYTES as u64 + 1).read_to_end(bytes)?;
    check_size(length as u64).map(drop)
}

fn check_size(length: u64) -> io::Result<usize> {
    usize::try_from(length)
        .ok()
        .filter(|&length| length <= Error::MAX_DOCUMENT_BYTES)
        .ok_or_else(|| io::Error::other(Error::TooLarge))
}
