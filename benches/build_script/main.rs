//! Races what `build.rs` compiles, jobs included, and a set of a hundred patterns, which is too slow to
//! build for `race`: `cargo bench --bench build_script [-- FILTER…]`.

#[path = "../race/backends.rs"]
mod backends;
mod hundred;
mod jobs;
mod large_set;

use std::process::ExitCode;

use scrapec::{Compiled, Instructions};
use scrapec_bench_harness::{Input, Table, workload};

scrapec::include_generated!();

fn main() -> ExitCode {
    let mut table = Table::start(backends::decode);
    race::<links::Links<'_>>(&mut table, "links.smark");
    race::<article::Article<'_>>(&mut table, "article.gq");
    race::<metas::Metas<'_>>(&mut table, "metas.json");
    jobs::races().into_iter().chain(large_set::races()).for_each(|race| table.run(race));
    table.finish()
}

fn race<P: Compiled + 'static>(table: &mut Table, pattern: &'static str) {
    let row = backends::row::<P>("build.rs", backends::plan(pattern), Instructions::best());
    table.run(workload(pattern).race(Input::Corpus, vec![row]));
}
