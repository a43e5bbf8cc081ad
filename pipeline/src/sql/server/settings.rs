//! What a server's URL says.

use std::fmt;
use std::time::Duration;

use scrapec_job::database_url::{DatabaseUrl, Parameters};

use super::tls::Tls;
use crate::sql::connection::Engine;
use crate::sql::error::Error;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A server, and the means to log in.
#[derive(Clone)]
pub(in crate::sql) struct Server {
    pub(in crate::sql) engine: Engine,
    /// They are tried in turn. An IPv6 address keeps its brackets.
    pub(super) hosts: Vec<(String, u16)>,
    pub(super) database: String,
    pub(super) user: Option<String>,
    pub(super) password: Option<String>,
    pub(super) tls: Tls,
    pub(super) timeout: Duration,
    pub(super) parameters: Parameters,
}

impl Server {
    /// Reads what follows `scheme:`. A `user` or `password` that is not empty wins over the URL's.
    pub(in crate::sql) fn parse(
        engine: Engine,
        scheme: &str,
        rest: &str,
        user: Option<&str>,
        password: Option<&str>,
    ) -> Result<Server, Error> {
        let url = DatabaseUrl::parse(scheme, rest).map_err(Error::other)?;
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
            tls: Tls::of(scheme, &parameters).map_err(Error::other)?,
            timeout: timeout.filter(|&count| count > 0).map_or(CONNECT_TIMEOUT, |count| timeout_unit * count),
            parameters,
        })
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.engine == Engine::Postgres { "postgresql" } else { "mysql" };
        let hosts = Vec::from_iter(self.hosts.iter().map(|(host, port)| format!("{host}:{port}")));
        write!(formatter, "{scheme}://{}/{}", hosts.join(","), self.database)
    }
}
