//! Races a program from `scrapec build` and `scrapec run`, from their start to their exit, on files and
//! archives: `cargo bench --bench programs [-- FILTER…]`.
//!
//! Each writes JSON lines to a file. The peers do the same inside this process, so they pay for no start.

mod archives;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::LazyLock;

use scrapec::runtime::html::charset::decode;
use scrapec_bench_harness::inputs::{LARGE, SMALL, Storage, TABLE};
use scrapec_bench_harness::peers::lol_html;
use scrapec_bench_harness::{Entrant, Input, Leaves, Race, Row, Table, query};

const SCRAPEC: &str = env!("CARGO_BIN_EXE_scrapec");
/// A pattern of each language.
const PATTERNS: [&str; 3] = ["prices.smark", "links.gq", "products.json"];
/// `scrapec run` may take five times as long as `cat`.
const OVER_CAT: f64 = 0.2;

/// It is built when a row first needs it.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("programs");
    let (mut build, program) = (Command::new(SCRAPEC), folder.join("extract"));
    fs::create_dir_all(&folder).unwrap();
    build.arg("build").args(PATTERNS.map(path_of)).arg("-o").arg(&program).env("SCRAPEC_CACHE", folder);
    assert!(build.status().unwrap().success());
    program
});

/// Calls its second argument with each document at a path.
type Documents = fn(&Path, &mut dyn FnMut(&[u8]));

fn main() -> ExitCode {
    let mut table = Table::start(|bytes| decode(bytes, None).into_owned());
    for pattern in PATTERNS {
        let [small, large] = [SMALL, LARGE].map(|bytes| Input::Generated(TABLE, bytes).stored(Storage::FILE));
        let cat = Entrant::writing("cat", |path, out| run(Command::new("cat").arg(path), out), Leaves::from);
        let start = Row { compiled: None, ..programs("start", pattern, &[]) };
        table.run(Race {
            floor: Some(OVER_CAT),
            ..Race::against(cat.yardstick(), pattern, small, vec![start])
        });
        let rows = vec![
            programs("program", pattern, &["-j", "1"]),
            programs("program, records", pattern, &["-j", "1", "--records"]),
        ];
        table.run(Race::against(by_hand("lol_html", pattern, files), pattern, large, rows));
    }

    let mut race = |peer: Entrant, storage| {
        let rows = vec![
            programs("program", "links.gq", &["-j", "1"]),
            programs("program, -j 2", "links.gq", &["-j", "2"]),
        ];
        table.run(Race::against(peer.yardstick(), "links.gq", Input::Corpus.stored(storage), rows));
    };
    race(by_hand("lol_html", "links.gq", files), Storage::FOLDER);
    for storage in [archives::BY_RECORD, archives::WHOLE] {
        race(by_hand("flate2, lol_html", "links.gq", archives::bodies), storage);
    }
    race(Entrant::unchecked("flate2 alone", |page| archives::gunzip(page.path())), archives::BY_RECORD);
    table.finish()
}

fn path_of(pattern: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches/patterns").join(pattern)
}

fn run(command: &mut Command, out: &Path) {
    assert!(command.stdout(File::create(out).unwrap()).stderr(Stdio::null()).status().unwrap().success());
}

/// The built program, and `scrapec run`.
fn programs(interface: &str, pattern: &'static str, options: &'static [&str]) -> Row {
    let (stem, _) = pattern.split_once('.').unwrap();
    let built = move |path: &Path, out: &Path| {
        run(Command::new(&*BUILT).args(["run", "--pattern", stem]).arg(path).args(options), out);
    };
    let interpreted = move |path: &Path, out: &Path| {
        run(Command::new(SCRAPEC).arg("run").arg(path_of(pattern)).arg(path).args(options), out);
    };
    Row::new(
        interface,
        Entrant::writing("compiled", built, Leaves::of_lines),
        Entrant::writing("interpreted", interpreted, Leaves::of_lines),
    )
}

fn by_hand(name: &'static str, pattern: &str, documents: Documents) -> Entrant {
    let extract = lol_html(Box::leak(Box::new(query(pattern)))).unwrap();
    let work = move |path: &Path, out: &Path| {
        let mut out = BufWriter::with_capacity(256 << 10, File::create(out).unwrap());
        documents(path, &mut |bytes| {
            serde_json::to_writer(&mut out, &extract(&decode(bytes, None))).unwrap();
            out.write_all(b"\n").unwrap();
        });
        out.flush().unwrap();
    };
    Entrant::writing(name, work, Leaves::of_lines)
}

fn files(path: &Path, each: &mut dyn FnMut(&[u8])) {
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .for_each(|file| each(&fs::read(file.path()).unwrap()));
}
