//! Reaches MySQL, MariaDB and PostgreSQL servers.

pub(super) mod mysql;
mod parameters;
pub(super) mod postgres;
mod tls;

use std::fmt;
use std::time::Duration;

use parameters::{Parameters, decode, holds_password};
use tls::Tls;

use super::connection::Link;
use super::{Engine, Error};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// What a server's URL says.
#[derive(Clone)]
pub(super) struct Server {
    pub(super) engine: Engine,
    /// They are tried in turn. An IPv6 address keeps its brackets.
    hosts: Vec<(String, u16)>,
    database: String,
    user: Option<String>,
    password: Option<String>,
    tls: Tls,
    timeout: Duration,
    parameters: Parameters,
}

impl Server {
    /// Reads what follows `scheme:`. No error repeats any of it, since a mistyped password may be anywhere.
    pub(super) fn parse(
        engine: Engine,
        scheme: &str,
        rest: &str,
        user: Option<&str>,
        password: Option<&str>,
    ) -> Result<Server, Error> {
        let (login, hosts, database, parameters) = split(rest);
        let parameters = Parameters::parse(parameters);
        // Messages, ours and the server's, repeat the other parts.
        if [database].into_iter().chain(parameters.values_except("password")).any(holds_password) {
            return Err(Error::new(format!("in the {scheme} URL, `password=` must follow `?` or `&`")));
        }
        let (url_user, url_password) = login.split_once(':').unwrap_or((login, ""));
        let first_given = |setting: Option<&str>, name, in_url| {
            let candidates = [setting, parameters.get(name)].into_iter().flatten().map(str::to_owned);
            candidates.chain([decode(in_url)]).find(|value| !value.is_empty())
        };
        let (port, timeout_unit) = match engine {
            Engine::Postgres => (5432, Duration::from_secs(1)),
            _ => (3306, Duration::from_millis(1)),
        };
        let port = parameters.get("port").and_then(|port| port.parse().ok()).unwrap_or(port);
        let hosts = if hosts.is_empty() { parameters.get("host").unwrap_or_default() } else { hosts };
        let timeout = parameters.get("connecttimeout").and_then(|count| count.parse::<u32>().ok());
        Ok(Server {
            engine,
            hosts: hosts.split(',').map(|host| host_and_port(host, port)).collect::<Option<_>>().ok_or_else(
                || {
                    Error::new(format!(
                        "the {scheme} URL has a malformed host or port; write {scheme}://HOST:PORT/DATABASE, \
                     with an IPv6 address in brackets and a password percent-encoded"
                    ))
                },
            )?,
            database: parameters.get("dbname").map_or_else(|| decode(database), str::to_owned),
            user: first_given(user, "user", url_user),
            password: first_given(password, "password", url_password),
            tls: Tls::of(scheme, &parameters)?,
            timeout: timeout.filter(|&count| count > 0).map_or(CONNECT_TIMEOUT, |count| timeout_unit * count),
            parameters,
        })
    }

    pub(super) async fn connect(&self) -> Result<Link, Error> {
        let mut failures = Vec::new();
        for (host, port) in &self.hosts {
            let attempt = async {
                match self.engine {
                    Engine::Postgres => postgres::connect(self, host, *port).await.map(Link::Postgres),
                    _ => mysql::connect(self, host, *port).await.map(Link::MySql),
                }
            };
            match tokio::time::timeout(self.timeout, attempt).await {
                Ok(Ok(link)) => return Ok(link),
                Ok(Err(error)) => failures.push(super::driver_error(error).to_string()),
                Err(_) => failures.push(format!("no answer in {:?}", self.timeout)),
            }
        }
        Err(Error::new(failures.join("; ")))
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.engine == Engine::Postgres { "postgresql" } else { "mysql" };
        let hosts = Vec::from_iter(self.hosts.iter().map(|(host, port)| format!("{host}:{port}")));
        write!(formatter, "{scheme}://{}/{}", hosts.join(","), self.database)
    }
}

/// The login, hosts, database and parameters of `[MODE:]//LOGIN@HOSTS/DATABASE?PARAMETERS` or `DATABASE?PARAMETERS`.
fn split(url: &str) -> (&str, &str, &str, &str) {
    let is_mode = |text: &str| text.chars().all(|c| c.is_ascii_alphabetic() || c == ':');
    let Some((_, rest)) = url.split_once("//").filter(|(mode, _)| is_mode(mode)) else {
        let (database, parameters) = split_parameters(url);
        // A login without the slashes must not pass for the name of a database.
        let hosts = if database.contains(['@', ':']) { "@" } else { "" };
        return ("", hosts, database.trim_start_matches('/'), parameters);
    };
    // Any `@` but one in a parameter's value ends the login, so a password need not be encoded.
    let at = rest.match_indices('@').map(|(at, _)| at).rfind(|&at| !ends_in_parameter(&rest[..at]));
    let (login, rest) = at.map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
    let (place, parameters) = split_parameters(rest);
    let (hosts, database) = place.split_once('/').unwrap_or((place, ""));
    (login, hosts, database.trim_end_matches('/'), parameters)
}

/// Whether the start of a URL has got past its hosts, and into `NAME=VALUE`.
fn ends_in_parameter(start: &str) -> bool {
    start.match_indices(['?', ';', '&']).any(|(end, _)| {
        let place = start[..end].rsplit('@').next().unwrap_or_default();
        let hosts = place.split('/').next().unwrap_or_default();
        start[end..].contains('=') && hosts.split(',').all(|host| host_and_port(host, 0).is_some())
    })
}

fn split_parameters(text: &str) -> (&str, &str) {
    text.split_at(text.find(['?', ';', '&']).unwrap_or(text.len()))
}

fn host_and_port(text: &str, default_port: u16) -> Option<(String, u16)> {
    let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
        Some((host, "")) => (host, default_port),
        Some((host, port)) => (host, port.parse().ok()?),
        None => (text, default_port),
    };
    let host = if host.is_empty() { "localhost".to_owned() } else { decode(host) };
    let is_name = host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c));
    let is_socket_folder = host.starts_with('/');
    let is_ipv6 = host.starts_with('[') && url::Host::parse(&host).is_ok();
    (is_name || is_socket_folder || is_ipv6).then_some((host, port))
}
