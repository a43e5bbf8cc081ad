//! Prints a line of Markdown for each row, as soon as it is timed.

use std::process::ExitCode;
use std::time::Duration;

use crate::inputs::Library;
use crate::options::Options;
use crate::{Page, Race, Row};

const HEADINGS: [&str; 10] = [
    "Pattern",
    "Input",
    "Interface",
    "Fastest peer",
    "MB/s",
    "Compiled",
    "Floor",
    "Interpreted",
    "Share",
    "Missed",
];
const WIDTHS: [usize; 10] = [17, 26, 16, 20, 6, 8, 5, 11, 5, 12];
const TEXT_COLUMNS: usize = 4;
/// The least share of compiled code's speed that the interpreter should have.
const LEAST_SHARE: f64 = 0.5;

/// One run of a benchmark.
pub struct Table {
    options: Options,
    library: Library,
    rows: usize,
    misses: usize,
    is_wrong: bool,
}

impl Table {
    /// Reads the command line and prints the headings. `decode` turns a real page into text.
    pub fn start(decode: fn(&[u8]) -> String) -> Table {
        let options = Options::from_arguments();
        if options.looped.is_none() {
            print_line(HEADINGS.map(String::from));
            let rule = |column: usize| {
                "-".repeat(WIDTHS[column] - 1) + if column < TEXT_COLUMNS { "-" } else { ":" }
            };
            print_line(std::array::from_fn(rule));
        }
        Table { options, library: Library::new(decode), rows: 0, misses: 0, is_wrong: false }
    }

    /// Whether `--instructions` was given.
    pub fn wants_all_instructions(&self) -> bool {
        self.options.all_instructions
    }

    /// Runs the rows of a race that the filters leave.
    pub fn run(&mut self, mut race: Race) {
        let name = format!("{} on {}", race.pattern, race.input.name());
        race.rows.retain(|row| self.options.wants(&format!("{name} {}", row.interface)));
        if race.rows.is_empty() || (self.options.looped.is_some() && self.rows > 0) {
            return;
        }
        let Some(pages) = self.library.pages(&race.input) else { return };
        let speed =
            |time: Duration| pages.iter().map(Page::size).sum::<usize>() as f64 / time.as_secs_f64() / 1e6;
        if let Some(entrant) = &self.options.looped {
            self.rows += 1;
            return println!("{name}, {entrant}: {:.0} MB/s", speed(race.repeat(entrant, pages)));
        }
        let agreements = match race.check(pages) {
            Ok(agreements) => agreements,
            Err(fault) => {
                self.is_wrong = true;
                return eprintln!("error: {name}: {fault}");
            }
        };
        let times = race.time(pages);
        let (fastest, peer_time) = times.peer;
        let peer = match (race.peers[fastest].name, agreements[fastest]) {
            (name, count) if count < pages.len() => format!("{name} ({count}/{})", pages.len()),
            (name, _) => name.to_owned(),
        };
        for (Row { interface, .. }, times) in race.rows.iter().zip(times.rows) {
            let first = times[0].or(times[1]).expect("a row has an entrant");
            let [compiled, interpreted] = times.map(|time| time.map(|time| peer_time.div_duration_f64(time)));
            let share = interpreted.zip(compiled).map(|(interpreted, compiled)| interpreted / compiled);
            let is_slow = race.floor.is_some_and(|floor| peer_time.div_duration_f64(first) < floor);
            let missed = [(is_slow, "floor"), (share.is_some_and(|share| share < LEAST_SHARE), "share")];
            let missed: Vec<_> = missed.iter().filter(|miss| miss.0).map(|miss| miss.1).collect();
            (self.rows, self.misses) = (self.rows + 1, self.misses + usize::from(!missed.is_empty()));
            let ratio = |ratio: Option<f64>| ratio.map(|ratio| format!("{ratio:.2}x")).unwrap_or_default();
            print_line([
                race.pattern.to_owned(),
                race.input.name(),
                interface.clone(),
                peer.clone(),
                format!("{:.*}", usize::from(speed(first) < 10.0), speed(first)),
                ratio(compiled),
                race.floor.map(|floor| format!("{floor}x")).unwrap_or_default(),
                ratio(interpreted),
                share.map(|share| format!("{:.0}%", 100.0 * share)).unwrap_or_default(),
                missed.join(", "),
            ]);
        }
    }

    /// Prints the summary. A wrong result is a failure, and a miss is not.
    pub fn finish(self) -> ExitCode {
        if self.options.looped.is_none() {
            println!("\n{} of {} rows have a miss.\n", self.misses, self.rows);
        }
        if !self.library.has_corpus() {
            println!("Real documents were left out, because SCRAPEC_CORPUS is not set.");
        }
        if self.is_wrong { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

fn print_line(cells: [String; 10]) {
    let padded = |(column, (cell, width)): (usize, (&String, usize))| match column < TEXT_COLUMNS {
        true => format!("| {cell:<width$} "),
        false => format!("| {cell:>width$} "),
    };
    println!("{}|", cells.iter().zip(WIDTHS).enumerate().map(padded).collect::<String>());
}
