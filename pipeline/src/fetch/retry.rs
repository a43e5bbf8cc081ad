//! When a request is tried again, and after how long.

use std::thread;
use std::time::{Duration, SystemTime};

use backon::{BackoffBuilder, ExponentialBuilder};
use reqwest::header::RETRY_AFTER;

use super::reply::{Reply, RequestResult};
use super::request_error::{Phase, RequestError};
use super::transport::Hop;

/// A server that asks for more is not tried again: coming back early would be rude.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(crate) struct RetryPolicy {
    pub(super) retries: usize,
    pub(super) first_pause: Duration,
}

impl RetryPolicy {
    /// Gives the last attempt's outcome.
    pub(super) fn run(self, hop: &Hop, attempt: impl Fn() -> RequestResult) -> RequestResult {
        let mut retries = 0;
        loop {
            let outcome = attempt();
            let asked = outcome.as_ref().ok().and_then(Reply::retry_after).unwrap_or_default();
            match self.pause(hop, &outcome, retries) {
                Some(pause) if asked <= LONGEST_PAUSE => thread::sleep(pause.max(asked)),
                _ => return outcome,
            }
            retries += 1;
        }
    }

    /// The pause before another attempt, if one should follow. Only a GET may reach the server twice.
    pub(crate) fn pause(self, hop: &Hop, outcome: &RequestResult, retries: usize) -> Option<Duration> {
        let may_pass = match outcome {
            Ok(reply) => hop.form.is_none() && matches!(reply.status, 408 | 429 | 500..600),
            Err(RequestError { phase: Phase::Connecting, .. }) => true,
            Err(RequestError { phase: Phase::Exchanging, .. }) => hop.form.is_none(),
            Err(RequestError { phase: Phase::Final, .. }) => false,
        };
        (may_pass && retries < self.retries).then(|| self.back_off(retries))
    }

    /// The pause after this many earlier ones.
    pub(crate) fn back_off(self, earlier: usize) -> Duration {
        let mut pauses = ExponentialBuilder::new()
            .with_min_delay(self.first_pause.min(LONGEST_PAUSE))
            .with_max_delay(LONGEST_PAUSE)
            .without_max_times()
            .with_jitter()
            .build();
        pauses.nth(earlier).map_or(LONGEST_PAUSE, |pause| pause.min(LONGEST_PAUSE))
    }
}

impl Reply {
    pub(crate) fn retry_after(&self) -> Option<Duration> {
        parse_retry_after(&self.header(RETRY_AFTER)?, SystemTime::now())
    }
}

fn parse_retry_after(text: &str, now: SystemTime) -> Option<Duration> {
    match text.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => httpdate::parse_http_date(text).ok()?.duration_since(now).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = httpdate::parse_http_date("Mon, 01 Jan 2024 10:00:00 GMT").unwrap();
        let seconds = |text| parse_retry_after(text, now).map(|pause| pause.as_secs());
        assert_eq!(seconds("7"), Some(7));
        assert_eq!(seconds("Mon, 01 Jan 2024 10:00:30 GMT"), Some(30));
        assert_eq!(seconds("Mon, 01 Jan 2024 09:00:00 GMT"), None);
        assert_eq!(seconds("soon"), None);
    }
}
