//! The crawl's loop. One thread owns the queue and the hosts; requests and readers report to it.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::entry::host_of;
use super::event::Event;
use super::host::Turn;
use super::options::CrawlOptions;
use super::pending::{PendingRequest, Purpose, Visit};
use super::pool::Pool;
use super::progress::Progress;
use super::requests::Requests;
use super::schedule::Schedule;
use super::warc_writer::WarcWriter;
use crate::error::RunError;
use crate::fetch::Wanted;
use crate::monitor::Level;
use crate::state::COMMIT_INTERVAL;
use crate::url_list::robots_txt;

/// How many answers may wait for a reader or be with one.
const MAX_READING: usize = 128;

/// Redirects can pile entries up at a slow host. Past this many, each host starts only its share.
const MAX_OPEN_ENTRIES: usize = 20_000;

/// How much of one kind of work is done before the others get a look.
const BATCH: usize = 256;

/// How long an interrupted crawl waits for the pages that are under way.
const GRACE: Duration = Duration::from_secs(2);

/// How a crawl ended without an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The outputs are complete.
    Finished,
    /// There is more to fetch.
    Stopped,
}

/// A way to stop a crawl from outside, such as Ctrl-C.
pub trait Interrupt {
    /// Is called once the crawl has progress to keep and is about to fetch.
    fn listen(&self);

    /// Whether the crawl is to wind down.
    fn is_triggered(&self) -> bool;
}

pub(super) struct Engine<'scope, 'env> {
    pub(super) options: &'env CrawlOptions,
    pub(super) progress: &'env mut Progress,
    pub(super) requests: &'env mut Requests,
    pub(super) warc_writer: Option<&'env WarcWriter>,
    pub(super) schedule: Schedule,
    pub(super) pool: Pool<'scope, 'env>,
    pub(super) events: Sender<Event>,
    pub(super) in_flight: HashMap<u64, Box<PendingRequest>>,
    pub(super) sent: u64,
    /// The entries that were taken from the queue and are not finished.
    pub(super) open: usize,
}

impl Engine<'_, '_> {
    /// Takes both by value, as dropping them is what releases the readers that wait for a link.
    /// `advice` is for an interrupt.
    pub(super) fn run(
        mut self,
        events: Receiver<Event>,
        interrupt: Option<&dyn Interrupt>,
        advice: &str,
    ) -> Result<Ending, RunError> {
        while !interrupt.is_some_and(Interrupt::is_triggered) {
            let timeout = self.start_requests()?;
            if self.open == 0 && !self.progress.has_pages_left() {
                return Ok(Ending::Finished);
            }
            self.take_events(&events, timeout)?;
        }
        // Ctrl-C may also have ended the reader of these messages.
        _ = self.progress.monitor.tell(Level::Interrupted, advice);
        let deadline = Instant::now() + GRACE;
        while (!self.in_flight.is_empty() || self.pool.load > self.pool.waiting) && Instant::now() < deadline
        {
            self.take_events(&events, COMMIT_INTERVAL)?;
        }
        Ok(Ending::Stopped)
    }

    fn take_events(&mut self, events: &Receiver<Event>, timeout: Duration) -> Result<(), RunError> {
        for event in events.recv_timeout(timeout).into_iter().chain(events.try_iter()).take(BATCH) {
            self.handle(event)?;
        }
        if self.progress.frontier.state.is_commit_due() && self.requests.save_cookies_if_due()? {
            self.progress.commit()?;
            self.schedule.forget_idle_hosts();
        }
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<(), RunError> {
        match event {
            Event::Answered(number, outcome) => {
                let request = self.in_flight.remove(&number).expect("a request is answered once");
                self.take_outcome(request, *outcome)
            }
            Event::Link(url, asker) => {
                self.enqueue(PendingRequest::new(
                    self.requests.session.first_hop(url, None),
                    Purpose::Link(asker),
                ));
                self.pool.waiting += 1;
                self.pool.grow()
            }
            Event::Read(finished) => {
                self.pool.load -= 1;
                self.schedule.queue(&finished.visit.entry.host).reading -= 1;
                self.close(*finished)
            }
            Event::Panicked => Err(RunError::Panicked),
        }
    }

    /// Gives how long it is until there may be more to start.
    fn start_requests(&mut self) -> Result<Duration, RunError> {
        for _ in 0..BATCH {
            if self.in_flight.len() >= self.requests.most_at_once {
                return Ok(COMMIT_INTERVAL);
            }
            let now = Instant::now();
            match self.schedule.next_host(now, self.has_room(), &self.progress.frontier)? {
                Some(host) => self.attend(&host, now)?,
                None => {
                    return Ok(self
                        .schedule
                        .next_time()
                        .map_or(COMMIT_INTERVAL, |time| COMMIT_INTERVAL.min(time - now)));
                }
            }
        }
        Ok(Duration::ZERO)
    }

    /// Does one thing for a host, and notes when it needs attention again.
    fn attend(&mut self, host: &Rc<str>, now: Instant) -> Result<(), RunError> {
        let mut next = Some(now);
        match self.schedule.queue(host).host.take_turn(now) {
            Turn::Send(request) => self.send(request)?,
            Turn::Refuse(request, failure) => self.fail_at_hop(*request, failure)?,
            Turn::FetchRobots(url) => self.enqueue(PendingRequest::new(
                self.requests.session.first_hop(url.clone(), None),
                Purpose::Robots(url),
            )),
            Turn::Free if self.take_entry(host)? => {}
            Turn::Free | Turn::Busy => next = self.schedule.queue(host).host.next_turn(),
        }
        next.into_iter().for_each(|time| self.schedule.attend_at(host, time));
        Ok(())
    }

    /// Says whether it took one.
    fn take_entry(&mut self, host: &Rc<str>) -> Result<bool, RunError> {
        let (has_room, share) = (self.has_room(), self.options.per_host.get());
        let queue = self.schedule.queue(host);
        if !queue.may_have_entries
            || queue.reading > share
            || (queue.open >= share && self.open >= MAX_OPEN_ENTRIES)
        {
            return Ok(false);
        }
        if !has_room {
            self.schedule.defer(host);
            return Ok(false);
        }
        let Some(entry) = self.progress.frontier.entry_after(host, queue.last_id)? else {
            queue.may_have_entries = false;
            return Ok(false);
        };
        let hop = self.requests.first_hop(&entry, &self.progress.frontier)?;
        let is_post = hop.as_ref().is_ok_and(|hop| hop.form.is_some());
        // A login needs the cookies of the pages before it, and the pages after it need the login's.
        if is_post != queue.is_posting && queue.open > 0 {
            return Ok(false);
        }
        (queue.last_id, queue.is_posting) = (entry.id, is_post);
        queue.open += 1;
        self.open += 1;
        let visit = Visit { entry, records: Vec::new() };
        match hop {
            Ok(hop) => queue.host.add(PendingRequest::new(hop, Purpose::Entry(visit))),
            Err(failure) => self.fail_entry(visit, failure)?,
        }
        Ok(true)
    }

    fn has_room(&self) -> bool {
        self.pool.load < MAX_READING && self.is_under_max_pages()
    }

    fn is_under_max_pages(&self) -> bool {
        self.options
            .max_pages
            .is_none_or(|most| self.progress.frontier.finished_pages() + (self.open as u64) < most)
    }

    pub(super) fn enqueue(&mut self, request: Box<PendingRequest>) {
        self.schedule.touch(host_of(&request.hop.url)).host.add(request);
    }

    fn send(&mut self, request: Box<PendingRequest>) -> Result<(), RunError> {
        self.sent += 1;
        let (number, events) = (self.sent, self.events.clone());
        let wanted =
            if request.is_for_robots() { Wanted::Start(robots_txt::MAX_BYTES) } else { Wanted::Page };
        let report = move |outcome| _ = events.send(Event::Answered(number, Box::new(outcome)));
        match self.requests.session.transport.start(&request.hop, wanted, report) {
            Ok(()) => _ = self.in_flight.insert(number, request),
            Err(failure) => self.take_outcome(request, Err(failure))?,
        }
        Ok(())
    }
}
