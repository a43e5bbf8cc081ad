//! What follows an attempt: another, a redirect, or the end of the errand.

use std::time::{Duration, Instant};

use url::Url;

use super::engine::Engine;
use super::entry::{Role, host_of};
use super::errand::{Answer, Errand, Purpose, Visit};
use super::host::{DISALLOWED, LONGEST_WAIT};
use super::reader::Finished;
use super::robots::Rules;
use crate::fetch::{Failure, Outcome, Reply};
use crate::intake::NO_PAGE;
use crate::program::Stop;

/// RFC 9309 asks for five, and lets a crawler take a robots.txt that is further away as missing.
const MAX_ROBOTS_REDIRECTS: usize = 5;

impl Engine<'_, '_> {
    pub(super) fn take_outcome(&mut self, mut errand: Box<Errand>, outcome: Outcome) -> Result<(), Stop> {
        let (now, retry) = (Instant::now(), self.requests.session.retry);
        let hosts_pause = match &outcome {
            Ok(reply @ Reply { status: 429 | 503, .. }) => {
                reply.retry_after().unwrap_or_default().max(retry.back_off(errand.retries))
            }
            Ok(reply @ Reply { status: 408 | 500.., .. }) => reply.retry_after().unwrap_or_default(),
            _ => Duration::ZERO,
        };
        let host = &mut self.schedule.touch(host_of(&errand.hop.url)).host;
        host.release(now, hosts_pause);
        if let Some(pause) =
            retry.pause(&errand.hop, &outcome, errand.retries).filter(|_| hosts_pause <= LONGEST_WAIT)
        {
            errand.retries += 1;
            host.add_retry(errand, now + pause);
            return Ok(());
        }
        match outcome {
            Ok(reply) => self.take_reply(errand, reply),
            Err(failure) => self.fail_at_hop(*errand, failure),
        }
    }

    fn take_reply(&mut self, mut errand: Box<Errand>, reply: Reply) -> Result<(), Stop> {
        let next = match self.requests.session.next_hop(&errand.hop, &reply) {
            Ok(Some(next)) if !errand.is_for_robots() || next.redirects <= MAX_ROBOTS_REDIRECTS => next,
            Err(failure) if !errand.is_for_robots() => return self.fail(*errand, failure),
            _ => return self.deliver(*errand, reply),
        };
        let left = std::mem::replace(&mut errand.hop, next);
        if let (Purpose::Entry(visit), Some(recorder)) = (&mut errand.purpose, self.recorder)
            && visit.entry.role == Role::Page
        {
            recorder.page(&Answer::new(left.url, reply, &self.requests.query), &mut visit.records);
        }
        errand.retries = 0;
        self.enqueue(errand);
        Ok(())
    }

    fn deliver(&mut self, Errand { hop, purpose, .. }: Errand, reply: Reply) -> Result<(), Stop> {
        let answer = |reply| Answer::new(hop.url, reply, &self.requests.query);
        match purpose {
            Purpose::Entry(visit) => {
                let answer = answer(reply);
                self.schedule.lane(&visit.entry.host).reading += 1;
                let moved_to = (hop.redirects > 0 && matches!(answer.reply.status, 200..300))
                    .then(|| answer.url.clone());
                self.pool.hand_in(Finished { moved_to, ..Finished::new(visit) }, answer)?;
            }
            Purpose::Link(asker) => {
                self.pool.waiting -= 1;
                _ = asker.send(Ok(answer(reply)));
            }
            Purpose::Robots(url) => {
                let learnt = match reply.status {
                    200..300 => Ok(Rules::parse(&reply.body, self.requests.session.user_agent())),
                    // These two say nothing about the file, only that the server is in trouble.
                    status @ (408 | 429 | 500..) => Err(format!("the server answered {status}")),
                    _ => Ok(Rules::default()),
                };
                self.learn(&url, learnt.map_err(unreachable_robots));
            }
        }
        Ok(())
    }

    pub(super) fn fail_at_hop(&mut self, errand: Errand, failure: Failure) -> Result<(), Stop> {
        let failure = errand.hop.locate(failure);
        self.fail(errand, failure)
    }

    fn fail(&mut self, Errand { hop, purpose, .. }: Errand, failure: Failure) -> Result<(), Stop> {
        match purpose {
            Purpose::Entry(visit) => self.fail_entry(visit, failure)?,
            Purpose::Link(asker) => {
                self.pool.waiting -= 1;
                _ = asker.send(Err(failure));
            }
            // The host rule would refuse the pages just the same.
            Purpose::Robots(url) if failure.kind == "refused" && hop.redirects == 0 => {
                self.learn(&url, Err(failure))
            }
            Purpose::Robots(url) => self.learn(&url, Err(unreachable_robots(failure.reason))),
        }
        Ok(())
    }

    pub(super) fn fail_entry(&mut self, visit: Visit, failure: Failure) -> Result<(), Stop> {
        let mut finished = Finished::new(visit);
        let entry = &finished.visit.entry;
        if matches!(failure.kind, DISALLOWED | NO_PAGE) && entry.role == Role::Page {
            if entry.is_given {
                self.ledger.monitor.say(&format!("warning: {}: {}", entry.source, failure.reason))?;
            }
            finished.report.skip(failure.kind);
        } else {
            finished.report.fail(&entry.source, failure.kind, failure.reason);
        }
        self.close(finished)
    }

    fn learn(&mut self, url: &Url, learnt: Result<Rules, Failure>) {
        self.schedule.rules_size += learnt.as_ref().map_or(0, Rules::size);
        self.schedule.touch(host_of(url)).host.learn(url, learnt, Instant::now());
    }

    pub(super) fn close(&mut self, finished: Finished) -> Result<(), Stop> {
        self.schedule.touch(&finished.visit.entry.host).open -= 1;
        self.open -= 1;
        self.ledger.enter(finished)?.iter().for_each(|host| self.schedule.note_entries(host));
        Ok(())
    }
}

fn unreachable_robots(reason: String) -> Failure {
    Failure::conclusive(
        "robots.txt unreachable",
        format!("not requested, as robots.txt is unreachable: {reason}"),
    )
}
