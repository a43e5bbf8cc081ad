//! Works on several documents at once, and delivers their reports in order.
//!
//! There is no coordinating thread: whoever finishes the next report delivers it, and any that were
//! waiting for it. Threads sleep only when they are too far ahead.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex};
use std::{mem, thread};

use super::document::{Report, Worker};
use super::inputs::Source;
use super::output::Stop;

/// How far the others may run ahead of a slow document. Either limit makes them wait.
const MAX_WAITING_REPORTS: usize = 1024;
const MAX_WAITING_BYTES: usize = 32 << 20;

/// A main thread's usual stack, so that a document does not depend on which thread gets it.
const STACK_BYTES: usize = 8 << 20;

const NO_PANIC: &str = "no thread panics while it holds a lock";

/// Stops at the first error from `deliver`. The calling thread is one of the workers.
pub(super) fn process_in_order(
    worker: &mut Worker<'_>,
    mut sources: impl Iterator<Item = Source> + Send,
    threads: Option<NonZeroUsize>,
    deliver: impl FnMut(&Report) -> Result<(), Stop> + Send,
) -> Result<(), Stop> {
    let mut first: Vec<_> = sources.by_ref().take(2).collect();
    let threads = match first.len() {
        0 | 1 => 1,
        _ => threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get),
    };
    first.extend(sources.by_ref().take(threads.saturating_sub(first.len())));
    let helpers = threads.min(first.len()).saturating_sub(1);

    let shared = Shared {
        sources: Mutex::new(first.into_iter().chain(sources).enumerate()),
        order: Mutex::new(Order { deliver, next: 0, waiting: HashMap::new(), waiting_bytes: 0, stop: None }),
        progress: Condvar::new(),
    };
    thread::scope(|scope| {
        for _ in 0..helpers {
            let (shared, mut worker) = (&shared, worker.clone());
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            if builder.spawn_scoped(scope, move || shared.work(&mut worker)).is_err() {
                // The threads that did start are enough to finish.
                break;
            }
        }
        shared.work(worker);
    });
    shared.order.into_inner().expect(NO_PANIC).stop.map_or(Ok(()), Err)
}

struct Shared<S, D> {
    sources: Mutex<S>,
    order: Mutex<Order<D>>,
    progress: Condvar,
}

impl<S, D> Shared<S, D>
where
    S: Iterator<Item = (usize, Source)>,
    D: FnMut(&Report) -> Result<(), Stop>,
{
    fn work(&self, worker: &mut Worker<'_>) {
        let mut report = Report::default();
        while let Some((index, source)) = self.next_source() {
            worker.process(&source, &mut report);
            let mut order = self.order.lock().expect(NO_PANIC);
            if order.stop.is_none() {
                let was_full = order.is_full();
                order.stop = order.accept(index, &mut report).err();
                if was_full {
                    self.progress.notify_all();
                }
            }
            let must_wait = |order: &mut Order<D>| order.stop.is_none() && order.is_full();
            if self.progress.wait_while(order, must_wait).expect(NO_PANIC).stop.is_some() {
                return;
            }
        }
    }

    fn next_source(&self) -> Option<(usize, Source)> {
        self.sources.lock().expect(NO_PANIC).next()
    }
}

struct Order<D> {
    deliver: D,
    next: usize,
    waiting: HashMap<usize, Report>,
    waiting_bytes: usize,
    stop: Option<Stop>,
}

impl<D: FnMut(&Report) -> Result<(), Stop>> Order<D> {
    fn accept(&mut self, index: usize, report: &mut Report) -> Result<(), Stop> {
        if index != self.next {
            self.waiting_bytes += report.line.capacity();
            self.waiting.insert(index, mem::take(report));
            return Ok(());
        }
        (self.deliver)(report)?;
        self.next += 1;
        while let Some(report) = self.waiting.remove(&self.next) {
            self.waiting_bytes -= report.line.capacity();
            (self.deliver)(&report)?;
            self.next += 1;
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING_REPORTS || self.waiting_bytes >= MAX_WAITING_BYTES
    }
}
