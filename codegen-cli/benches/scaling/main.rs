//! Runs the program on hard input at one and ten times the size, under caps on memory and time.
//!
//! It prints the processor time and peak memory of each run, as GNU `time` gives them. Arguments keep
//! only the rows that have them all, as in `cargo bench --bench scaling -- .gq nested`.

mod inputs;
mod patterns;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io};

use patterns::{LINEAR, Pattern, SUPERLINEAR};

const SIZES: [usize; 2] = [30_000, 300_000];
const CAPPED: &str = r#"ulimit -v 2097152; ulimit -t 20; exec env time -q -f '%U %S %M' -o usage "$@""#;
/// Growth beyond this is marked. It leaves room for caches, which the smaller input fits.
const STEEP: f64 = 25.0;
/// A shorter time says little.
const NOISE_SECONDS: f64 = 0.02;

struct Measure {
    seconds: f64,
    megabytes: f64,
    outcome: String,
}

fn main() -> io::Result<()> {
    let words = Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with("--")));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scaling");
    fs::create_dir_all(&folder)?;
    println!("{:66} {:>15} {:>15}", "", format!("{} of each", SIZES[0]), SIZES[1]);
    let (mut rows, mut steep) = (0, 0);
    for (kind, patterns) in [("linear", LINEAR), ("limited", SUPERLINEAR)] {
        for (pattern, shape) in
            patterns.iter().flat_map(|one| one.inputs.iter().map(move |shape| (one, shape)))
        {
            for mode in ["whole", "records"].into_iter().take(1 + usize::from(pattern.has_records)) {
                let row = format!("{kind} {} {mode}: {}", pattern.file, shape.name);
                if !words.iter().all(|word| row.contains(word)) {
                    continue;
                }
                let [small, large] = SIZES.map(|size| measure(pattern, &(shape.make)(size), mode, &folder));
                let (small, large) = (small?, large?);
                let is_steep = large.seconds > STEEP * small.seconds.max(NOISE_SECONDS)
                    || large.megabytes > STEEP * small.megabytes;
                let cell = |one: &Measure| format!("{:5.2} s {:4.0} MB", one.seconds, one.megabytes);
                let mark = if is_steep { "STEEP " } else { "" };
                println!("{row:66} {} {}  {mark}{}", cell(&small), cell(&large), large.outcome);
                (rows, steep) = (rows + 1, steep + usize::from(is_steep));
            }
        }
    }
    println!("{steep} of {rows} rows grow more than {STEEP} times");
    fs::remove_dir_all(folder)
}

fn measure(pattern: &Pattern, document: &str, mode: &str, folder: &Path) -> io::Result<Measure> {
    let is_job = pattern.file.ends_with(".job");
    // A fragment that ends inside an element is cut off, which a stream reports.
    let is_html = document.starts_with(['<', 'x']) && !document.starts_with("<?xml");
    fs::write(
        folder.join("input"),
        if is_html { format!("<html><body>{document}</body></html>") } else { document.to_owned() },
    )?;
    fs::write(folder.join(pattern.file), if is_job { job(pattern.text) } else { pattern.text.to_owned() })?;
    let program = env::var("SCRAPEC_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_scrapec").to_owned());
    let arguments: &[&str] = match mode {
        _ if is_job => &[],
        "whole" => &["input", "--buffered", "-j", "1", "--quiet"],
        // Standard input streams, however little of it there is.
        _ => &["-", "--records", "-j", "1", "--quiet"],
    };
    let output = Command::new("sh")
        .args(["-c", CAPPED, "sh", &program, "run", pattern.file])
        .args(arguments)
        .current_dir(folder)
        .stdin(if mode == "whole" { Stdio::null() } else { piped(folder)? })
        .stdout(Stdio::null())
        .output()?;
    let usage = fs::read_to_string(folder.join("usage"))?;
    let [user, system, kilobytes] = usage.split_whitespace().flat_map(str::parse).collect::<Vec<f64>>()[..]
    else {
        return Err(io::Error::other(format!("GNU time is needed, and `time` gave {usage:?}")));
    };
    let message = String::from_utf8_lossy(&output.stderr);
    let outcome = match (output.status.code(), message.split_once("--limit ")) {
        (Some(0), _) => String::new(),
        (Some(1), Some((_, advice))) => format!("refused: {}", advice.split('=').next().unwrap_or_default()),
        (Some(1 | 2), None) => format!("{:.70}", message.lines().next().unwrap_or_default()),
        _ => "KILLED at a cap".to_owned(),
    };
    Ok(Measure { seconds: user + system, megabytes: kilobytes / 1024.0, outcome })
}

/// A pipe that gives the input. A file would show its size, and a small one is read whole.
fn piped(folder: &Path) -> io::Result<Stdio> {
    let (mut file, (reader, mut writer)) = (File::open(folder.join("input"))?, io::pipe()?);
    std::thread::spawn(move || io::copy(&mut file, &mut writer));
    Ok(reader.into())
}

fn job(location: &str) -> String {
    format!(
        "[Importer]\ntype = FileImporter\nFileName = input\n\
         [Import Selector]\ntype = TreeImportSelector\nMapping_Name_0 = a\nMapping_Position_0 = {location}\n\
         [Exporter]\ntype = FileExporter\ntarget = out.csv\n\
         [Export Style]\ntype = CsvExportStyle\nseparator = ,\nmapping_0 = a\n"
    )
}
