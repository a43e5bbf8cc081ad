//! The threads that read answers. While one waits for a link that its pattern follows, another stands in.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope};

use super::event::{Event, Finished};
use super::pending::Answer;
use super::reader::{AnswerReader, ReaderSetup};
use crate::error::RunError;
use crate::extract::STACK_BYTES;

/// Dropping it ends the threads.
pub(super) struct Pool<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    setup: &'env ReaderSetup<'env>,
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
        setup: &'env ReaderSetup<'env>,
        events: Sender<Event>,
        width: usize,
    ) -> Self {
        let (sender, receiver) = mpsc::channel();
        let receiver = Arc::new(Mutex::new(receiver));
        Pool { scope, setup, events, sender, receiver, width, threads: 0, load: 0, waiting: 0 }
    }

    pub(super) fn submit(&mut self, finished: Finished, answer: Answer) -> Result<(), RunError> {
        self.load += 1;
        self.sender.send((finished, answer)).expect("the pool holds the receiver");
        self.grow()
    }

    pub(super) fn grow(&mut self) -> Result<(), RunError> {
        if self.threads >= self.load.min(self.width + self.waiting) {
            return Ok(());
        }
        let (setup, events, receiver) = (self.setup, self.events.clone(), self.receiver.clone());
        let work = move || {
            let (mut reader, _guard) = (AnswerReader::new(setup, events.clone()), PanicGuard(&events));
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
                return Err(RunError::NoThread(error));
            }
            // Those that did start are enough to finish.
            Err(_) => {}
        }
        Ok(())
    }
}

/// Keeps the crawl from waiting for ever for a thread that has panicked.
struct PanicGuard<'a>(&'a Sender<Event>);

impl Drop for PanicGuard<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            _ = self.0.send(Event::Panicked);
        }
    }
}
