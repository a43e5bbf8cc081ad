//! One request and its reply, with no redirects or retries. Nothing starts before the first request.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, RANGE};
use reqwest::{Client, RequestBuilder};
use tokio::runtime::Runtime;
use url::{Origin, Url};

use super::clients::Clients;
use super::cookies::CookieJar;
use super::reply::{ReadOptions, Reply, RequestResult, Wanted};
use super::request_error::{Phase, RequestError};
use super::urls::BasicAuth;

/// One request of a chain of redirects.
pub(crate) struct Hop {
    /// Without userinfo.
    pub(crate) url: Url,
    pub(crate) form: Option<String>,
    pub(super) login: Option<BasicAuth>,
    /// How many came before it.
    pub(crate) redirects: usize,
}

impl Hop {
    /// Says where the failure was, unless that is the URL that was asked for.
    pub(crate) fn locate(&self, mut failure: RequestError) -> RequestError {
        if self.redirects > 0 {
            let origin = self.url.origin().ascii_serialization();
            failure.reason = format!("redirected to {origin}: {}", failure.reason);
        }
        failure
    }
}

pub(crate) struct Transport {
    pub(super) clients: Clients,
    pub(super) proxies: Matcher,
    /// The user's headers. Each goes to one origin only.
    pub(super) headers: HashMap<Origin, HeaderMap>,
    pub(super) cookies: Arc<CookieJar>,
    pub(super) timeout: Duration,
    pub(super) max_body: usize,
    pub(super) runtime: OnceLock<std::io::Result<Runtime>>,
}

impl Transport {
    /// Waits on a channel, as `block_on` would panic if the caller is itself inside a runtime.
    pub(super) fn exchange(&self, hop: &Hop, wanted: Wanted) -> RequestResult {
        let (sender, receiver) = mpsc::channel();
        self.start(hop, wanted, move |outcome| drop(sender.send(outcome)))?;
        receiver.recv().unwrap_or_else(|_| Err(RequestError::client_stopped()))
    }

    /// Makes one attempt, and returns at once. Unless it fails, `done` is called later on an I/O thread.
    pub(crate) fn start(
        &self,
        hop: &Hop,
        wanted: Wanted,
        done: impl FnOnce(RequestResult) + Send + 'static,
    ) -> Result<(), RequestError> {
        let url = hop.url.clone();
        let uri = url.as_str().parse();
        let uri = uri.map_err(|error| RequestError::conclusive("bad URL", format!("bad URL: {error}")))?;
        let proxy = self.proxies.intercept(&uri);
        let mut headers = self.headers.get(&url.origin()).cloned().unwrap_or_default();
        self.cookies.attach(&url, &mut headers);
        let has_range = headers.contains_key(RANGE);
        let request = prepare(self.clients.get(&url, proxy.as_ref())?, hop).headers(headers);

        let (rule, cookies) = (self.clients.rule.clone(), self.cookies.clone());
        let Transport { timeout, max_body, .. } = *self;
        let exchange = async move {
            rule.check_before_sending(&url, proxy.is_some()).await.map_err(|error| {
                RequestError::caused_by(&*error, Phase::Connecting, "cannot check the host")
            })?;
            let response = request.send().await?;
            cookies.receive(&url, response.headers());
            Reply::receive(response, ReadOptions { url, wanted, has_range, max_body, timeout }).await
        };
        let runtime = self.runtime()?;
        let mut done = Callback(Some(done));
        runtime.spawn(async move {
            let outcome = tokio::time::timeout(timeout, exchange).await;
            done.call(outcome.unwrap_or_else(|_| Err(RequestError::timed_out(timeout))));
        });
        Ok(())
    }

    fn runtime(&self) -> Result<&Runtime, RequestError> {
        let start = || tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        let runtime = self.runtime.get_or_init(start).as_ref();
        runtime.map_err(|error| RequestError::conclusive("connection", format!("cannot start I/O: {error}")))
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        // A plain drop blocks, which panics inside another runtime.
        if let Some(Ok(runtime)) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// Calls its function even if the task that holds it panics, so that nobody waits for ever.
struct Callback<F: FnOnce(RequestResult)>(Option<F>);

impl<F: FnOnce(RequestResult)> Callback<F> {
    fn call(&mut self, outcome: RequestResult) {
        if let Some(done) = self.0.take() {
            done(outcome);
        }
    }
}

impl<F: FnOnce(RequestResult)> Drop for Callback<F> {
    fn drop(&mut self) {
        self.call(Err(RequestError::client_stopped()));
    }
}

fn prepare(client: &Client, hop: &Hop) -> RequestBuilder {
    let request = match &hop.form {
        None => client.get(hop.url.clone()),
        Some(form) => client
            .post(hop.url.clone())
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header(CONTENT_LENGTH, form.len())
            .body(form.clone()),
    };
    match &hop.login {
        Some(login) => request.basic_auth(&login.user, Some(&login.password)),
        None => request,
    }
}
