//! When a request is tried again, and after how long.

use std::thread;
use std::time::{Duration, SystemTime};

use backon::{BackoffBuilder, ExponentialBuilder};
use reqwest::header::RETRY_AFTER;

use super::transport::{Failure, Reply, Stage};

/// A server that asks for more is not tried again: coming back early would be rude.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(super) struct RetryPolicy {
    pub(super) retries: usize,
    pub(super) first_pause: Duration,
}

impl RetryPolicy {
    /// Gives the last attempt's outcome. Only a `repeatable` request may reach the server twice.
    pub(super) fn run(
        self,
        repeatable: bool,
        attempt: impl Fn() -> Result<Reply, Failure>,
    ) -> Result<Reply, Failure> {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(self.first_pause.min(LONGEST_PAUSE))
            .with_max_delay(LONGEST_PAUSE)
            .with_max_times(self.retries)
            .with_jitter();
        for pause in backoff.build() {
            let outcome = attempt();
            let least_pause = match &outcome {
                Ok(reply) if repeatable && matches!(reply.status, 408 | 429 | 500..600) => reply
                    .header(RETRY_AFTER)
                    .and_then(|text| parse_retry_after(&text, SystemTime::now()))
                    .unwrap_or_default(),
                Err(Failure { stage: Stage::Connecting, .. }) => Duration::ZERO,
                Err(Failure { stage: Stage::Exchanging, .. }) if repeatable => Duration::ZERO,
                _ => return outcome,
            };
            if least_pause > LONGEST_PAUSE {
                return outcome;
            }
            thread::sleep(pause.clamp(least_pause, LONGEST_PAUSE));
        }
        attempt()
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
