//! Where a database is.

use std::fmt;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;

use super::connection::{Connection, Engine};
use super::error::{Cause, Error};
#[cfg(feature = "sql")]
use super::server::{Server, ServerConnection};
use super::sqlite::Sqlite;

/// A database and the means to log in. `Display` and `Debug` show only where it is.
#[derive(Clone)]
pub struct Address(Location);

#[derive(Clone)]
enum Location {
    File {
        path: PathBuf,
        may_create: bool,
    },
    #[cfg(feature = "sql")]
    Server(Box<Server>),
}

impl Address {
    /// Reads a JDBC URL, whose `jdbc:` may be left out. A `user` or `password` that is not empty wins over the URL's.
    pub fn from_jdbc(url: &str, user: Option<&str>, password: Option<&str>) -> Result<Address, Error> {
        let (scheme, rest) = split_scheme(url).ok_or(Cause::NoScheme)?;
        match engine_named(&scheme).ok_or_else(|| Cause::UnknownScheme(scheme.clone()))? {
            Engine::Sqlite => Ok(Address(Location::File { path: sqlite_path(rest), may_create: false })),
            #[cfg(feature = "sql")]
            engine => {
                let server = Server::parse(engine, &scheme, rest, user, password)?;
                Ok(Address(Location::Server(Box::new(server))))
            }
            #[cfg(not(feature = "sql"))]
            Engine::MySql | Engine::Postgres => {
                let _ = (user, password);
                Err(Cause::NoDriver(scheme).into())
            }
        }
    }

    /// Whether a name is meant as a database's URL, be it a supported one or not.
    pub fn is_url(name: &str) -> bool {
        without_jdbc(name).is_some()
            || split_scheme(name).is_some_and(|(scheme, rest)| {
                engine_named(&scheme).is_some() || (scheme.len() > 1 && rest.starts_with("//"))
            })
    }

    pub(crate) fn engine(&self) -> Engine {
        match &self.0 {
            Location::File { .. } => Engine::Sqlite,
            #[cfg(feature = "sql")]
            Location::Server(server) => server.engine,
        }
    }

    pub(super) fn connect(&self) -> Result<Box<dyn Connection>, Error> {
        let connection = match &self.0 {
            Location::File { path, may_create } => {
                Sqlite::open(path, *may_create).map(|file| Box::new(file) as _)
            }
            #[cfg(feature = "sql")]
            Location::Server(server) => ServerConnection::open(server).map(|server| Box::new(server) as _),
        };
        connection.map_err(|error| error.during(format!("cannot open {self}")))
    }

    /// A SQLite file that is made if it is missing.
    pub fn of_file(path: impl Into<PathBuf>) -> Address {
        Address(Location::File { path: path.into(), may_create: true })
    }

    /// The database's file, if it is SQLite.
    pub fn path(&self) -> Option<&std::path::Path> {
        match &self.0 {
            Location::File { path, .. } => Some(path),
            #[cfg(feature = "sql")]
            Location::Server(_) => None,
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Location::File { path, .. } => path.display().fmt(formatter),
            #[cfg(feature = "sql")]
            Location::Server(server) => server.fmt(formatter),
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Address({self})")
    }
}

fn without_jdbc(url: &str) -> Option<&str> {
    url.split_once(':').filter(|(first, _)| first.eq_ignore_ascii_case("jdbc")).map(|(_, rest)| rest)
}

/// Only a word counts as a scheme, so that a message can repeat it without giving a password away.
fn split_scheme(url: &str) -> Option<(String, &str)> {
    let (scheme, rest) = without_jdbc(url).unwrap_or(url).split_once(':')?;
    scheme
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '+'))
        .then(|| (scheme.to_ascii_lowercase(), rest))
}

fn engine_named(scheme: &str) -> Option<Engine> {
    match scheme {
        "sqlite" => Some(Engine::Sqlite),
        "mysql" | "mariadb" => Some(Engine::MySql),
        "postgresql" | "postgres" => Some(Engine::Postgres),
        _ => None,
    }
}

/// Parameters are dropped, since `mode=rwc` would make a file.
fn sqlite_path(rest: &str) -> PathBuf {
    let name = rest.split_once('?').map_or(rest, |(name, _)| name);
    let name = match name.strip_prefix("file:") {
        Some(uri) => percent_decode_str(uri).decode_utf8_lossy(),
        None => name.into(),
    };
    name.strip_prefix("//").unwrap_or(&name).into()
}
