//! An input that is open, and known to be a document or an archive.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::time::Instant;

use super::inputs::Source;
use super::network::Network;
use crate::extract::Failure;
use crate::intake::{self, Refusal, UNREADABLE, content_type};
use crate::state::digest;
use crate::warc::{Archive, Format, Position};

/// How much of a stream is compared with that of an earlier run.
const COMPARED_BYTES: usize = 1 << 20;

pub(super) type Stream = intake::Stream<'static>;

enum Rest {
    File(File),
    Stream(Stream),
}

pub(super) struct OpenInput {
    pub(super) format: Format,
    /// In bytes, as it is stored, if it is a regular file.
    pub(super) size: Option<u64>,
    /// What its header or its name says.
    pub(super) content_type: Option<String>,
    pub(super) response: Option<ResponseInfo>,
    /// What has been read so far.
    head: Vec<u8>,
    rest: Rest,
}

/// What a server said besides the body.
#[derive(Clone)]
pub(super) struct ResponseInfo {
    /// After redirects.
    pub(super) url: String,
    pub(super) asked_at: Instant,
}

pub(super) fn unreadable(error: impl ToString) -> Failure {
    Failure::new(UNREADABLE, error)
}

impl OpenInput {
    pub(super) fn new(source: &Source, network: &Network) -> Result<Self, Failure> {
        let (mut size, mut content_type, mut response) = (None, None, None);
        let mut rest = match source {
            Source::Unreadable(_, reason) => return Err(unreadable(reason)),
            Source::Stdin => Rest::Stream(Box::new(io::stdin())),
            Source::Path(path) => {
                let file = File::open(path).map_err(unreadable)?;
                size =
                    file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
                content_type = content_type::of_name(&source.name()).map(str::to_owned);
                if size.is_some() { Rest::File(file) } else { Rest::Stream(Box::new(file)) }
            }
            Source::Url(url) | Source::Request(url) => {
                let download = network.open_input(url)?;
                content_type = content_type::of_download(download.content_type.clone(), &download.url);
                response = Some(ResponseInfo { url: download.url.clone(), asked_at: Instant::now() });
                Rest::Stream(Box::new(download))
            }
        };
        let detected = match &mut rest {
            Rest::File(file) => Format::detect(file, &source.name()),
            Rest::Stream(stream) => Format::detect(stream, &source.name()),
        };
        let (format, head) = detected.map_err(Refusal::from)?;
        Ok(OpenInput { format, size, content_type, response, head, rest })
    }

    /// A digest of a stream's first bytes, which are still there to be read.
    pub(super) fn digest_start(&mut self) -> io::Result<u128> {
        if let Rest::Stream(stream) = &mut self.rest {
            stream.take(COMPARED_BYTES.saturating_sub(self.head.len()) as u64).read_to_end(&mut self.head)?;
        }
        Ok(digest(&[&self.head[..self.head.len().min(COMPARED_BYTES)]]))
    }

    pub(super) fn into_page(mut self) -> Result<intake::Opened<'static>, Refusal> {
        let content_type = self.content_type.take();
        intake::open(self.read_from(0)?, content_type.as_deref())
    }

    pub(super) fn into_archive(
        self,
        start: Position,
        max_body: usize,
        threads: usize,
    ) -> io::Result<Archive<Stream>> {
        let (compression, head) = (self.format.compression, self.head.clone());
        Archive::new(self.read_from(start.offset())?, compression, &head, start, max_body, threads)
    }

    fn read_from(self, offset: u64) -> io::Result<Stream> {
        let mut stream: Stream = match self.rest {
            Rest::File(mut file) if offset > 0 => {
                return file.seek(SeekFrom::Start(offset)).map(|_| Box::new(file) as _);
            }
            Rest::File(file) => Box::new(Cursor::new(self.head).chain(file)),
            Rest::Stream(stream) => Box::new(Cursor::new(self.head).chain(stream)),
        };
        if offset > 0 && io::copy(&mut stream.by_ref().take(offset), &mut io::sink())? < offset {
            return Err(io::Error::other("it ends before the place that an earlier run had reached"));
        }
        Ok(stream)
    }
}
