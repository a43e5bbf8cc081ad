//! One request and its reply, with no redirects or retries. Nothing starts before the first request.

use std::error::Error;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Client, Proxy, RequestBuilder};
use tokio::runtime::Runtime;
use url::Url;

use super::cookies::CookieJar;
use super::credentials::Login;
use super::host_rule::{CheckedResolver, HostRule, Refusal};

/// One request of a chain of redirects.
pub(super) struct Hop {
    /// Without userinfo.
    pub(super) url: Url,
    pub(super) form: Option<String>,
    pub(super) login: Option<Login>,
}

pub(super) struct Reply {
    pub(super) status: u16,
    headers: HeaderMap,
    pub(super) body: Vec<u8>,
}

impl Reply {
    pub(super) fn header(&self, name: HeaderName) -> Option<String> {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    }

    pub(super) fn redirect_target(&self) -> Option<String> {
        self.header(LOCATION).filter(|_| matches!(self.status, 301 | 302 | 303 | 307 | 308))
    }
}

pub(super) struct Failure {
    pub(super) stage: Stage,
    pub(super) reason: String,
}

/// How far a failed request got, which decides whether it is tried again.
pub(super) enum Stage {
    /// The server has seen nothing.
    Connecting,
    /// The server may have acted on it.
    Exchanging,
    /// Another attempt would end the same way.
    Final,
}

impl Failure {
    fn conclusive(reason: impl Into<String>) -> Self {
        Failure { stage: Stage::Final, reason: reason.into() }
    }

    /// Reports the innermost cause: the outer ones say little, and repeat the URL with its query.
    fn caused_by(error: &(dyn Error + 'static), stage: Stage, context: &str) -> Self {
        let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        if cause.is::<Refusal>() {
            return Failure::conclusive(cause.to_string());
        }
        Failure { stage, reason: format!("{context}: {cause}") }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let (stage, context) = if error.is_builder() {
            (Stage::Final, "cannot make the request")
        } else if error.proxy_url().is_some() {
            (Stage::Connecting, "cannot connect through the proxy")
        } else if error.is_connect() {
            (Stage::Connecting, "cannot connect")
        } else {
            (Stage::Exchanging, "cannot read the response")
        };
        Failure::caused_by(&error.without_url(), stage, context)
    }
}

pub(super) struct Settings {
    pub(super) user_agent: HeaderValue,
    pub(super) proxies: Matcher,
    pub(super) timeout: Duration,
    pub(super) max_body: usize,
}

pub(super) struct Transport {
    settings: Settings,
    pub(super) rule: Arc<HostRule>,
    pub(super) cookies: Arc<CookieJar>,
    runtime: OnceLock<std::io::Result<Runtime>>,
    /// Indexed by whether the URL is https, and by whether it goes to that scheme's proxy.
    clients: [[OnceLock<Client>; 2]; 2],
}

impl Transport {
    pub(super) fn new(settings: Settings, rule: HostRule, cookies: CookieJar) -> Self {
        let (rule, cookies) = (Arc::new(rule), Arc::new(cookies));
        Transport { settings, rule, cookies, runtime: OnceLock::new(), clients: Default::default() }
    }

    pub(super) fn exchange(&self, hop: &Hop, mut headers: HeaderMap) -> Result<Reply, Failure> {
        let url = hop.url.clone();
        let uri = url.as_str().parse().map_err(|error| Failure::conclusive(format!("bad URL: {error}")))?;
        let proxy = self.settings.proxies.intercept(&uri);
        self.cookies.attach(&url, &mut headers);
        let request = prepare(self.client(url.scheme() == "https", proxy.as_ref())?, hop).headers(headers);

        let (rule, cookies, max_body) = (self.rule.clone(), self.cookies.clone(), self.settings.max_body);
        self.wait_for(async move {
            rule.check_before_sending(&url, proxy.is_some())
                .await
                .map_err(|error| Failure::caused_by(&*error, Stage::Connecting, "cannot check the host"))?;
            let mut response = request.send().await?;
            cookies.receive(&url, response.headers());
            let headers = std::mem::take(response.headers_mut());
            let mut reply = Reply { status: response.status().as_u16(), headers, body: Vec::new() };
            if reply.redirect_target().is_none() {
                reply.body = match read_body(response, max_body).await {
                    // The status says that the page is gone, whatever is wrong with the explanation.
                    Err(_) if matches!(reply.status, 404 | 410) => Vec::new(),
                    body => body?,
                };
            }
            Ok(reply)
        })
    }

    /// Waits on a channel, as `block_on` would panic if the caller is itself inside a runtime.
    fn wait_for(
        &self,
        exchange: impl Future<Output = Result<Reply, Failure>> + Send + 'static,
    ) -> Result<Reply, Failure> {
        let start = || tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        let runtime = self.runtime.get_or_init(start).as_ref();
        let runtime = runtime.map_err(|error| Failure::conclusive(format!("cannot start I/O: {error}")))?;
        let timeout = self.settings.timeout;
        let (sender, receiver) = mpsc::channel();
        runtime.spawn(async move { sender.send(tokio::time::timeout(timeout, exchange).await).is_ok() });
        match receiver.recv() {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) => {
                Err(Failure { stage: Stage::Exchanging, reason: format!("timed out after {timeout:?}") })
            }
            Err(_) => Err(Failure::conclusive("the HTTP client stopped unexpectedly")),
        }
    }

    fn client(&self, https: bool, proxy: Option<&Intercept>) -> Result<&Client, Failure> {
        let slot = &self.clients[usize::from(https)][usize::from(proxy.is_some())];
        if let Some(client) = slot.get() {
            return Ok(client);
        }
        let proxy_host = proxy.and_then(|proxy| proxy.uri().host()).map(str::to_owned);
        let mut builder = Client::builder()
            .user_agent(self.settings.user_agent.clone())
            .redirect(reqwest::redirect::Policy::none())
            .dns_resolver(CheckedResolver { rule: self.rule.clone(), proxy_host })
            .no_proxy();
        if let Some(proxy) = proxy {
            builder = builder.proxy(to_reqwest_proxy(proxy)?);
        }
        if !https && proxy.is_none_or(|proxy| proxy.uri().scheme_str() != Some("https")) {
            // Loading the system's certificates is slow, and fails on a machine that has none.
            builder = builder.tls_certs_only([]);
        }
        let client = builder.build()?;
        Ok(slot.get_or_init(|| client))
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

fn to_reqwest_proxy(intercept: &Intercept) -> reqwest::Result<Proxy> {
    let proxy = Proxy::all(intercept.uri().to_string())?;
    Ok(match (intercept.basic_auth(), intercept.raw_auth()) {
        (Some(header), _) => proxy.custom_http_auth(header.clone()),
        (None, Some((user, password))) => proxy.basic_auth(user, password),
        (None, None) => proxy,
    })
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

async fn read_body(mut response: reqwest::Response, max_body: usize) -> Result<Vec<u8>, Failure> {
    let too_large = || Failure::conclusive(format!("the body is over the limit of {max_body} bytes"));
    if response.content_length().is_some_and(|length| length > max_body as u64) {
        return Err(too_large());
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if chunk.len() > max_body - body.len() {
            return Err(too_large());
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
