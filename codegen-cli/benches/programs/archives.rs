//! Writes pages as a `.warc.gz`, and reads that back by hand.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use scrapec_bench_harness::Page;
use scrapec_bench_harness::inputs::Storage;

/// As crawlers write them, with a gzip member for each record.
pub const BY_RECORD: Storage = Storage {
    name: "WARC",
    write: |pages, path| {
        fs::write(path, Vec::from_iter(records(pages).flat_map(|record| gzip(&record)))).unwrap()
    },
};
pub const WHOLE: Storage = Storage {
    name: "WARC, one member",
    write: |pages, path| fs::write(path, gzip(&Vec::from_iter(records(pages).flatten()))).unwrap(),
};

const RESPONSE_HEAD: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n";

/// A request and a response for each page.
fn records(pages: &[Page]) -> impl Iterator<Item = Vec<u8>> {
    pages.iter().enumerate().flat_map(|(number, page)| {
        let request = format!("GET /{number} HTTP/1.1\r\nHost: corpus.example\r\n\r\n").into_bytes();
        [("request", request), ("response", [RESPONSE_HEAD, page.bytes()].concat())].map(|(kind, block)| {
            let head = format!(
                "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://corpus.example/{number}\r\n\
                WARC-Date: 2024-03-13T10:00:00Z\r\nContent-Length: {}\r\n\r\n",
                block.len()
            );
            [head.as_bytes(), &block, b"\r\n\r\n"].concat()
        })
    })
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// With the library that scrapec uses, and buffers of the size that suits it best.
fn open(path: &Path) -> impl BufRead {
    let file = BufReader::with_capacity(128 << 10, File::open(path).unwrap());
    BufReader::with_capacity(512 << 10, MultiGzDecoder::new(file))
}

pub fn gunzip(path: &Path) {
    let mut archive = open(path);
    while let length @ 1.. = archive.fill_buf().unwrap().len() {
        archive.consume(length);
    }
}

/// It knows only the archives that are written here.
pub fn bodies(path: &Path, each: &mut dyn FnMut(&[u8])) {
    let (mut archive, mut line, mut block) = (open(path), String::new(), Vec::new());
    while archive.read_line(&mut line).unwrap() > 0 {
        if let Some(length) = line.strip_prefix("Content-Length:") {
            block.resize("\r\n".len() + length.trim().parse::<usize>().unwrap(), 0);
            archive.read_exact(&mut block).unwrap();
            block["\r\n".len()..].strip_prefix(RESPONSE_HEAD).map(&mut *each);
        }
        line.clear();
    }
}
