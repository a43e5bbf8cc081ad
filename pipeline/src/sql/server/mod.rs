//! Reaches MySQL, MariaDB and PostgreSQL servers.

pub(super) mod mysql;
pub(super) mod postgres;
mod tls;

use std::fmt;
use std::time::Duration;

use scrapec_runtime::job::database_url::{DatabaseUrl, Parameters};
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
    /// Reads what follows `scheme:`. A `user` or `password` that is not empty wins over the URL's.
    pub(super) fn parse(
        engine: Engine,
        scheme: &str,
        rest: &str,
        user: Option<&str>,
        password: Option<&str>,
    ) -> Result<Server, Error> {
        let url = DatabaseUrl::parse(scheme, rest).map_err(Error::new)?;
        let DatabaseUrl { hosts, database, parameters, .. } = url;
        let first_given = |setting: Option<&str>, in_url: String| {
            setting.map(str::to_owned).into_iter().chain([in_url]).find(|value| !value.is_empty())
        };
        let timeout_unit = Duration::from_millis(if engine == Engine::Postgres { 1000 } else { 1 });
        let timeout = parameters.get("connecttimeout").and_then(|count| count.parse::<u32>().ok());
        Ok(Server {
            engine,
            hosts,
            database,
            user: first_given(user, url.user),
            password: first_given(password, url.password),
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
