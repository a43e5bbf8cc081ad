//! The hosts that are being crawled, and which of them to attend to next.
//!
//! A host comes into memory only when the others leave a connection unused, and its entries one at a time.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use std::time::Instant;

use super::frontier::Frontier;
use super::host::{Host, Politeness};
use crate::state::Error;

/// Past either limit, hosts with nothing to do are forgotten, and new ones wait on disk.
const MAX_HOSTS: usize = 20_000;
const MAX_RULES_BYTES: usize = 32 << 20;

/// A host, and how far its part of the queue has come.
pub(super) struct HostQueue {
    pub(super) host: Host,
    /// The last entry that was taken.
    pub(super) last_id: i64,
    pub(super) may_have_entries: bool,
    /// The entries that were taken and are not finished, wherever redirects have led them.
    pub(super) open: usize,
    /// Those of them that are with a pattern.
    pub(super) reading: usize,
    /// Whether they are POSTs.
    pub(super) is_posting: bool,
    is_deferred: bool,
    due: Option<Instant>,
}

pub(super) struct Schedule {
    politeness: Politeness,
    queues: HashMap<Rc<str>, Box<HostQueue>>,
    due_hosts: BTreeSet<(Instant, Rc<str>)>,
    /// Hosts that would have taken an entry if the crawl as a whole had had room for it.
    deferred: VecDeque<Rc<str>>,
    /// How far the search of the queue for hosts has come, and whether it has to begin again at its end.
    searched: Option<String>,
    has_missed_host: bool,
    pub(super) rules_size: usize,
}

impl Schedule {
    pub(super) fn new(politeness: Politeness) -> Schedule {
        let (queues, due_hosts, deferred) = Default::default();
        Schedule {
            politeness,
            queues,
            due_hosts,
            deferred,
            searched: None,
            has_missed_host: true,
            rules_size: 0,
        }
    }

    pub(super) fn queue(&mut self, host: &str) -> &mut HostQueue {
        if !self.queues.contains_key(host) {
            let queue = HostQueue {
                host: Host::new(self.politeness, Instant::now()),
                last_id: -1,
                may_have_entries: true,
                open: 0,
                reading: 0,
                is_posting: false,
                is_deferred: false,
                due: None,
            };
            self.queues.insert(host.into(), Box::new(queue));
        }
        self.queues.get_mut(host).expect("it was just added")
    }

    /// Gives a queue that is about to change, and so has to be looked at again.
    pub(super) fn touch(&mut self, host: &str) -> &mut HostQueue {
        self.attend_at(host, Instant::now());
        self.queue(host)
    }

    pub(super) fn attend_at(&mut self, host: &str, time: Instant) {
        let queue = self.queue(host);
        if queue.due.is_none_or(|due| time < due) {
            let (earlier, host) = (queue.due.replace(time), Rc::<str>::from(host));
            earlier.map(|due| self.due_hosts.remove(&(due, host.clone())));
            self.due_hosts.insert((time, host));
        }
    }

    pub(super) fn defer(&mut self, host: &Rc<str>) {
        if !std::mem::replace(&mut self.queue(host).is_deferred, true) {
            self.deferred.push_back(host.clone());
        }
    }

    pub(super) fn note_entries(&mut self, host: &str) {
        if self.queues.contains_key(host) || !self.is_full() {
            self.touch(host).may_have_entries = true;
        } else {
            self.has_missed_host = true;
        }
    }

    pub(super) fn next_time(&self) -> Option<Instant> {
        self.due_hosts.first().map(|&(time, _)| time)
    }

    /// A host that may have something to do now. `has_room` is whether entries can be taken.
    pub(super) fn next_host(
        &mut self,
        now: Instant,
        has_room: bool,
        frontier: &Frontier,
    ) -> Result<Option<Rc<str>>, Error> {
        if let Some(host) = self.deferred.pop_front_if(|_| has_room) {
            self.queue(&host).is_deferred = false;
            return Ok(Some(host));
        }
        if self.next_time().is_some_and(|time| time <= now)
            && let Some((_, host)) = self.due_hosts.pop_first()
        {
            self.queue(&host).due = None;
            return Ok(Some(host));
        }
        while has_room
            && !self.is_full()
            && (self.searched.is_some() || std::mem::take(&mut self.has_missed_host))
        {
            self.searched = frontier.host_after(self.searched.as_deref().unwrap_or_default())?;
            if let Some(host) = self.searched.as_deref().filter(|&host| !self.queues.contains_key(host)) {
                return Ok(Some(host.into()));
            }
        }
        Ok(None)
    }

    fn is_full(&self) -> bool {
        self.queues.len() >= MAX_HOSTS || self.rules_size >= MAX_RULES_BYTES
    }

    pub(super) fn forget_idle_hosts(&mut self) {
        if self.is_full() {
            let now = Instant::now();
            let is_idle =
                |queue: &HostQueue| !queue.may_have_entries && queue.open == 0 && queue.due.is_none();
            self.queues.retain(|_, queue| !(is_idle(queue) && queue.host.is_at_rest(now)));
            self.rules_size = self.queues.values().map(|queue| queue.host.rules_size()).sum();
        }
    }
}
