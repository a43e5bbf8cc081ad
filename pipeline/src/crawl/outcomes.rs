//! What follows an attempt: another, a redirect, or the end of the request.

use std::time::{Duration, Instant};

use url::Url;

use super::engine::Engine;
use super::entry::{Role, host_of};
use super::event::Finished;
use super::host::{DISALLOWED, LONGEST_WAIT};
use super::pending::{Answer, PendingRequest, Purpose, Visit};
use super::robots::Rules;
use crate::error::RunError;
use crate::fetch::{Reply, RequestError, RequestResult};
use crate::intake::NO_PAGE;
use crate::monitor::Level;

/// RFC 9309 asks for five, and lets a crawler take a robots.txt that is further away as missing.
const MAX_ROBOTS_REDIRECTS: usize = 5;

impl Engine<'_, '_> {
    pub(super) fn take_outcome(
        &mut self,
        mut request: Box<PendingRequest>,
        outcome: RequestResult,
    ) -> Result<(), RunError> {
        let (now, retry) = (Instant::now(), self.requests.session.retry);
        let hosts_pause = match &outcome {
            Ok(reply @ Reply { status: 429 | 503, .. }) => {
                reply.retry_after().unwrap_or_default().max(retry.back_off(request.retries))
            }
            Ok(reply @ Reply { status: 408 | 500.., .. }) => reply.retry_after().unwrap_or_default(),
            _ => Duration::ZERO,
        };
        let host = &mut self.schedule.touch(host_of(&request.hop.url)).host;
        host.release(now, hosts_pause);
        if let Some(pause) =
            retry.pause(&request.hop, &outcome, request.retries).filter(|_| hosts_pause <= LONGEST_WAIT)
        {
            request.retries += 1;
            host.add_retry(request, now + pause);
            return Ok(());
        }
        match outcome {
            Ok(reply) => self.take_reply(request, reply),
            Err(failure) => self.fail_at_hop(*request, failure),
        }
    }

    fn take_reply(&mut self, mut request: Box<PendingRequest>, reply: Reply) -> Result<(), RunError> {
        let next = match self.requests.session.next_hop(&request.hop, &reply) {
            Ok(Some(next)) if !request.is_for_robots() || next.redirects <= MAX_ROBOTS_REDIRECTS => next,
            Err(failure) if !request.is_for_robots() => return self.fail(*request, failure),
            _ => return self.deliver(*request, reply),
        };
        let left = std::mem::replace(&mut request.hop, next);
        if let (Purpose::Entry(visit), Some(warc_writer)) = (&mut request.purpose, self.warc_writer)
            && visit.entry.role == Role::Page
        {
            warc_writer.page(&Answer::new(left.url, reply, &self.requests.query), &mut visit.records);
        }
        request.retries = 0;
        self.enqueue(request);
        Ok(())
    }

    fn deliver(
        &mut self,
        PendingRequest { hop, purpose, .. }: PendingRequest,
        reply: Reply,
    ) -> Result<(), RunError> {
        let answer = |reply| Answer::new(hop.url, reply, &self.requests.query);
        match purpose {
            Purpose::Entry(visit) => {
                let answer = answer(reply);
                self.schedule.queue(&visit.entry.host).reading += 1;
                let moved_to = (hop.redirects > 0 && matches!(answer.reply.status, 200..300))
                    .then(|| answer.url.clone());
                self.pool.submit(Finished { moved_to, ..Finished::new(visit) }, answer)?;
            }
            Purpose::Link(asker) => {
                self.pool.waiting -= 1;
                _ = asker.send(Ok(answer(reply)));
            }
            Purpose::Robots(url) => {
                let fetched = match reply.status {
                    200..300 => Ok(Rules::parse(&reply.body, self.requests.session.user_agent())),
                    // These two say nothing about the file, only that the server is in trouble.
                    status @ (408 | 429 | 500..) => Err(format!("the server answered {status}")),
                    _ => Ok(Rules::default()),
                };
                self.set_rules(&url, fetched.map_err(unreachable_robots));
            }
        }
        Ok(())
    }

    pub(super) fn fail_at_hop(
        &mut self,
        request: PendingRequest,
        failure: RequestError,
    ) -> Result<(), RunError> {
        let failure = request.hop.locate(failure);
        self.fail(request, failure)
    }

    fn fail(
        &mut self,
        PendingRequest { hop, purpose, .. }: PendingRequest,
        failure: RequestError,
    ) -> Result<(), RunError> {
        match purpose {
            Purpose::Entry(visit) => self.fail_entry(visit, failure)?,
            Purpose::Link(asker) => {
                self.pool.waiting -= 1;
                _ = asker.send(Err(failure));
            }
            // The host rule would refuse the pages just the same.
            Purpose::Robots(url) if failure.kind == "refused" && hop.redirects == 0 => {
                self.set_rules(&url, Err(failure))
            }
            Purpose::Robots(url) => self.set_rules(&url, Err(unreachable_robots(failure.reason))),
        }
        Ok(())
    }

    pub(super) fn fail_entry(&mut self, visit: Visit, failure: RequestError) -> Result<(), RunError> {
        let mut finished = Finished::new(visit);
        let entry = &finished.visit.entry;
        if matches!(failure.kind, DISALLOWED | NO_PAGE) && entry.role == Role::Page {
            if entry.is_given {
                self.progress
                    .monitor
                    .tell(Level::Warning, &format!("{}: {}", entry.source, failure.reason))?;
            }
            finished.report.skip(failure.kind);
        } else {
            finished.report.fail(&entry.source, failure.kind, failure.reason);
        }
        self.close(finished)
    }

    fn set_rules(&mut self, url: &Url, fetched: Result<Rules, RequestError>) {
        self.schedule.rules_size += fetched.as_ref().map_or(0, Rules::size);
        self.schedule.touch(host_of(url)).host.set_rules(url, fetched, Instant::now());
    }

    pub(super) fn close(&mut self, finished: Finished) -> Result<(), RunError> {
        self.schedule.touch(&finished.visit.entry.host).open -= 1;
        self.open -= 1;
        self.progress.record(finished)?.iter().for_each(|host| self.schedule.note_entries(host));
        Ok(())
    }
}

fn unreachable_robots(reason: String) -> RequestError {
    RequestError::conclusive(
        "robots.txt unreachable",
        format!("not requested, as robots.txt is unreachable: {reason}"),
    )
}
