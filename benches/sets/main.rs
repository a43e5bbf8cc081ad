//! Times a set of 100 patterns against the dearest of them alone, in both back ends.
//!
//! `SCRAPEC_CORPUS=path/to/corpus cargo bench --bench sets`. Add `-- --each` for what each pattern adds.

mod patterns;

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use patterns::{All, MEMBERS};
use scrapec::compiler::{Language, Plan, Source, plan};
use scrapec::runtime::set::Shared;
use scrapec::{Compiled, Context, Input, interpreter};
use serde_json::{Value, to_value};

const ROUNDS: usize = 15;
/// Only this many of the dearest patterns are timed again after the first rounds.
const FINALISTS: usize = 5;

/// One pattern of the set.
pub struct Member {
    name: &'static str,
    form: &'static str,
    text: &'static str,
    compiled: fn(Input<'_>, &mut Context),
}

impl Member {
    const fn of<P: Compiled>(name: &'static str, form: &'static str, text: &'static str) -> Member {
        Member {
            name,
            form,
            text,
            compiled: |input, context| drop(black_box(P::extract_with(input, context))),
        }
    }

    fn plan(&self) -> Plan {
        let source = match Language::named(self.form) {
            Some(language) => Source::new(self.name, self.text, language),
            None => Source::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(self.text)).unwrap(),
        };
        plan(&source).unwrap()
    }
}

/// Runs the pattern with some index.
type Backend<'b> = &'b dyn Fn(usize, Input<'_>, &mut Context);

fn main() {
    let Some(corpus) = std::env::var_os("SCRAPEC_CORPUS") else {
        return println!("sets: ignored, because SCRAPEC_CORPUS is not set");
    };
    let files = std::fs::read_dir(Path::new(&corpus).join("html")).unwrap();
    let pages: Vec<Vec<u8>> = files.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    let plans: Vec<Plan> = MEMBERS.iter().map(Member::plan).collect();
    check(&plans, &pages);

    let compiled: Backend<'_> = &|index, input, context| (MEMBERS[index].compiled)(input, context);
    let interpreted: Backend<'_> =
        &|index, input, context| drop(black_box(interpreter::extract(&plans[index], input, context)));
    race("compiled", &pages, compiled, &|input| {
        drop(black_box(All::extract_with(input, &mut Context::new())))
    });
    race("interpreted", &pages, interpreted, &|input| in_a_set(&plans, input, interpreted));
    if std::env::args().any(|argument| argument == "--each") {
        let [compiled, interpreted] = [compiled, interpreted].map(|backend| shares(&plans, &pages, backend));
        for (index, member) in MEMBERS.iter().enumerate() {
            println!("  {:<20}{:>8.2} µs{:>8.2} µs", member.name, compiled[index], interpreted[index]);
        }
    }
}

fn in_a_set(plans: &[Plan], input: Input<'_>, backend: Backend<'_>) {
    let (shared, mut context) = (Shared::new(input, plans.iter().map(|plan| plan.charset)), Context::new());
    for (index, plan) in plans.iter().enumerate() {
        shared.run(plan.charset, &mut context, |input, context| backend(index, input, context));
    }
}

/// Compares the set with its members alone, and counts those that find something.
fn check(plans: &[Plan], pages: &[Vec<u8>]) {
    let alone = |plan, input| to_value(interpreter::extract(plan, input, &mut Context::new()).ok()).unwrap();
    let for_nothing: Vec<Value> = plans.iter().map(|plan| alone(plan, "".into())).collect();
    let mut counts = Vec::new();
    for page in pages {
        let (all, mut count) = (to_value(All::extract_bytes(page)).unwrap(), 0);
        for ((member, plan), nothing) in MEMBERS.iter().zip(plans).zip(&for_nothing) {
            assert!(all[member.name] == alone(plan, page.into()), "{} differs in the set", member.name);
            count += usize::from(all[member.name] != *nothing);
        }
        counts.push(count);
    }
    counts.sort_unstable();
    let (fewer, median) = (counts.partition_point(|&count| count < 10), counts[counts.len() / 2]);
    println!(
        "{} pages; {median} patterns find something on the median page, and under 10 on {fewer}",
        pages.len()
    );
}

/// Microseconds for each page.
fn time(pages: &[Vec<u8>], work: &dyn Fn(Input<'_>)) -> f64 {
    let start = Instant::now();
    pages.iter().for_each(|page| work(black_box(page.into())));
    start.elapsed().as_secs_f64() * 1e6 / pages.len() as f64
}

fn race(name: &str, pages: &[Vec<u8>], backend: Backend<'_>, set: &dyn Fn(Input<'_>)) {
    let mut alone: Vec<(f64, usize)> = (0..MEMBERS.len()).map(|index| (f64::MAX, index)).collect();
    let mut together = f64::MAX;
    for round in 0..ROUNDS {
        for (best, index) in alone.iter_mut().take(if round < 2 { MEMBERS.len() } else { FINALISTS }) {
            *best = best.min(time(pages, &|input| backend(*index, input, &mut Context::new())));
        }
        alone.sort_by(|a, b| b.0.total_cmp(&a.0));
        together = together.min(time(pages, set));
    }
    let (sum, median) = (alone.iter().map(|one| one.0).sum::<f64>(), alone[alone.len() / 2].0);
    println!("\n{name}, for each page\n  {:<28}{together:>8.1} µs", "the set");
    let dearest = alone.iter().take(FINALISTS).map(|&(time, index)| (MEMBERS[index].name, time));
    for (name, time) in dearest.chain([("the median pattern", median), ("all, one by one", sum)]) {
        println!("  {name:<28}{time:>8.1} µs   the set takes {:.2}x", together / time);
    }
}

/// The microseconds that each pattern takes in the set, with whatever it is the first to need.
fn shares(plans: &[Plan], pages: &[Vec<u8>], backend: Backend<'_>) -> Vec<f64> {
    let totals = vec![std::cell::Cell::new(0.0); plans.len()];
    for page in pages {
        in_a_set(plans, page.into(), &|index, input, context| {
            let start = Instant::now();
            backend(index, input, context);
            totals[index].update(|total| total + start.elapsed().as_secs_f64() * 1e6 / pages.len() as f64);
        });
    }
    totals.into_iter().map(std::cell::Cell::into_inner).collect()
}
