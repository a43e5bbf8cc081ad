//! A response's body, piece by piece. reqwest undoes the other codings, but would end gzip at its first member.

use std::io;
use std::pin::Pin;

use async_compression::tokio::bufread::GzipDecoder;
use futures_util::TryStreamExt;
use reqwest::Response;
use reqwest::header::{CONTENT_ENCODING, HeaderMap};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use tokio_util::bytes::Bytes;
use tokio_util::io::StreamReader;

use super::failure::{Failure, Stage};

const CHUNK_BYTES: usize = 64 << 10;

type Compressed = Pin<Box<dyn AsyncBufRead + Send>>;

pub(super) enum Chunks {
    Plain(Response),
    /// Before the first member. The body may be empty.
    Gzip(Compressed),
    Member(Box<GzipDecoder<Compressed>>),
    Ended,
}

impl Chunks {
    pub(super) fn new(response: Response, headers: &HeaderMap) -> Chunks {
        let coding = headers.get(CONTENT_ENCODING).map(|coding| coding.as_bytes().to_ascii_lowercase());
        if !matches!(coding.as_deref(), Some(b"gzip" | b"x-gzip")) {
            return Chunks::Plain(response);
        }
        let stream = response.bytes_stream().map_err(|error| io::Error::other(error.without_url()));
        Chunks::Gzip(Box::pin(StreamReader::new(stream)))
    }

    /// The body's size, if the server gave it and did not compress the body.
    pub(super) fn length(&self) -> Option<u64> {
        if let Chunks::Plain(response) = self { response.content_length() } else { None }
    }

    /// `None` is the end. After an error or a cancellation, it must not be called again.
    pub(super) async fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        if let Chunks::Plain(response) = self {
            return Ok(response.chunk().await?);
        }
        let failed = |error| Failure::caused_by(&error, Stage::Exchanging, "cannot read the response");
        self.inflate().await.map_err(failed)
    }

    async fn inflate(&mut self) -> io::Result<Option<Bytes>> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        loop {
            let mut rest = match std::mem::replace(self, Chunks::Ended) {
                Chunks::Gzip(rest) => rest,
                Chunks::Member(mut member) => {
                    if member.read_buf(&mut chunk).await? > 0 {
                        *self = Chunks::Member(member);
                        return Ok(Some(chunk.into()));
                    }
                    skip_padding(member.into_inner()).await?
                }
                Chunks::Plain(_) | Chunks::Ended => return Ok(None),
            };
            if !rest.fill_buf().await?.is_empty() {
                *self = Chunks::Member(Box::new(GzipDecoder::new(rest)));
            }
            // Endless empty members must not keep the time-out from firing.
            tokio::task::consume_budget().await;
        }
    }
}

/// Some servers append zeros or text, which browsers ignore. Anything else is a member, sound or damaged.
async fn skip_padding(mut rest: Compressed) -> io::Result<Compressed> {
    let is_padding = |byte: &&u8| matches!(byte, 0 | b'\t' | b'\n' | b'\r' | b' '..);
    loop {
        match rest.fill_buf().await?.iter().take_while(is_padding).count() {
            0 => return Ok(rest),
            count => rest.consume(count),
        }
        tokio::task::consume_budget().await;
    }
}
