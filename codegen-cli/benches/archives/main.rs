//! Times `links.gq` over archives of the corpus, beside only decompressing them.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use scrapec::Matcher;
use scrapec::program::{self, RunOptions};

scrapec::scrape! { struct Links = file "../benches/patterns/links.gq"; }

const ROUNDS: usize = 7;

/// How often the corpus is repeated, so that starting the program does not count.
const COPIES: usize = 8;

type Entrant<'a> = (&'a str, Box<dyn Fn() + 'a>);

fn main() -> io::Result<()> {
    let Some(corpus) = std::env::var_os("SCRAPEC_CORPUS") else {
        println!("ignored, because SCRAPEC_CORPUS is not set");
        return Ok(());
    };
    let records = records(&Path::new(&corpus).join("html"))?;
    let by_record = records.iter().map(|record| gzip(record)).collect::<io::Result<Vec<_>>>()?.concat();
    let (folder, plain) = (tempfile::tempdir()?, records.concat());
    let path = folder.path().join("corpus.warc.gz");
    for (name, archive) in [("a gzip member for each record", by_record), ("gzipped whole", gzip(&plain)?)] {
        fs::write(&path, archive.repeat(COPIES))?;
        println!("\nlinks.gq, {name}: {} pages, {} bytes", records.len() / 2 * COPIES, plain.len() * COPIES);
        let entrants: [Entrant<'_>; _] = [
            ("only gunzipping", Box::new(|| gunzip(&path).unwrap())),
            ("scrapec -j 1", Box::new(|| scrapec(&path, &["-j", "1"]))),
            ("scrapec -j 1 --quiet", Box::new(|| scrapec(&path, &["-j", "1", "--quiet"]))),
            ("compiled, -j 1", Box::new(|| compiled(&path))),
            ("scrapec -j 2", Box::new(|| scrapec(&path, &["-j", "2"]))),
        ];
        race(&entrants, plain.len() * COPIES);
    }
    Ok(())
}

/// A request and a response for each page, as crawlers write them.
fn records(folder: &Path) -> io::Result<Vec<Vec<u8>>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
    paths.sort();
    let mut records = Vec::new();
    for (number, path) in paths.iter().enumerate() {
        let request = format!("GET /{number} HTTP/1.1\r\nHost: corpus.example\r\n\r\n").into_bytes();
        let response = [b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n", &fs::read(path)?[..]].concat();
        for (kind, block) in [("request", request), ("response", response)] {
            let head = format!(
                "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://corpus.example/{number}\r\n\
                WARC-Date: 2024-03-13T10:00:00Z\r\nContent-Length: {}\r\n\r\n",
                block.len()
            );
            records.push([head.as_bytes(), &block, b"\r\n\r\n"].concat());
        }
    }
    Ok(records)
}

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// With the library that scrapec uses, and buffers of the size that suits it best.
fn gunzip(path: &Path) -> io::Result<()> {
    let mut decoder = MultiGzDecoder::new(BufReader::with_capacity(128 << 10, File::open(path)?));
    let mut buffer = vec![0; 512 << 10];
    while decoder.read(&mut buffer)? > 0 {}
    Ok(())
}

fn scrapec(archive: &Path, options: &[&str]) {
    let pattern = Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches/patterns/links.gq");
    let mut command = Command::new(env!("CARGO_BIN_EXE_scrapec"));
    command.arg("run").arg(pattern).arg(archive).args(options).stdout(Stdio::null()).stderr(Stdio::null());
    assert!(command.status().unwrap().success());
}

/// What a built program does.
fn compiled(archive: &Path) {
    let mut options = RunOptions { inputs: vec![archive.to_owned()], ..RunOptions::default() };
    (options.common.threads, options.common.sink.output) =
        (Some(NonZeroUsize::MIN), Some("/dev/null".into()));
    assert_eq!(program::try_run(&Matcher::<Links>::NEW, options).unwrap().failures(), 0);
}

/// The first entrant is the peer, and the second has one thread.
fn race(entrants: &[Entrant<'_>], bytes: usize) {
    let mut best = vec![Duration::MAX; entrants.len()];
    // Taking turns spreads the machine's noise over all entrants.
    for _ in 0..ROUNDS {
        for ((_, work), best) in entrants.iter().zip(&mut best) {
            let start = Instant::now();
            work();
            *best = start.elapsed().min(*best);
        }
    }
    for ((name, _), time) in entrants.iter().zip(&best) {
        let speed = bytes as f64 / time.as_secs_f64() / 1e6;
        let (share, gain) = (100.0 * best[0].div_duration_f64(*time), best[1].div_duration_f64(*time));
        println!("  {name:<24}{speed:>6.0} MB/s{share:>6.0}% of gunzipping{gain:>6.2}x one thread");
    }
}
