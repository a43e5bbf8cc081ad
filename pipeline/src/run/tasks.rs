//! Turns the inputs into pieces of work, in order: a document each, or a batch of an archive's entries.

use std::fs;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use super::inputs::Source;
use super::opened::{OpenInput, Stream, unreadable};
use super::progress::{InputId, Remainder};
use super::shared::Run;
use crate::error::RunError;
use crate::extract::Failure;
use crate::warc::{Archive, Batch, Decompression, Step};

/// An input that this run has work in.
pub(super) struct PendingInput {
    pub(super) source: Source,
    pub(super) id: Arc<InputId>,
    pub(super) remainder: Remainder,
}

pub(super) enum Content {
    Document(Result<OpenInput, Failure>),
    Entries(Batch),
    /// With the reason, if it came too soon.
    EndOfArchive(Option<Failure>),
}

/// Work whose reports have a place in the output.
pub(super) struct Task {
    pub(super) pending: Arc<PendingInput>,
    pub(super) content: Content,
    /// How many bytes of the inputs are done once this is.
    pub(super) bytes_done: u64,
}

pub(super) enum Work {
    Task(Task),
    Decompression(Decompression),
    Error(RunError),
}

/// What carries over from one group of inputs to the next.
#[derive(Default)]
pub(super) struct Totals {
    /// Those of other shards included.
    inputs: u64,
    bytes: u64,
}

pub(super) struct Tasks<'a, S> {
    run: &'a Run<'a>,
    /// Each with the index of its argument.
    sources: S,
    totals: &'a mut Totals,
    /// The input that was just assigned, if it had to be opened for that.
    opened: Option<Result<OpenInput, Failure>>,
    archive: Option<(Arc<PendingInput>, Archive<Stream>)>,
}

impl<'a, S: Iterator<Item = (usize, Source)>> Tasks<'a, S> {
    pub(super) fn new(run: &'a Run<'a>, sources: S, totals: &'a mut Totals) -> Self {
        Tasks { run, sources, totals, opened: None, archive: None }
    }

    /// `None` if the input is another shard's, or done.
    fn assign(&mut self, argument: usize, source: Source) -> Result<Option<PendingInput>, RunError> {
        self.totals.inputs += 1;
        if self.run.options.common.shard.is_some_and(|shard| !shard.holds_nth(self.totals.inputs - 1)) {
            return Ok(None);
        }
        if self.run.progress.is_none() {
            let id = Arc::new(InputId { key: String::new(), version: None });
            return Ok(Some(PendingInput { source, id, remainder: Remainder::default() }));
        }
        // A URL may hold a secret, and its argument's index is enough.
        let key = match &source {
            Source::Path(path) | Source::Unreadable(path, _) => {
                format!("{argument} {}", path.as_os_str().as_encoded_bytes().escape_ascii())
            }
            _ => argument.to_string(),
        };
        let id = Arc::new(InputId { key, version: self.version_of(&source) });
        let progress = self.run.progress();
        let remainder = progress.map_or(Ok(None), |mut progress| progress.remainder(&id, &source.label()))?;
        if remainder.is_none() {
            self.totals.bytes += size_of(&source).unwrap_or(0);
        }
        Ok(remainder.map(|remainder| PendingInput { source, id, remainder }))
    }

    /// A file is known by its size and time, and a pipe by its first bytes.
    fn version_of(&mut self, source: &Source) -> Option<String> {
        self.opened = None;
        match source {
            Source::Path(path) => {
                let metadata = fs::metadata(path).ok()?;
                if metadata.is_file() {
                    let time = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
                    return Some(format!("{}@{}", metadata.len(), time.unwrap_or_default().as_nanos()));
                }
            }
            Source::Stdin => {}
            Source::Url(_) | Source::Request(_) | Source::Unreadable(..) => return None,
        }
        let mut version = None;
        self.opened = Some(OpenInput::new(source, &self.run.network).and_then(|mut opened| {
            version = Some(opened.digest_start().map_err(unreadable)?.to_string());
            Ok(opened)
        }));
        version
    }

    /// `None` if it is an archive, which is then the one being read.
    fn open(&mut self, pending: Arc<PendingInput>) -> Option<Task> {
        let opened = self.opened.take().unwrap_or_else(|| OpenInput::new(&pending.source, &self.run.network));
        let content = match opened {
            Ok(opened) if opened.format.is_archive => {
                let options = &self.run.options.common;
                match opened.into_archive(
                    pending.remainder.start(),
                    options.fetch.body_limit(),
                    options.thread_count(),
                ) {
                    Ok(archive) => {
                        self.archive = Some((pending, archive));
                        return None;
                    }
                    Err(error) => Content::EndOfArchive(Some(unreadable(error))),
                }
            }
            opened => {
                self.totals.bytes += opened.as_ref().ok().and_then(|opened| opened.size).unwrap_or(0);
                Content::Document(opened)
            }
        };
        Some(Task { pending, content, bytes_done: self.totals.bytes })
    }

    fn read_archive(&mut self) -> Option<Work> {
        let (pending, archive) = self.archive.as_mut()?;
        let content = match archive.next().transpose() {
            Ok(Some(Step::Decompression(decompression))) => return Some(Work::Decompression(decompression)),
            Ok(Some(Step::Batch(batch))) => Content::Entries(batch),
            end => Content::EndOfArchive(
                end.err().map(|error| unreadable(format!("after {} bytes: {error}", archive.offset()))),
            ),
        };
        let task =
            Task { pending: pending.clone(), content, bytes_done: self.totals.bytes + archive.offset() };
        if matches!(task.content, Content::EndOfArchive(_)) {
            (self.archive, self.totals.bytes) = (None, task.bytes_done);
        }
        Some(Work::Task(task))
    }
}

impl<S: Iterator<Item = (usize, Source)>> Iterator for Tasks<'_, S> {
    type Item = Work;

    fn next(&mut self) -> Option<Work> {
        while self.archive.is_none() {
            let (argument, source) = self.sources.next()?;
            match self.assign(argument, source) {
                Ok(pending) => {
                    if let Some(task) = pending.and_then(|pending| self.open(Arc::new(pending))) {
                        return Some(Work::Task(task));
                    }
                }
                Err(stop) => return Some(Work::Error(stop)),
            }
        }
        self.read_archive()
    }
}

/// The size of a regular file.
pub(super) fn size_of(source: &Source) -> Option<u64> {
    let Source::Path(path) = source else { return None };
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
}
