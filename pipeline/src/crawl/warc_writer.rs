//! Writes the WARC of `--save-warc`: responses only, with their bodies decoded and no secrets.

use std::io::{self, Write};

use flate2::write::GzEncoder;
use reqwest::StatusCode;
use scrapec_runtime::jiff::Timestamp;

use super::pending::Answer;
use super::redaction::remove_parameters;
use crate::fetch::Reply;
use crate::fetch::urls::remove_userinfo;
use crate::warc::Compression;

/// Any other header may hold a token, or describes the body as it was before it was decoded.
const KEPT_HEADERS: [&str; 13] = [
    "content-type",
    "content-language",
    "content-range",
    "content-disposition",
    "date",
    "last-modified",
    "etag",
    "expires",
    "cache-control",
    "vary",
    "retry-after",
    "server",
    "x-robots-tag",
];

/// Appends records to a buffer, each compressed by itself.
#[derive(Clone)]
pub(super) struct WarcWriter {
    pub(super) compression: Option<Compression>,
    /// The parameters of `--query`, which a redirect may repeat.
    pub(super) query: Vec<(String, String)>,
}

impl WarcWriter {
    /// The record that an archive begins with.
    pub(super) fn warcinfo(&self, out: &mut Vec<u8>) {
        let fields =
            concat!("software: scrapec/", env!("CARGO_PKG_VERSION"), "\r\nformat: WARC File Format 1.1\r\n");
        let headers = "WARC-Type: warcinfo\r\nContent-Type: application/warc-fields\r\n";
        self.record(&format!("{:.0}", Timestamp::now()), headers, [fields.as_bytes(), b""], out);
    }

    /// An answer for an entry of the queue, or a redirect on the way to it.
    pub(super) fn page(&self, answer: &Answer, out: &mut Vec<u8>) {
        let role = if is_refresh(&answer.reply) { "refresh" } else { "page" };
        self.response(answer, &format!("Scrapec-Role: {role}\r\n"), out);
    }

    /// An answer for a link that a pattern followed. It has to come before its page.
    pub(super) fn followed(&self, link: &str, answer: &Answer, out: &mut Vec<u8>) {
        let link = link.replace(char::is_control, "");
        self.response(answer, &format!("Scrapec-Role: followed\r\nScrapec-Requested-URI: {link}\r\n"), out);
    }

    fn response(&self, Answer { url, reply, date }: &Answer, role: &str, out: &mut Vec<u8>) {
        let reason = StatusCode::from_u16(reply.status).ok().and_then(|status| status.canonical_reason());
        let mut head = format!("HTTP/1.1 {} {}\r\n", reply.status, reason.unwrap_or("Unknown")).into_bytes();
        for (name, value) in reply.headers.iter().filter(|(name, _)| KEPT_HEADERS.contains(&name.as_str())) {
            head.extend([name.as_ref(), &b": "[..], value.as_bytes(), b"\r\n"].concat());
        }
        if let Some(mut target) = reply
            .redirect_target
            .as_ref()
            .filter(|_| !is_refresh(reply))
            .and_then(|target| url.join(target).ok())
        {
            remove_userinfo(&mut target);
            remove_parameters(&mut target, &self.query);
            head.extend(format!("location: {target}\r\n").bytes());
        }
        head.extend(format!("content-length: {}\r\n\r\n", reply.body.len()).bytes());
        let headers = format!(
            "WARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Type: application/http; msgtype=response\r\n{role}"
        );
        self.record(date, &headers, [&head, &reply.body], out);
    }

    fn record(&self, date: &str, headers: &str, [head, body]: [&[u8]; 2], out: &mut Vec<u8>) {
        let (id, length) = (uuid::Uuid::new_v4().urn(), head.len() + body.len());
        let start = format!(
            "WARC/1.1\r\n{headers}WARC-Record-ID: <{id}>\r\nWARC-Date: {date}\r\nContent-Length: {length}\r\n\r\n"
        );
        let record = [start.as_bytes(), head, body, b"\r\n\r\n"].concat();
        self.compress(&record, out).expect("writing to memory does not fail");
    }

    fn compress(&self, record: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        match self.compression {
            None => out.write_all(record),
            Some(Compression::Gzip) => {
                let mut encoder = GzEncoder::new(out, flate2::Compression::new(3));
                encoder.write_all(record).and_then(|()| encoder.try_finish())
            }
            Some(Compression::Zstd) => {
                // The format for zstd asks for each frame's size and checksum.
                let mut compressor = zstd::bulk::Compressor::new(0)?;
                compressor.include_checksum(true)?;
                out.write_all(&compressor.compress(record)?)
            }
        }
    }
}

/// Whether it is a page that leads to another at once, as a redirect does.
fn is_refresh(reply: &Reply) -> bool {
    matches!(reply.status, 200..300) && reply.redirect_target.is_some()
}
