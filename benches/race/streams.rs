//! Records from chunks of a pattern's largest input.

use std::hint::black_box;

use scrapec_bench_harness::{Entrant, Leaves, Page, Row, Table, workload};
use scrapec_compiler::Plan;
use scrapec_interpreter::pattern::Pattern;
use scrapec_runtime::stream::{Feed, HasList, Records, Visitor, Want};
use scrapec_runtime::{Context, Input};
use serde::Serialize;

const CHUNK_BYTES: usize = 16 * 1024;

/// Takes the records: as leaves for the check, and else only so that they are not optimised away.
struct Sink<'l>(Option<&'l mut Leaves>);

impl Sink<'_> {
    fn take(&mut self, record: &impl Serialize) {
        match &mut self.0 {
            Some(leaves) => leaves.add(record),
            None => _ = black_box(record),
        }
    }
}

impl Visitor for Sink<'_> {
    fn list<T: Serialize>(&mut self, _part: usize, items: &[T]) {
        items.iter().for_each(|item| self.take(item));
    }
}

fn entrant(name: &'static str, run: impl Fn(&Page, &mut Sink<'_>) + Clone + 'static) -> Entrant {
    let timed = run.clone();
    Entrant::unchecked(name, move |page| timed(page, &mut Sink(None)))
        .answering(move |page| Leaves::gather(|leaves| run(page, &mut Sink(Some(leaves)))))
}

pub fn race<P, const PART: usize>(table: &mut Table, pattern: &'static str, records: fn() -> Records<P, PART>)
where
    P: HasList<PART> + 'static,
    for<'a> P::Record<'a>: Serialize,
{
    let (workload, plan) = (workload(pattern), crate::backends::plan(pattern));
    let loaded = Pattern::from(plan.clone());
    let push = Row::new(
        "stream, push",
        entrant("compiled", move |page, sink| {
            let mut records = records();
            for chunk in page.bytes().chunks(CHUNK_BYTES) {
                _ = records.feed(chunk, |record| sink.take(&record)).unwrap();
            }
            records.finish(|record| sink.take(&record)).unwrap();
        }),
        entrant("interpreted", move |page, sink| push_interpreted(plan, PART, page, sink)),
    );
    let owned = Row::new(
        "stream, iterator",
        entrant("compiled", move |page, sink| {
            records().read(page.bytes()).for_each(|record| sink.take(&record.unwrap()))
        }),
        // Its records are those above, as JSON values with their keys sorted.
        entrant("interpreted", move |page, sink| {
            loaded.records().unwrap().read(page.bytes()).for_each(|record| sink.take(&record.unwrap()));
        })
        .yardstick(),
    );
    table.run(workload.race(*workload.inputs.last().unwrap(), vec![push, owned]));
}

/// As the program does it, with records that borrow.
fn push_interpreted(plan: &Plan, list: usize, page: &Page, sink: &mut Sink<'_>) {
    let mut feed = Feed::new(&plan.extent, Want::Records { lists: vec![list], fields: false });
    let (mut context, mut run) = (Context::new(), |window: Input<'_>, context: &mut Context, _| {
        scrapec_interpreter::extract(plan, window, context).map(|result| result.visit(sink))
    });
    for chunk in page.bytes().chunks(CHUNK_BYTES) {
        _ = feed.feed(chunk, &mut context, &mut run).unwrap();
    }
    feed.finish(&mut context, &mut run).unwrap();
}
