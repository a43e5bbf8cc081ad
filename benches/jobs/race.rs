//! Races jobs against the same work written by hand: `cargo bench --bench job_race [-- FILTER]`.
//!
//! `SCRAPEC_CORPUS` names a folder whose `html/` holds real pages. `SCRAPEC_CSV_MB` sizes the CSV files.

#[allow(dead_code, reason = "it is shared with the race of patterns")]
#[path = "../race/inputs.rs"]
mod inputs;
#[allow(dead_code, reason = "it is shared with the race of patterns")]
#[path = "../race/peers.rs"]
mod peers;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use peers::{Handler, Rows};
use scrapec::compiler::Planned;
use scrapec::interpreter::job::Interpreted;
use scrapec::runtime::job::Code;
use scrapec::{Context, job};

scrapec::include_generated!();

/// It takes its name.
type Race = fn(&str);

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let races: [(&str, Race); 4] = [
        ("orders.job on plain CSV", |name| csv_to_csv(name, "")),
        ("orders.job on quoted CSV", |name| csv_to_csv(name, "\"")),
        ("links.job's selector on the corpus", links_in_memory),
        ("links.job on a table of 100,000 rows", links_to_csv),
    ];
    races.into_iter().filter(|(name, _)| name.contains(&filter)).for_each(|(name, race)| race(name));
}

fn interpreted(name: &str) -> Interpreted<'static> {
    let Planned::Job(job) =
        Planned::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("jobs").join(name)).unwrap()
    else {
        panic!("{name} is no job")
    };
    Interpreted(Box::leak(job))
}

/// The best of `rounds`, taken in turns. The peer is last.
fn race(name: &str, bytes: usize, rounds: usize, entrants: [(&str, &dyn Fn()); 3]) {
    let mut best = [Duration::MAX; 3];
    for _ in 0..rounds {
        for ((_, work), best) in entrants.iter().zip(&mut best) {
            let _ = fs::remove_file("out");
            let start = Instant::now();
            work();
            *best = start.elapsed().min(*best);
        }
    }
    println!("\n{name}: {bytes} bytes");
    for ((name, _), time) in entrants.iter().zip(best) {
        println!(
            "  {name:<24}{:>9.0} MB/s{:>7.2}x",
            bytes as f64 / time.as_secs_f64() / 1e6,
            best[2].div_duration_f64(time)
        );
    }
}

/// Races whole jobs from the file `in` to the file `out`, once they are found to write the same.
fn race_files(name: &str, rounds: usize, compiled: &dyn Code, file: &str, peer: (&str, &dyn Fn())) {
    let (run, interpreted) =
        (|code: &dyn Code| drop(job::run(code, job::Options::default()).unwrap()), interpreted(file));
    let entrants: [(&str, &dyn Fn()); 3] =
        [("scrapec, compiled", &|| run(compiled)), ("scrapec, interpreted", &|| run(&interpreted)), peer];
    let written = entrants.map(|(_, work)| {
        work();
        fs::read("out").unwrap()
    });
    assert!(written.iter().all(|bytes| *bytes == written[0]), "{name}: the outputs differ");
    drop(written);
    race(name, fs::metadata("in").unwrap().len() as usize, rounds, entrants);
}

fn csv_to_csv(name: &str, quote: &str) {
    let megabytes = std::env::var("SCRAPEC_CSV_MB").map_or(1000, |text| text.parse().unwrap());
    let trees = ["Larch", "Hornbeam hedge", "Björk", "Yew", "Rowan on its own roots"];
    let (mut file, mut length) = (BufWriter::new(File::create("in").unwrap()), 0);
    for id in 0_usize.. {
        let (letter, tree) = (char::from(b'A' + (id * 7 % 26) as u8), trees[id * id % 5]);
        let note = if quote.is_empty() { "in stock" } else { "in stock, potted" };
        let line = format!(
            "{id},{letter}-{},{quote}{tree}{quote},{}.50,{quote}{note}{quote}\n",
            id % 9973,
            id * 37 % 900
        );
        file.write_all(line.as_bytes()).unwrap();
        length += line.len();
        if length >= megabytes * 1_000_000 {
            break;
        }
    }
    file.into_inner().unwrap().sync_all().unwrap();

    let by_hand = || {
        let wanted = regex::Regex::new(r"\A[A-M]-[0-9]+\z").unwrap();
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).buffer_capacity(64 << 10).from_path("in").unwrap();
        let mut writer = csv::WriterBuilder::new().buffer_capacity(256 << 10).from_path("out").unwrap();
        let mut row = csv::StringRecord::new();
        while reader.read_record(&mut row).unwrap() {
            if wanted.is_match(&row[1]) {
                writer.write_record([&row[1], &row[0], &row[3], &row[2], &row[4]]).unwrap();
            }
        }
        writer.flush().unwrap();
    };
    race_files(name, 3, &orders::Job, "orders.job", ("csv, by hand", &by_hand));
}

fn lol_html_links() -> impl Fn(&str) -> Rows<2> {
    let links = Handler::on("a")
        .element(|rows, link| peers::start_row(rows, link.get_attribute("href").unwrap_or_default()))
        .text(|rows, text| peers::append(rows, 1, text.as_str()));
    peers::lol_html(vec![links], |rows: Rows<2>| {
        peers::decoded(rows).into_iter().map(|[url, text]| [url, peers::collapsed(text)]).collect()
    })
}

fn links_in_memory(name: &str) {
    let (pages, peer, interpreted) =
        (inputs::Inputs::load().corpus, lol_html_links(), interpreted("links.job"));
    if pages.is_empty() {
        return println!("\n{name}: ignored, because SCRAPEC_CORPUS is not set");
    }
    let locate = |code: &dyn Code| {
        pages.iter().for_each(|page| drop(black_box(code.locate(page.into(), &mut Context::new()).unwrap())));
    };
    race(
        name,
        pages.iter().map(String::len).sum(),
        15,
        [
            ("scrapec, compiled", &|| locate(&links::Job)),
            ("scrapec, interpreted", &|| locate(&interpreted)),
            ("lol_html", &|| pages.iter().for_each(|page| drop(black_box(peer(page))))),
        ],
    );
}

fn links_to_csv(name: &str) {
    fs::write("in", &inputs::Inputs::load().large_table[0]).unwrap();
    let peer = lol_html_links();
    let by_hand = || {
        let mut writer = csv::Writer::from_path("out").unwrap();
        peer(&fs::read_to_string("in").unwrap()).iter().for_each(|row| writer.write_record(row).unwrap());
        writer.flush().unwrap();
    };
    race_files(name, 9, &links::Job, "links.job", ("lol_html and csv", &by_hand));
}
