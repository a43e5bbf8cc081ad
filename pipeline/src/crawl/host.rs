//! What one host may be asked, and when.

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use url::Url;

use super::pending::PendingRequest;
use super::robots::Rules;
use crate::fetch::RequestError;

/// A host that asks for a longer wait is left alone: its pages fail, and can be retried later.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// The kind of the failure that only skips a page.
pub(super) const DISALLOWED: &str = "disallowed by robots.txt";

const RULES_LIFETIME: Duration = Duration::from_secs(24 * 3600);
const UNREACHABLE_LIFETIME: Duration = Duration::from_secs(60);

/// With this many requests waiting to be retried, a host gets no new ones.
const MAX_RETRIES_WAITING: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Politeness {
    pub(super) per_host: usize,
    pub(super) delay: Duration,
    pub(super) obeys_robots: bool,
}

pub(super) enum Turn {
    Send(Box<PendingRequest>),
    Refuse(Box<PendingRequest>, RequestError),
    /// This robots.txt has to be fetched first.
    FetchRobots(Url),
    /// It has a request whose turn has not come.
    Busy,
    Free,
}

#[derive(Default)]
struct Robots {
    /// With the time at which it expires.
    known: Option<(Result<Rules, RequestError>, Instant)>,
    /// The requests that wait for it, while it is being fetched.
    held: VecDeque<Box<PendingRequest>>,
}

pub(super) struct Host {
    politeness: Politeness,
    next_start: Instant,
    closed: Option<(Instant, Duration)>,
    in_flight: usize,
    waiting: VecDeque<Box<PendingRequest>>,
    retries: Vec<(Instant, Box<PendingRequest>)>,
    /// For http and for https.
    robots: [Robots; 2],
}

impl Host {
    pub(super) fn new(politeness: Politeness, now: Instant) -> Host {
        let (waiting, retries, robots) = Default::default();
        Host { politeness, next_start: now, closed: None, in_flight: 0, waiting, retries, robots }
    }

    pub(super) fn add(&mut self, request: Box<PendingRequest>) {
        self.waiting.push_back(request);
    }

    pub(super) fn add_retry(&mut self, request: Box<PendingRequest>, due: Instant) {
        self.retries.push((due, request));
    }

    /// A request that is sent holds its turn until [`Host::release`].
    pub(super) fn take_turn(&mut self, now: Instant) -> Turn {
        self.waiting.extend(self.retries.extract_if(.., |(due, _)| *due <= now).map(|(_, request)| request));
        while let Some(request) = self.waiting.pop_front() {
            if let Some((_, wait)) = self.closed.filter(|&(since, wait)| now - since < wait) {
                let reason =
                    format!("the host asks for a pause of {} seconds, with Retry-After", wait.as_secs());
                return Turn::Refuse(request, RequestError::conclusive("asked to wait", reason));
            }
            if self.politeness.obeys_robots && !request.is_for_robots() {
                let robots = &mut self.robots[slot(&request.hop.url)];
                let Some((known, _)) = robots.known.as_ref().filter(|(_, expiry)| now < *expiry) else {
                    let url = request.hop.url.join("/robots.txt").expect("an http URL is a base");
                    robots.held.push_back(request);
                    if robots.held.len() == 1 { return Turn::FetchRobots(url) } else { continue }
                };
                if let Some(failure) = refusal(known, &request.hop.url) {
                    return Turn::Refuse(request, failure);
                }
            }
            if self.in_flight == self.politeness.per_host || now < self.next_start {
                self.waiting.push_front(request);
                return Turn::Busy;
            }
            self.in_flight += 1;
            self.pause(now, self.politeness.delay);
            return Turn::Send(request);
        }
        let is_held = self.robots.iter().any(|robots| !robots.held.is_empty());
        if is_held || self.retries.len() >= MAX_RETRIES_WAITING { Turn::Busy } else { Turn::Free }
    }

    /// When the passing of time alone will give a request its turn.
    pub(super) fn next_turn(&self) -> Option<Instant> {
        if self.waiting.is_empty() {
            self.retries.iter().map(|&(due, _)| due).min()
        } else {
            (self.in_flight < self.politeness.per_host).then_some(self.next_start)
        }
    }

    /// The delay counts from the answer too, so a host that slows down is asked less often.
    pub(super) fn release(&mut self, now: Instant, asked_pause: Duration) {
        self.in_flight -= 1;
        self.pause(now, self.politeness.delay);
        if asked_pause > LONGEST_WAIT {
            self.closed = Some((now, asked_pause));
        } else {
            self.pause(now, asked_pause);
        }
    }

    fn pause(&mut self, now: Instant, pause: Duration) {
        self.next_start = self.next_start.max(now + pause);
    }

    /// Takes the rules of the robots.txt at `url`, or why it is unreachable. Then older rules stay in force.
    pub(super) fn set_rules(&mut self, url: &Url, fetched: Result<Rules, RequestError>, now: Instant) {
        if let Some(rules) = fetched.as_ref().ok().filter(|rules| rules.delay <= LONGEST_WAIT) {
            self.politeness.delay = self.politeness.delay.max(rules.delay);
            self.pause(now, rules.delay);
        }
        let robots = &mut self.robots[slot(url)];
        let expiry = now + if fetched.is_ok() { RULES_LIFETIME } else { UNREACHABLE_LIFETIME };
        let older = robots.known.take().and_then(|(known, _)| known.ok());
        robots.known = Some((fetched.or_else(|failure| older.ok_or(failure)), expiry));
        self.waiting.extend(mem::take(&mut robots.held));
    }

    /// Whether forgetting it would cost only another request for its robots.txt.
    pub(super) fn is_at_rest(&self, now: Instant) -> bool {
        let has_no_requests = self.waiting.is_empty() && self.retries.is_empty() && self.in_flight == 0;
        has_no_requests && self.next_start <= now && self.robots.iter().all(|robots| robots.held.is_empty())
    }

    pub(super) fn rules_size(&self) -> usize {
        self.robots.iter().filter_map(|robots| robots.known.as_ref()?.0.as_ref().ok()).map(Rules::size).sum()
    }
}

fn slot(url: &Url) -> usize {
    usize::from(url.scheme() == "https")
}

fn refusal(known: &Result<Rules, RequestError>, url: &Url) -> Option<RequestError> {
    match known {
        Err(failure) => Some(failure.clone()),
        Ok(rules) if !rules.allow(url) => Some(RequestError::conclusive(DISALLOWED, DISALLOWED)),
        Ok(rules) => (rules.delay > LONGEST_WAIT).then(|| {
            let reason =
                format!("robots.txt asks for a Crawl-delay of over {} seconds", LONGEST_WAIT.as_secs());
            RequestError::conclusive("asked to wait", reason)
        }),
    }
}
