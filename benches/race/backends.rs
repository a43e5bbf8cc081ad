//! Generated code and the interpreter as entrants.

use std::hint::black_box;
use std::path::Path;

use scrapec_bench_harness::{Entrant, Leaves, Page, Row};
use scrapec_compiler::{Plan, Source};
use scrapec_interpreter::{Extracted, extract};
use scrapec_runtime::set::Shared;
use scrapec_runtime::{Compiled, Context, Input, Instructions};

pub fn decode(bytes: &[u8]) -> String {
    scrapec_runtime::html::charset::decode(bytes, None).into_owned()
}

/// That of a file in `benches/patterns`.
pub fn plan(file: &str) -> &'static Plan {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../patterns").join(file);
    Box::leak(Box::new(scrapec_compiler::plan(&Source::read(&path).unwrap()).unwrap()))
}

pub fn input(page: &Page) -> Input<'_> {
    match page {
        Page::Text(text) => text.into(),
        _ => page.bytes().into(),
    }
}

/// `P` is the compiled form of `plan`.
pub fn row<P: Compiled + 'static>(interface: &str, plan: &'static Plan, instructions: Instructions) -> Row {
    let context = move || Context::new().instructions(instructions);
    Row::new(
        interface,
        Entrant::new("compiled", move |page| P::extract_with(input(page), &mut context()).ok()),
        Entrant::new("interpreted", move |page| extract(plan, input(page), &mut context()).ok()),
    )
}

/// `S` is the compiled set of `plans`.
pub fn set<S: Compiled + 'static>(plans: Vec<&'static Plan>) -> Row {
    let plans: &[&Plan] = plans.leak();
    let run = move |page: &Page, each: &mut dyn FnMut(Option<Extracted<'_>>)| {
        let (shared, mut context) =
            (Shared::new(input(page), plans.iter().map(|plan| plan.charset)), Context::new());
        for plan in plans {
            each(extract(plan, shared.input(plan.charset), &mut context).ok());
        }
    };
    let interpreted =
        Entrant::unchecked("interpreted", move |page| run(page, &mut |result| drop(black_box(result))))
            .answering(move |page| Leaves::gather(|leaves| run(page, &mut |result| leaves.add(&result))));
    Row::new(
        "set",
        Entrant::new("compiled", |page| S::extract_with(input(page), &mut Context::new()).ok()),
        interpreted,
    )
}
