//! Crawls the corpus from nginx, beside Scrapy, and measures the memory of very long queues. Linux only.
//!
//! `cargo bench --bench crawl [-- scrapy|one-host|many-hosts|wide]` needs `nginx` and `scrapy` on the PATH.

mod nginx;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use nginx::Nginx;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const QUEUE: usize = 10_000_000;

struct Bench {
    folder: PathBuf,
    nginx: Nginx,
    /// The corpus's file names, the smallest page first.
    names: Vec<String>,
}

struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn main() {
    let Some(corpus) = env::var_os("SCRAPEC_CORPUS") else {
        return println!("crawl: ignored, because SCRAPEC_CORPUS is not set");
    };
    let pages = Path::new(&corpus).join("html").canonicalize().unwrap();
    let mut entries: Vec<_> = fs::read_dir(&pages).unwrap().map(Result::unwrap).collect();
    entries.sort_by_key(|entry| (entry.metadata().unwrap().len(), entry.file_name()));
    let names = entries.iter().map(|entry| entry.file_name().into_string().unwrap()).collect();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let bench = Bench { folder: folder.path().to_owned(), nginx: Nginx::start(&pages, folder.path()), names };

    let filter = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    if "scrapy".contains(&filter) {
        bench.race();
    }
    for (name, hosts, urls, pages) in [
        ("one-host", 1, QUEUE, 10_000),
        ("many-hosts", QUEUE, QUEUE, 10_000),
        ("wide", 200_000, 200_000, 200_000),
    ] {
        if name.contains(&filter) {
            bench.queue(name, hosts, urls, pages);
        }
    }
}

impl Bench {
    fn race(&self) {
        let url =
            |n: usize| format!("http://{}/{}?{n}", self.nginx.address, self.names[n % self.names.len()]);
        let report = |name: &str, pages: usize, Cost { seconds, megabytes }| {
            let (speed, links) = (pages as f64 / seconds, self.count_links(pages));
            println!(
                "  {name:<18}{speed:>7.0} pages/s{megabytes:>6.0} MB   {pages} pages, {links:.1} links in each"
            );
            speed
        };
        println!("links to JSON Lines, 16 connections");
        // Scrapy's start is not counted. All of scrapec's run is, with the state and the final copy.
        self.write_list(1, url);
        let start = self.scrapy("lxml").seconds;
        let pages = 4 * self.names.len();
        self.write_list(pages, url);
        let [usual, tuned] = ["selectors", "lxml"].map(|style| {
            let cost = self.scrapy(style);
            report(&format!("Scrapy, {style}"), pages, Cost { seconds: cost.seconds - start, ..cost })
        });
        let pages = 100 * self.names.len();
        self.write_list(pages, url);
        let ours = report("scrapec", pages, self.scrapec(&[]));
        println!("  {:.1}x with selectors, {:.1}x with lxml", ours / usual, ours / tuned);
    }

    /// Queues URLs in scattered order, and fetches some. nginx is their proxy, so no name is looked up.
    fn queue(&self, name: &str, hosts: usize, urls: usize, pages: usize) {
        self.write_list(urls, |n| {
            let scattered = n * 7_654_321 % urls;
            format!("http://host{}.test/{}?item={scattered}", scattered % hosts, self.names[0])
        });
        let proxy = format!("--proxy=http://{}", self.nginx.address);
        let Cost { seconds, megabytes } = self.scrapec(&[&proxy, &format!("--max-pages={pages}")]);
        self.count_links(pages);
        println!(
            "{name}: {urls} URLs on {hosts} hosts queued, {pages} fetched: {megabytes:.0} MB, {seconds:.1} s"
        );
    }

    fn write_list(&self, count: usize, url: impl Fn(usize) -> String) {
        let mut list = BufWriter::new(File::create(self.folder.join("urls")).unwrap());
        (0..count).try_for_each(|n| writeln!(list, "{}", url(n))).and_then(|()| list.flush()).unwrap();
    }

    fn scrapec(&self, more: &[&str]) -> Cost {
        _ = fs::remove_dir_all(self.folder.join("state"));
        let mut command = Command::new(env!("CARGO_BIN_EXE_scrapec"));
        command.arg("crawl").arg(format!("{HERE}/../benches/patterns/links.gq")).args(more);
        self.measure(
            command.args("--urls urls -o out.jsonl --state state --per-host 16 --delay 0".split(' ')),
        )
    }

    fn scrapy(&self, style: &str) -> Cost {
        let mut command = Command::new("scrapy");
        command
            .arg("runspider")
            .arg(format!("{HERE}/benches/crawl/spider.py"))
            .env("PYTHONDONTWRITEBYTECODE", "1");
        command.args(
            "-a urls=urls -O out.jsonl -L ERROR -s TELNETCONSOLE_ENABLED=0 -s DOWNLOAD_DELAY=0".split(' '),
        );
        command.arg("-a").arg(format!("style={style}"));
        self.measure(
            command.args("-s CONCURRENT_REQUESTS=16 -s CONCURRENT_REQUESTS_PER_DOMAIN=16".split(' ')),
        )
    }

    /// The memory is the kernel's high-water mark of the resident set, as last seen before the process ended.
    fn measure(&self, command: &mut Command) -> Cost {
        let (start, mut kilobytes) = (Instant::now(), 0.0);
        let log = self.folder.join("log");
        command.current_dir(&self.folder).env("no_proxy", "127.0.0.1").stderr(File::create(&log).unwrap());
        let mut process = command.spawn().expect("the program is on the PATH");
        while process.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap_or_default();
            let peak = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
            kilobytes = peak.unwrap_or(kilobytes);
            thread::sleep(Duration::from_millis(10));
        }
        assert!(process.wait().unwrap().success(), "{}", fs::read_to_string(log).unwrap());
        Cost { seconds: start.elapsed().as_secs_f64(), megabytes: kilobytes * 1024.0 / 1e6 }
    }

    /// Checks that the output has all the pages, and gives their mean number of links.
    fn count_links(&self, pages: usize) -> f64 {
        let lines = BufReader::new(File::open(self.folder.join("out.jsonl")).unwrap()).lines();
        let counts: Vec<_> = lines.map(|line| line.unwrap().matches("{\"url\":").count()).collect();
        assert_eq!(counts.len(), pages);
        counts.iter().sum::<usize>() as f64 / pages as f64
    }
}
