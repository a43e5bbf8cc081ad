//! A connection on a thread of its own.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use super::connection::Connection;
use super::{Address, Error};

type Order = Box<dyn FnOnce(&mut Connection) -> Result<(), Error> + Send>;
type Thread = JoinHandle<Result<(), Error>>;

/// Carries out orders in turn. The first that fails closes the connection, so nothing can be committed after it.
pub(crate) struct Worker {
    running: Option<(SyncSender<Order>, Thread)>,
    outcome: Result<(), Error>,
}

impl Worker {
    pub(crate) fn connect(address: &Address) -> Result<Worker, Error> {
        let (address, (orders, inbox)) = (address.clone(), sync_channel::<Order>(1));
        let thread = thread::Builder::new().name("database".into()).spawn(move || {
            let mut connection = Connection::open(&address)?;
            let outcome = inbox.into_iter().try_for_each(|order| order(&mut connection));
            connection.close();
            outcome
        })?;
        let mut worker = Worker { running: Some((orders, thread)), outcome: Ok(()) };
        worker.call(|_| Ok(()))?;
        Ok(worker)
    }

    /// Gives an order without waiting for it. A later call reports its failure.
    pub(super) fn send(
        &mut self,
        order: impl FnOnce(&mut Connection) -> Result<(), Error> + Send + 'static,
    ) -> Result<(), Error> {
        match &self.running {
            Some((orders, _)) if orders.send(Box::new(order)).is_ok() => Ok(()),
            _ => Err(self.failure()),
        }
    }

    /// Gives an order and waits for its result.
    pub(crate) fn call<T: Send + 'static>(
        &mut self,
        order: impl FnOnce(&mut Connection) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, result) = sync_channel(1);
        self.send(move |connection| order(connection).map(|value| drop(reply.send(value))))?;
        result.recv().map_err(|_| self.failure())
    }

    /// Waits for the orders given so far, and closes the connection.
    pub(super) fn finish(&mut self) -> Result<(), Error> {
        if let Some((orders, thread)) = self.running.take() {
            drop(orders);
            self.outcome =
                thread.join().unwrap_or_else(|_| Err(Error::new("the database's driver panicked")));
        }
        self.outcome.clone()
    }

    /// Lets the thread end by itself, whenever the server next answers.
    pub(super) fn abandon(&mut self) {
        self.running = None;
    }

    fn failure(&mut self) -> Error {
        self.finish().err().unwrap_or_else(|| Error::new("the connection is closed"))
    }
}

impl Drop for Worker {
    /// Waits, so that locks are gone by the time that the caller goes on.
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
