//! The benchmarks' command line.

const USAGE: &str = "\
FILTER…         Runs the rows whose pattern, input and interface have each FILTER. `a,b` is either
--instructions  Adds rows for the processor's other sets of vector instructions
--loop=ENTRANT  Only repeats `compiled`, `interpreted` or a peer of the first row for 3 seconds, for a profiler";

#[derive(Default)]
pub struct Options {
    filters: Vec<String>,
    pub all_instructions: bool,
    pub looped: Option<String>,
}

impl Options {
    pub fn from_arguments() -> Options {
        let mut options = Options::default();
        for argument in std::env::args().skip(1) {
            match argument.as_str() {
                // Cargo passes it.
                "--bench" => {}
                "--instructions" => options.all_instructions = true,
                _ if argument.starts_with("--loop=") => {
                    options.looped = Some(argument.replace("--loop=", ""))
                }
                _ if argument.starts_with('-') => {
                    eprintln!("{USAGE}");
                    std::process::exit(2);
                }
                _ => options.filters.push(argument),
            }
        }
        options
    }

    pub fn wants(&self, row: &str) -> bool {
        self.filters.iter().all(|filter| filter.split(',').any(|choice| row.contains(choice)))
    }
}
