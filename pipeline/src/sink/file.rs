//! A stream of bytes to standard output, or to a file that may be compressed.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;

use flate2::write::GzEncoder;

use crate::atomic_file::{Access, AtomicFile};
use crate::warc::Compression;

const BUFFER_BYTES: usize = 64 << 10;

pub(super) type File = BufWriter<Stream>;

pub(super) enum Stream {
    Stdout(Stdout),
    Plain(AtomicFile),
    Gzip(Box<GzEncoder<AtomicFile>>),
    Zstd(zstd::Encoder<'static, AtomicFile>),
}

pub(super) fn stdout() -> File {
    BufWriter::with_capacity(BUFFER_BYTES, Stream::Stdout(io::stdout()))
}

pub(super) fn create(path: &Path, compression: Option<Compression>) -> io::Result<File> {
    let file = AtomicFile::create(path, Access::Ordinary)?;
    let stream = match compression {
        None => Stream::Plain(file),
        Some(Compression::Gzip) => Stream::Gzip(Box::new(GzEncoder::new(file, Default::default()))),
        Some(Compression::Zstd) => {
            let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
            encoder.include_checksum(true)?;
            Stream::Zstd(encoder)
        }
    };
    Ok(BufWriter::with_capacity(BUFFER_BYTES, stream))
}

/// Flushes, except into a compressor, whose output would then depend on timing.
pub(super) fn show(file: &mut File) -> io::Result<()> {
    if matches!(file.get_ref(), Stream::Stdout(_) | Stream::Plain(_)) { file.flush() } else { Ok(()) }
}

pub(super) fn commit(file: File) -> io::Result<()> {
    match file.into_inner()? {
        Stream::Stdout(mut stdout) => stdout.flush(),
        Stream::Plain(file) => file.commit(),
        Stream::Gzip(encoder) => encoder.finish()?.commit(),
        Stream::Zstd(encoder) => encoder.finish()?.commit(),
    }
}

impl Stream {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Stream::Stdout(stdout) => stdout,
            Stream::Plain(file) => file,
            Stream::Gzip(encoder) => encoder,
            Stream::Zstd(encoder) => encoder,
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
