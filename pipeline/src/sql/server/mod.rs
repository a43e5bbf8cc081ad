//! Reaches MySQL, MariaDB and PostgreSQL servers.

mod connection;
mod mysql;
mod postgres;
mod settings;
mod tls;

pub(super) use connection::ServerConnection;
pub(super) use settings::Server;
