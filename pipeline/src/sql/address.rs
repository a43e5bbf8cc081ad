//! Where a database is.

use std::fmt;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;

#[cfg(feature = "sql")]
use super::server::Server;
use super::{Engine, Error};

/// A database and the means to log in. `Display` and `Debug` show only where it is.
#[derive(Clone)]
pub struct Address(pub(super) Place);

#[derive(Clone)]
pub(super) enum Place {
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
        let (scheme, rest) = split_scheme(url).ok_or_else(|| unsupported("the URL names no database"))?;
        match engine_named(&scheme).ok_or_else(|| unsupported(&format!("`{scheme}` is not supported")))? {
            Engine::Sqlite => Ok(Address(Place::File { path: sqlite_path(rest), may_create: false })),
            #[cfg(feature = "sql")]
            engine => {
                let server = Server::parse(engine, &scheme, rest, user, password)?;
                Ok(Address(Place::Server(Box::new(server))))
            }
            #[cfg(not(feature = "sql"))]
            Engine::MySql | Engine::Postgres => {
                let _ = (user, password);
                Err(Error::new(format!(
                    "this program has no driver for {scheme}: build it with `scrapec build --with sql`, \
                     or with scrapec's feature `sql`"
                )))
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

    #[cfg(feature = "program")]
    pub(crate) fn engine(&self) -> Engine {
        match &self.0 {
            Place::File { .. } => Engine::Sqlite,
            #[cfg(feature = "sql")]
            Place::Server(server) => server.engine,
        }
    }

    /// A SQLite file that is made if it is missing.
    pub fn of_file(path: impl Into<PathBuf>) -> Address {
        Address(Place::File { path: path.into(), may_create: true })
    }

    /// The database's file, if it is SQLite.
    pub fn path(&self) -> Option<&std::path::Path> {
        match &self.0 {
            Place::File { path, .. } => Some(path),
            #[cfg(feature = "sql")]
            Place::Server(_) => None,
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::File { path, .. } => path.display().fmt(formatter),
            #[cfg(feature = "sql")]
            Place::Server(server) => server.fmt(formatter),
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

fn unsupported(problem: &str) -> Error {
    Error::new(format!(
        "{problem}; a database's URL starts with jdbc:sqlite:, jdbc:mysql:, jdbc:mariadb: or jdbc:postgresql:"
    ))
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
