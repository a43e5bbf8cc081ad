//! The crawl's loop. One thread owns the queue and the hosts; requests and readers report to it.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use url::Url;

use super::CrawlOptions;
use super::entry::host_of;
use super::errand::{Answer, Errand, Purpose, Visit};
use super::host::Turn;
use super::interrupt::Interrupt;
use super::ledger::Ledger;
use super::pool::Pool;
use super::reader::Finished;
use super::requests::Requests;
use super::saved::Recorder;
use super::schedule::Schedule;
use crate::fetch::{Failure, Outcome, Wanted};
use crate::program::Stop;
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Finished,
    /// There is more to fetch.
    Stopped,
}

pub(super) enum Event {
    /// The outcome of the request with this number.
    Answered(u64, Box<Outcome>),
    /// A pattern follows a link.
    Link(Url, Sender<Result<Answer, Failure>>),
    Read(Box<Finished>),
    Panicked,
}

pub(super) struct Engine<'scope, 'env> {
    pub(super) options: &'env CrawlOptions,
    pub(super) ledger: &'env mut Ledger,
    pub(super) requests: &'env mut Requests,
    pub(super) recorder: Option<&'env Recorder>,
    pub(super) schedule: Schedule,
    pub(super) pool: Pool<'scope, 'env>,
    pub(super) events: Sender<Event>,
    pub(super) in_flight: HashMap<u64, Box<Errand>>,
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
        interrupt: &Interrupt,
        advice: &str,
    ) -> Result<Ending, Stop> {
        while !interrupt.has_come() {
            let patience = self.start_requests()?;
            if self.open == 0 && !self.ledger.has_pages_left() {
                return Ok(Ending::Finished);
            }
            self.take_events(&events, patience)?;
        }
        // Ctrl-C may also have ended the reader of these messages.
        _ = self.ledger.monitor.say(&format!("interrupted: {advice}"));
        let deadline = Instant::now() + GRACE;
        while (!self.in_flight.is_empty() || self.pool.load > self.pool.waiting) && Instant::now() < deadline
        {
            self.take_events(&events, COMMIT_INTERVAL)?;
        }
        Ok(Ending::Stopped)
    }

    fn take_events(&mut self, events: &Receiver<Event>, patience: Duration) -> Result<(), Stop> {
        for event in events.recv_timeout(patience).into_iter().chain(events.try_iter()).take(BATCH) {
            self.handle(event)?;
        }
        if self.ledger.frontier.state.is_commit_due() && self.requests.save_cookies_if_due()? {
            self.ledger.commit()?;
            self.schedule.forget_idle_hosts();
        }
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<(), Stop> {
        match event {
            Event::Answered(number, outcome) => {
                let errand = self.in_flight.remove(&number).expect("a request is answered once");
                self.take_outcome(errand, *outcome)
            }
            Event::Link(url, asker) => {
                self.enqueue(Errand::new(self.requests.session.first_hop(url, None), Purpose::Link(asker)));
                self.pool.waiting += 1;
                self.pool.grow()
            }
            Event::Read(finished) => {
                self.pool.load -= 1;
                self.schedule.lane(&finished.visit.entry.host).reading -= 1;
                self.close(*finished)
            }
            Event::Panicked => Err(Stop::Failed("a thread panicked, which is a bug in scrapec".to_owned())),
        }
    }

    /// Gives how long it is until there may be more to start.
    fn start_requests(&mut self) -> Result<Duration, Stop> {
        for _ in 0..BATCH {
            if self.in_flight.len() >= self.requests.most_at_once {
                return Ok(COMMIT_INTERVAL);
            }
            let now = Instant::now();
            match self.schedule.next_host(now, self.has_room(), &self.ledger.frontier)? {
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
    fn attend(&mut self, host: &Rc<str>, now: Instant) -> Result<(), Stop> {
        let mut next = Some(now);
        match self.schedule.lane(host).host.take_turn(now) {
            Turn::Send(errand) => self.send(errand)?,
            Turn::Refuse(errand, failure) => self.fail_at_hop(*errand, failure)?,
            Turn::Ask(url) => self.enqueue(Errand::new(
                self.requests.session.first_hop(url.clone(), None),
                Purpose::Robots(url),
            )),
            Turn::Free if self.take_entry(host)? => {}
            Turn::Free | Turn::Busy => next = self.schedule.lane(host).host.next_turn(),
        }
        next.into_iter().for_each(|time| self.schedule.attend_at(host, time));
        Ok(())
    }

    /// Says whether it took one.
    fn take_entry(&mut self, host: &Rc<str>) -> Result<bool, Stop> {
        let (has_room, share) = (self.has_room(), self.options.per_host.get());
        let lane = self.schedule.lane(host);
        if !lane.may_have_entries
            || lane.reading > share
            || (lane.open >= share && self.open >= MAX_OPEN_ENTRIES)
        {
            return Ok(false);
        }
        if !has_room {
            self.schedule.defer(host);
            return Ok(false);
        }
        let Some(entry) = self.ledger.frontier.entry_after(host, lane.last_id)? else {
            lane.may_have_entries = false;
            return Ok(false);
        };
        let hop = self.requests.first_hop(&entry, &self.ledger.frontier)?;
        let is_post = hop.as_ref().is_ok_and(|hop| hop.form.is_some());
        // A login needs the cookies of the pages before it, and the pages after it need the login's.
        if is_post != lane.is_posting && lane.open > 0 {
            return Ok(false);
        }
        (lane.last_id, lane.is_posting) = (entry.id, is_post);
        lane.open += 1;
        self.open += 1;
        let visit = Visit { entry, records: Vec::new() };
        match hop {
            Ok(hop) => lane.host.add(Errand::new(hop, Purpose::Entry(visit))),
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
            .is_none_or(|most| self.ledger.frontier.finished_pages() + (self.open as u64) < most)
    }

    pub(super) fn enqueue(&mut self, errand: Box<Errand>) {
        self.schedule.touch(host_of(&errand.hop.url)).host.add(errand);
    }

    fn send(&mut self, errand: Box<Errand>) -> Result<(), Stop> {
        self.sent += 1;
        let (number, events) = (self.sent, self.events.clone());
        let wanted = if errand.is_for_robots() { Wanted::Start(robots_txt::MAX_BYTES) } else { Wanted::Page };
        let report = move |outcome| _ = events.send(Event::Answered(number, Box::new(outcome)));
        match self.requests.session.start(&errand.hop, wanted, report) {
            Ok(()) => _ = self.in_flight.insert(number, errand),
            Err(failure) => self.take_outcome(errand, Err(failure))?,
        }
        Ok(())
    }
}
