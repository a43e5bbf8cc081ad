//! A connection on a thread of its own.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use super::address::Address;
use super::connection::Connection;
use super::error::{Cause, Error};

type Task = Box<dyn FnOnce(&mut dyn Connection) -> Result<(), Error> + Send>;
type Thread = JoinHandle<Result<(), Error>>;

/// Runs tasks in turn. The first that fails closes the connection, so nothing can be committed after it.
pub(crate) struct ConnectionThread {
    running: Option<(SyncSender<Task>, Thread)>,
    outcome: Result<(), Error>,
}

impl ConnectionThread {
    pub(crate) fn connect(address: &Address) -> Result<ConnectionThread, Error> {
        let (address, (tasks, inbox)) = (address.clone(), sync_channel::<Task>(1));
        let thread = thread::Builder::new().name("database".into()).spawn(move || {
            let mut connection = address.connect()?;
            let outcome = inbox.into_iter().try_for_each(|task| task(&mut *connection));
            connection.close();
            outcome
        })?;
        let mut database = ConnectionThread { running: Some((tasks, thread)), outcome: Ok(()) };
        database.call(|_| Ok(()))?;
        Ok(database)
    }

    /// Queues a task without waiting for it. A later call reports its failure.
    pub(super) fn send(
        &mut self,
        task: impl FnOnce(&mut dyn Connection) -> Result<(), Error> + Send + 'static,
    ) -> Result<(), Error> {
        match &self.running {
            Some((tasks, _)) if tasks.send(Box::new(task)).is_ok() => Ok(()),
            _ => Err(self.failure()),
        }
    }

    /// Queues a task and waits for its result.
    pub(crate) fn call<T: Send + 'static>(
        &mut self,
        task: impl FnOnce(&mut dyn Connection) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, result) = sync_channel(1);
        self.send(move |connection| task(connection).map(|value| drop(reply.send(value))))?;
        result.recv().map_err(|_| self.failure())
    }

    /// Waits for the tasks queued so far, and closes the connection.
    pub(super) fn finish(&mut self) -> Result<(), Error> {
        if let Some((tasks, thread)) = self.running.take() {
            drop(tasks);
            self.outcome = thread.join().unwrap_or_else(|_| Err(Cause::Panicked.into()));
        }
        self.outcome.clone()
    }

    /// Lets the thread end by itself, whenever the server next answers.
    pub(super) fn abandon(&mut self) {
        self.running = None;
    }

    fn failure(&mut self) -> Error {
        self.finish().err().unwrap_or_else(|| Cause::Closed.into())
    }
}

impl Drop for ConnectionThread {
    /// Waits, so that locks are gone by the time that the caller goes on.
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
