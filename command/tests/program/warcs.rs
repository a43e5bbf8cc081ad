//! Makes archives.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

pub const DATE: &str = "2024-03-13T10:00:00Z";

pub fn record(kind: &str, url: &str, extra: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {DATE}\r\n{extra}Content-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// `head` is the status and the headers, with `|` for a line end.
pub fn http(head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("HTTP/1.1 {}\r\n\r\n", head.replace('|', "\r\n")).as_bytes(), body.as_ref()].concat()
}

pub fn response(path: &str, head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    record("response", &format!("http://shop.test/{path}"), "", &http(head, body))
}

pub fn page(body: &str) -> Vec<u8> {
    response("", "200 OK|Content-Type: text/html", body)
}

/// The lines that the stand-in pattern gives for these bodies.
pub fn lines(bodies: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    bodies.into_iter().map(|body| format!("{}\n", serde_json::json!(body.as_ref()))).collect()
}

/// Numbered texts that compress to about half.
pub fn bodies(count: usize, most_bytes: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut text = |number| {
        let length = random.usize(..most_bytes);
        format!("{number} {}", (0..length).map(|_| random.digit(16)).collect::<String>())
    };
    (0..count).map(&mut text).collect()
}

fn gzip_at(level: Compression, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    gzip_at(Compression::fast(), bytes)
}

/// Gzip that leaves the bytes as they are, as it does with what cannot be compressed.
pub fn stored(bytes: &[u8]) -> Vec<u8> {
    gzip_at(Compression::none(), bytes)
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub type Pack = fn(&[u8]) -> Vec<u8>;

pub const PACKS: [Pack; 3] = [<[u8]>::to_vec, gzip, zstd];

pub fn each(pack: Pack, records: &[Vec<u8>]) -> Vec<Vec<u8>> {
    records.iter().map(|record| pack(record)).collect()
}
