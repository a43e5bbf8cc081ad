//! The crawl's session, and what the user's options add to an entry's request.

use std::time::{Duration, Instant};

use url::form_urlencoded::Serializer;
use url::{Origin, Url};

use super::entry::{Entry, Role};
use super::frontier::Frontier;
use super::open_files::Connections;
use super::seeds;
use crate::error::RunError;
use crate::fetch::urls::parse_http;
use crate::fetch::{Hop, RequestError, Session};
use crate::options::CommonOptions;
use crate::state::Error;

pub(super) struct Requests {
    pub(super) session: Session,
    pub(super) query: Vec<(String, String)>,
    /// How many may be under way at once.
    pub(super) most_at_once: usize,
    /// `--form`, encoded, and the origin that it is for.
    form: Option<(String, Origin)>,
    next_save: Instant,
}

impl Requests {
    pub(super) fn new(
        options: &CommonOptions,
        origins: &[Origin],
        frontier: &Frontier,
        connections: Connections,
        is_resumable: bool,
    ) -> Result<Requests, RunError> {
        let request_settings = options.fetch.request_settings(origins)?;
        let builder = request_settings.builder.kept_origins(connections.kept_origins);
        let mut session = builder.build().map_err(RunError::Session)?;
        if is_resumable {
            frontier.state.keep_cookies(&mut session)?;
        }
        seeds::trust(frontier, &session)?;
        let form = (!request_settings.form.is_empty())
            .then(|| Serializer::new(String::new()).extend_pairs(&request_settings.form).finish());
        let (query, form) = (request_settings.query, form.zip(request_settings.origin));
        Ok(Requests { session, query, most_at_once: connections.active, form, next_save: Instant::now() })
    }

    pub(super) fn first_hop(
        &self,
        entry: &Entry,
        frontier: &Frontier,
    ) -> Result<Result<Hop, RequestError>, Error> {
        let secret =
            if entry.has_secret { frontier.secret(entry.key)? } else { Some((entry.source.clone(), None)) };
        let gone = || RequestError::conclusive("bad URL", "its form or password is no longer in the list");
        let request = secret.ok_or_else(gone).and_then(|(url, form)| Ok((parse_http(&url)?, form)));
        Ok(request.map(|(url, form)| self.amend(entry, url, form)))
    }

    fn amend(&self, entry: &Entry, mut url: Url, mut form: Option<String>) -> Hop {
        if entry.is_given && !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&self.query);
        }
        if let Some((fields, origin)) = &self.form
            && entry.is_given
            && entry.role != Role::Sitemap
            && url.origin() == *origin
        {
            let own = form.filter(|own| !own.is_empty());
            form = Some(own.map_or_else(|| fields.clone(), |own| format!("{own}&{fields}")));
        }
        self.session.first_hop(url, form)
    }

    /// Says whether all are saved, as a commit must wait for that. A jar that is slow to write is saved less often.
    pub(super) fn save_cookies_if_due(&mut self) -> Result<bool, RunError> {
        let start = Instant::now();
        if self.session.has_unsaved_cookies() {
            if start < self.next_save {
                return Ok(false);
            }
            self.save_cookies()?;
            self.next_save = start + (start.elapsed() * 10).min(Duration::from_secs(10));
        }
        Ok(true)
    }

    pub(super) fn save_cookies(&self) -> Result<(), RunError> {
        self.session.save_cookies().map_err(RunError::Cookies)
    }
}
