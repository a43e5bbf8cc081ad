//! The URL of a database server. The compiler and the drivers share this one reading, so that no password which
//! would work can get into generated code.

mod parameters;

use std::fmt;
use std::net::Ipv6Addr;

pub use parameters::{Parameters, plain};
use parameters::{decode, holds_password};

/// The parts of a URL, decoded. What is not given is empty.
pub struct DatabaseUrl {
    /// With their ports. An IPv6 address keeps its brackets.
    pub hosts: Vec<(String, u16)>,
    /// The database's name.
    pub database: String,
    /// Who logs in.
    pub user: String,
    /// The user's password.
    pub password: String,
    /// All of them, including those above.
    pub parameters: Parameters,
}

/// Why a URL cannot be read. It repeats only the scheme, since a mistyped password may be anywhere else.
#[derive(Debug)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum UrlError {
    MisplacedPassword { scheme: String },
    MalformedHost { scheme: String },
}

impl fmt::Display for UrlError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            UrlError::MisplacedPassword { scheme } => {
                write!(f, "in the {scheme} URL, `password=` must follow `?` or `&`")
            }
            UrlError::MalformedHost { scheme } => write!(
                f,
                "the {scheme} URL has a malformed host or port; write {scheme}://HOST:PORT/DATABASE, \
                 with an IPv6 address in brackets and a password percent-encoded"
            ),
        }
    }
}

impl std::error::Error for UrlError {}

impl DatabaseUrl {
    /// Reads what follows `scheme:`.
    pub fn parse(scheme: &str, rest: &str) -> Result<DatabaseUrl, UrlError> {
        let (login, hosts, database, parameters) = split(rest);
        let parameters = Parameters::parse(parameters);
        // Messages, ours and the server's, repeat the other parts.
        if [database].into_iter().chain(parameters.values_except("password")).any(holds_password) {
            return Err(UrlError::MisplacedPassword { scheme: scheme.to_owned() });
        }
        let port = parameters.get("port").and_then(|port| port.parse().ok());
        let port = port.unwrap_or(if scheme.starts_with("postgres") { 5432 } else { 3306 });
        let hosts = if hosts.is_empty() { parameters.get("host").unwrap_or_default() } else { hosts };
        let Some(hosts) = hosts.split(',').map(|host| host_and_port(host, port)).collect() else {
            return Err(UrlError::MalformedHost { scheme: scheme.to_owned() });
        };
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let given = |name, otherwise| {
            parameters
                .get(name)
                .filter(|value| !value.is_empty())
                .map_or_else(|| decode(otherwise), str::to_owned)
        };
        let (database, user, password) =
            (given("dbname", database), given("user", user), given("password", password));
        Ok(DatabaseUrl { hosts, database, user, password, parameters })
    }

    /// Whether it has a password for its user, or for a key store or the like.
    pub fn has_password(&self) -> bool {
        !self.password.is_empty() || self.parameters.has_password()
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
    let is_ipv6 = host
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .is_some_and(|inner| inner.parse::<Ipv6Addr>().is_ok());
    (is_name || is_socket_folder || is_ipv6).then_some((host, port))
}
