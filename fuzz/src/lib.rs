//! What the fuzzer runs. The comparisons themselves are those of the ordinary tests.

#[path = "../../tests/backends/src/cases.rs"]
#[allow(dead_code, reason = "seeds need only patterns and inputs")]
mod cases;
#[path = "../../runtime/tests/checks/mod.rs"]
mod checks;
pub mod faults;
#[path = "../../tests/backends/src/generate/mod.rs"]
mod generate;
#[cfg(test)]
mod generated;
mod job;
mod json;
#[path = "../../tests/backends/src/passes.rs"]
mod passes;
mod pattern;
mod pieces;
mod seeds;
#[path = "../../tests/backends/src/streams.rs"]
mod streams;
mod tokenizer;
mod tree;

use fastrand::Rng;
pub use pieces::Pieces;
use scrapec_compiler::Language;

/// One thing to fuzz.
pub struct Target {
    /// What `fuzz/run` calls it.
    pub name: &'static str,
    /// Panics if the input shows a fault.
    pub check: fn(&[u8]),
    /// The inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// All of them.
pub const TARGETS: &[Target] = &[
    Target { name: "tokenizer", check: tokenizer::check, seeds: seeds::markup },
    Target { name: "tree", check: tree::check, seeds: seeds::markup },
    Target { name: "json", check: json::check, seeds: seeds::json },
    Target {
        name: "scrapemark",
        check: |input| pattern::check(input, Language::ScrapeMark),
        seeds: || seeds::patterns("scrapemark"),
    },
    Target {
        name: "graphquery",
        check: |input| pattern::check(input, Language::GraphQuery),
        seeds: || seeds::patterns("graphquery"),
    },
    Target {
        name: "data_def",
        check: |input| pattern::check(input, Language::DataDef),
        seeds: || seeds::patterns("data_def"),
    },
    Target { name: "job", check: job::check, seeds: seeds::jobs },
];

/// Stands between a pattern and its document. UTF-8 never has it.
const DIVIDER: u8 = 0xFF;

/// An input's pattern and document.
fn divide(input: &[u8]) -> (String, &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == DIVIDER);
    (String::from_utf8_lossy(parts.next().unwrap_or_default()).into(), parts.next().unwrap_or_default())
}

/// Makes the choices that an input leaves open, in the same way each time that it is run.
fn rng_for(input: &[u8]) -> Rng {
    Rng::with_seed(input.len() as u64)
}

#[test]
fn each_target_passes_some_of_its_seeds_and_their_mutations() {
    for target in TARGETS {
        let (seeds, mut rng) = ((target.seeds)(), Rng::with_seed(1));
        let pieces = Pieces::new(&seeds);
        assert!(seeds.len() > 50, "{} has few seeds", target.name);
        for seed in seeds.iter().step_by(seeds.len() / 10) {
            (target.check)(seed);
            (target.check)(&pieces.change(seed, &mut rng));
        }
    }
}
