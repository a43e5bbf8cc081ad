//! Works on several tasks at once, and delivers their reports in order.
//!
//! There is no coordinating thread: whoever finishes the next task delivers its reports, and any that
//! were waiting for them. Threads sleep only when they are too far ahead.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::{mem, thread};

use super::task_reports::TaskReports;
use super::tasks::{Task, Work};
use crate::error::RunError;
use crate::extract::STACK_BYTES;

/// How far the others may run ahead of a slow task. Either limit makes them wait.
const MAX_WAITING_TASKS: usize = 1024;
const MAX_WAITING_BYTES: usize = 32 << 20;

/// How much a streamed document may gather while it waits for its turn.
const MAX_GATHERED_BYTES: usize = 4 << 20;

const NO_PANIC: &str = "no thread panics while it holds a lock";

/// Takes a task's reports so far, if their turn has come. It says whether the run goes on.
pub(super) type HandOver<'a> = &'a dyn Fn(&mut TaskReports) -> bool;

type Deliver<'a> = &'a mut (dyn FnMut(&TaskReports) -> Result<(), RunError> + Send);

/// Stops at the first error from `deliver`. The calling thread is one of the workers.
pub(super) fn process_in_order(
    mut work: impl Iterator<Item = Work> + Send,
    threads: usize,
    process: impl FnMut(Task, &mut TaskReports, HandOver<'_>) + Clone + Send,
    deliver: Deliver<'_>,
) -> Result<(), RunError> {
    let first: Vec<_> = work.by_ref().take(threads.min(2)).collect();
    let helpers = if first.len() > 1 { threads - 1 } else { 0 };
    let shared = Shared {
        work: Mutex::new((0, first.into_iter().chain(work))),
        order: Mutex::new(Order { deliver, next: 0, waiting: HashMap::new(), waiting_bytes: 0, stop: None }),
        progress: Condvar::new(),
    };
    thread::scope(|scope| {
        for _ in 0..helpers {
            let (shared, process) = (&shared, process.clone());
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            if builder.spawn_scoped(scope, move || shared.work(process)).is_err() {
                // The threads that did start are enough to finish.
                break;
            }
        }
        shared.work(process);
    });
    shared.order.into_inner().expect(NO_PANIC).stop.map_or(Ok(()), Err)
}

struct Shared<'a, W> {
    /// With the index of the next task.
    work: Mutex<(usize, W)>,
    order: Mutex<Order<'a>>,
    progress: Condvar,
}

impl<'a, W: Iterator<Item = Work>> Shared<'a, W> {
    fn work(&self, mut process: impl FnMut(Task, &mut TaskReports, HandOver<'_>)) {
        let mut reports = TaskReports::default();
        while let Some((index, work)) = self.next_work() {
            let mut order = match work {
                Work::Decompression(decompression) => {
                    decompression.run();
                    continue;
                }
                Work::Task(task) => {
                    process(task, &mut reports, &|reports| self.hand_over(index, reports));
                    let mut order = self.order();
                    order.unless_stopped(|order| order.accept(index, &mut reports));
                    order
                }
                Work::Error(stop) => {
                    let mut order = self.order();
                    order.unless_stopped(|_| Err(stop));
                    order
                }
            };
            self.progress.notify_all();
            order = self
                .progress
                .wait_while(order, |order| order.stop.is_none() && order.is_full())
                .expect(NO_PANIC);
            if order.stop.is_some() {
                return;
            }
        }
    }

    fn next_work(&self) -> Option<(usize, Work)> {
        let (next, work) = &mut *self.work.lock().expect(NO_PANIC);
        let (index, work) = (*next, work.next()?);
        *next += usize::from(matches!(work, Work::Task(_)));
        Some((index, work))
    }

    fn hand_over(&self, index: usize, reports: &mut TaskReports) -> bool {
        let can_wait = reports.bytes() < MAX_GATHERED_BYTES;
        let must_wait = |order: &mut Order<'_>| order.stop.is_none() && order.next != index && !can_wait;
        let mut order = self.progress.wait_while(self.order(), must_wait).expect(NO_PANIC);
        if order.next == index {
            order.unless_stopped(|order| (order.deliver)(reports));
            reports.clear();
        }
        order.stop.is_none()
    }

    fn order(&self) -> MutexGuard<'_, Order<'a>> {
        self.order.lock().expect(NO_PANIC)
    }
}

struct Order<'a> {
    deliver: Deliver<'a>,
    /// The only task whose reports may be delivered. Those of later tasks wait, by their indexes.
    next: usize,
    waiting: HashMap<usize, TaskReports>,
    waiting_bytes: usize,
    stop: Option<RunError>,
}

impl Order<'_> {
    fn unless_stopped(&mut self, action: impl FnOnce(&mut Self) -> Result<(), RunError>) {
        if self.stop.is_none() {
            self.stop = action(self).err();
        }
    }

    /// Leaves `reports` empty.
    fn accept(&mut self, index: usize, reports: &mut TaskReports) -> Result<(), RunError> {
        if index != self.next {
            self.waiting_bytes += reports.bytes();
            self.waiting.insert(index, mem::take(reports));
            return Ok(());
        }
        (self.deliver)(reports)?;
        reports.clear();
        self.next += 1;
        while let Some(reports) = self.waiting.remove(&self.next) {
            self.waiting_bytes -= reports.bytes();
            (self.deliver)(&reports)?;
            self.next += 1;
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING_TASKS || self.waiting_bytes >= MAX_WAITING_BYTES
    }
}
