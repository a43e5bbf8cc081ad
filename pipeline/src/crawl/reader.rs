//! Reads an answer as a page or a sitemap. A few threads do that, while the crawl goes on.

use std::collections::HashSet;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::{io, mem};

use scrapec_runtime::{Context, FetchError, Fetcher, Input, Response};
use url::Url;

use super::entry::{Entry, Role};
use super::event::{Event, Finished};
use super::patterns::Patterns;
use super::pending::Answer;
use super::warc_writer::WarcWriter;
use crate::extract::{PageInfo, Provenance, Shape, Worker};
use crate::fetch::RequestError;
use crate::fetch::urls::{parse_http, remove_userinfo, without_userinfo};
use crate::links::{BaseTag, Links};
use crate::rows::Value;
use crate::url_list;

/// Servers refuse longer ones, and pages that make their links ever longer end here.
const MAX_LINK_BYTES: usize = 8192;

/// Ten times what the protocol allows.
const MAX_SITEMAP_ENTRIES: usize = 500_000;

/// What the reading threads share.
pub(super) struct ReaderSetup<'a> {
    pub(super) patterns: Patterns<'a>,
    /// One for each pattern.
    pub(super) shapes: Vec<Shape>,
    pub(super) context: Context,
    pub(super) warc_writer: Option<WarcWriter>,
}

pub(super) struct AnswerReader<'a> {
    setup: &'a ReaderSetup<'a>,
    workers: Vec<Worker<'a>>,
    follower: Arc<Follower>,
}

impl<'a> AnswerReader<'a> {
    pub(super) fn new(setup: &'a ReaderSetup<'a>, events: Sender<Event>) -> Self {
        let follower =
            Arc::new(Follower { events, warc_writer: setup.warc_writer.clone(), records: Mutex::default() });
        let context = setup.context.clone().fetcher(follower.clone());
        let patterns = setup.patterns.extractors.iter().zip(&setup.shapes);
        let workers =
            patterns.map(|(&extractor, shape)| Worker::new(extractor, shape, context.clone())).collect();
        AnswerReader { setup, workers, follower }
    }

    pub(super) fn read(&mut self, mut finished: Finished, answer: Answer) -> Finished {
        let (role, status) = (finished.visit.entry.role, answer.reply.status);
        if !matches!(status, 200..300) {
            let reason = format!("the server answered {status}");
            finished.report.fail(&finished.visit.entry.source, format!("HTTP {status}"), reason);
        } else if role == Role::Page {
            self.read_page(&answer, &mut finished);
        } else if role == Role::Sitemap {
            Self::read_sitemap(&answer, &mut finished);
        }
        if let Some(warc_writer) = self.setup.warc_writer.as_ref().filter(|_| role == Role::Page) {
            finished.visit.records.extend(self.follower.take_records());
            warc_writer.page(&answer, &mut finished.visit.records);
        }
        finished
    }

    fn read_page(&mut self, Answer { url, reply, date }: &Answer, finished: &mut Finished) {
        let Entry { source, parent, pattern, .. } = &finished.visit.entry;
        let content_type = reply.content_type.as_deref();
        let input = Input::Bytes { bytes: &reply.body, content_type };
        let (parent, date, status) = (parent.as_deref(), Some(date.as_str()), Some(reply.status));
        let from = Provenance { source, parent, date, status, ..Provenance::default() };
        let (ReaderSetup { patterns, context, .. }, pattern) = (self.setup, *pattern as usize);
        let (mut links, mut keys, follows) = (None, HashSet::new(), &patterns.follows[pattern]);
        let read_links =
            || Links::of(input, url.as_str(), patterns.extractors[pattern].charset(), BaseTag::All, context);
        let find_links = &mut |result: Value<'_>| {
            for (path, reader) in follows {
                result.visit(path, &mut |value| {
                    let Some(text) = value.as_str().filter(|text| !text.trim().is_empty()) else { return };
                    let urls = links.get_or_insert_with(read_links).resolve(text).filter_map(to_follow);
                    let entries = urls.map(|url| Entry::link(url, *reader));
                    finished.found.extend(entries.filter(|link| keys.insert(link.key)));
                });
            }
        };
        let inspect = (!follows.is_empty()).then_some(find_links as _);
        let page = PageInfo { url: Some(url.as_str()), from: &from, inspect };
        self.workers[pattern].extract_body(&reply.body, content_type, page, &mut finished.report);
    }

    fn read_sitemap(
        Answer { url, reply, .. }: &Answer,
        Finished { visit, report, found, .. }: &mut Finished,
    ) {
        let (mut first_problem, mut count) = (None, 0);
        let outcome = url_list::read(&reply.body[..], url.path(), Some(url), &mut |item| {
            count += 1;
            if count > MAX_SITEMAP_ENTRIES {
                return Err(io::Error::other(format!("it has over {MAX_SITEMAP_ENTRIES} entries")));
            }
            match item {
                // A server's list cannot make the crawl post anything.
                Ok(listed) if listed.form.is_some() => {
                    _ = first_problem.get_or_insert("it has a POST".to_owned())
                }
                Ok(listed) => found.push(Entry::listed(&listed, false)),
                Err(problem) => _ = first_problem.get_or_insert(problem.to_string()),
            }
            Ok(())
        });
        // The entries that could be read are crawled all the same.
        if let Some(problem) = outcome.err().map(|error| error.to_string()).or(first_problem) {
            report.fail(
                &visit.entry.source,
                "bad sitemap",
                format!("cannot read all of the sitemap: {problem}"),
            );
        }
    }
}

fn to_follow(mut url: Url) -> Option<Url> {
    remove_userinfo(&mut url);
    (url.as_str().len() <= MAX_LINK_BYTES).then_some(url)
}

/// Gets the pages that a pattern follows, by waiting for the crawl to give each its turn.
struct Follower {
    events: Sender<Event>,
    warc_writer: Option<WarcWriter>,
    records: Mutex<Vec<u8>>,
}

impl Follower {
    fn take_records(&self) -> Vec<u8> {
        mem::take(&mut self.records.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Fetcher for Follower {
    fn fetch(&self, link: &str) -> Result<Response, FetchError> {
        let failed = |reason| FetchError::new(without_userinfo(link), reason);
        let (sender, receiver) = mpsc::channel();
        // If the crawl has stopped, this drops the sender.
        _ = self
            .events
            .send(Event::Link(parse_http(link).map_err(|error| failed(error.to_string()))?, sender));
        let answer = receiver
            .recv()
            .unwrap_or_else(|_| Err(RequestError::conclusive("stopped", "the run has stopped")));
        let answer = answer.map_err(|failure| failed(failure.reason))?;
        if let Some(warc_writer) = &self.warc_writer {
            let mut records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
            warc_writer.followed(&without_userinfo(link), &answer, &mut records);
        }
        Ok(answer.reply.into_response(answer.url))
    }

    fn is_well_formed(&self, url: &str) -> bool {
        parse_http(url).is_ok()
    }
}
