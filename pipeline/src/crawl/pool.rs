//! The threads that read answers. While one waits for a link that its pattern follows, another stands in.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope};

use super::engine::Event;
use super::errand::Answer;
use super::reader::{Finished, Materials, Reader};
use crate::program::Stop;
use crate::program::parallel::STACK_BYTES;

/// Dropping it ends the threads.
pub(super) struct Pool<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    materials: &'env Materials<'env>,
    events: Sender<Event>,
    sender: Sender<(Finished, Answer)>,
    receiver: Arc<Mutex<Receiver<(Finished, Answer)>>>,
    /// How many threads should be able to work.
    width: usize,
    threads: usize,
    /// The answers that were handed in, and are not finished.
    pub(super) load: usize,
    /// The threads that wait for a link.
    pub(super) waiting: usize,
}

impl<'scope, 'env> Pool<'scope, 'env> {
    pub(super) fn new(
        scope: &'scope Scope<'scope, 'env>,
        materials: &'env Materials<'env>,
        events: Sender<Event>,
        width: usize,
    ) -> Self {
        let (sender, receiver) = mpsc::channel();
        let receiver = Arc::new(Mutex::new(receiver));
        Pool { scope, materials, events, sender, receiver, width, threads: 0, load: 0, waiting: 0 }
    }

    pub(super) fn hand_in(&mut self, finished: Finished, answer: Answer) -> Result<(), Stop> {
        self.load += 1;
        self.sender.send((finished, answer)).expect("the pool holds the receiver");
        self.grow()
    }

    pub(super) fn grow(&mut self) -> Result<(), Stop> {
        if self.threads >= self.load.min(self.width + self.waiting) {
            return Ok(());
        }
        let (materials, events, receiver) = (self.materials, self.events.clone(), self.receiver.clone());
        let work = move || {
            let (mut reader, _alarm) = (Reader::new(materials, events.clone()), Alarm(&events));
            while let Some((finished, answer)) =
                receiver.lock().ok().and_then(|receiver| receiver.recv().ok())
            {
                if events.send(Event::Read(Box::new(reader.read(finished, answer)))).is_err() {
                    return;
                }
            }
        };
        match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(self.scope, work) {
            Ok(_) => self.threads += 1,
            Err(error) if self.threads == 0 => {
                return Err(Stop::Failed(format!("cannot start a thread: {error}")));
            }
            // Those that did start are enough to finish.
            Err(_) => {}
        }
        Ok(())
    }
}

/// Keeps the crawl from waiting for ever for a thread that has panicked.
struct Alarm<'a>(&'a Sender<Event>);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            _ = self.0.send(Event::Panicked);
        }
    }
}
