//! What is particular to MySQL and MariaDB.

use sqlx::ConnectOptions;
use sqlx::mysql::{MySqlConnectOptions as Options, MySqlConnection, MySqlSslMode};

use super::settings::Server;
use super::tls::Mode;
use crate::sql::connection::Connection;
use crate::sql::conversion::Conversion;
use crate::sql::error::Error;
use crate::sql::names;
use crate::sql::statement::{InsertTarget, Source, Statement};

/// Why a failed run could leave some of its rows in a table.
#[derive(Debug, thiserror::Error)]
enum NoRollback {
    #[error(
        "its engine, {engine}, cannot roll back, so a failure would leave it half filled; \
         run ALTER TABLE {table} ENGINE = InnoDB"
    )]
    Engine { engine: String, table: String },
    #[error("it is a view, which may be unable to roll back; name the table behind it")]
    View,
}

/// The driver sets the session to UTC and utf8mb4.
pub(super) async fn connect(server: &Server, host: &str, port: u16) -> Result<MySqlConnection, sqlx::Error> {
    let mode = match server.tls.mode {
        Some(Mode::Off) => MySqlSslMode::Disabled,
        Some(Mode::IfOffered) | None => MySqlSslMode::Preferred,
        Some(Mode::Required) => MySqlSslMode::Required,
        Some(Mode::VerifyIssuer) => MySqlSslMode::VerifyCa,
        Some(Mode::VerifyHost) => MySqlSslMode::VerifyIdentity,
    };
    let password = server.password.clone().or_else(|| std::env::var("MYSQL_PWD").ok());
    type Setter = fn(Options, &str) -> Options;
    let settings: [(Option<&str>, Setter); 7] = [
        (server.user.as_deref(), Options::username),
        (password.as_deref(), Options::password),
        (Some(server.database.as_str()).filter(|name| !name.is_empty()), Options::database),
        (server.tls.authority.as_deref(), |options, file| options.ssl_ca(file)),
        (server.tls.certificate.as_deref(), |options, file| options.ssl_client_cert(file)),
        (server.tls.key.as_deref(), |options, file| options.ssl_client_key(file)),
        (server.parameters.get("socket").or(server.parameters.get("localsocket")), |options, file| {
            options.socket(file)
        }),
    ];
    // `||` in a query keeps the meaning that the server gives it.
    let mut options = Options::new().host(host).port(port).ssl_mode(mode).pipes_as_concat(false);
    for (value, set) in settings {
        if let Some(value) = value {
            options = set(options, value);
        }
    }
    options.connect().await
}

pub(super) fn plan(connection: &mut dyn Connection, target: InsertTarget) -> Result<Statement, Error> {
    // Unlike a query of the table, this needs no right but to insert.
    let catalogue = connection.rows(&format!("SHOW COLUMNS FROM {}", target.table), &[])?;
    require_transactions(connection, &target.table)?;
    let types = names::declared_types(&target.fields, &catalogue);
    // Text would be stored in a BIT as its bytes.
    let placeholders = types.iter().map(|ty| if ty.starts_with("bit") { "CAST(? AS UNSIGNED)" } else { "?" });
    let source = Source::Values(Vec::from_iter(placeholders).join(","));
    let conversions = types.iter().map(|ty| conversion_for(ty)).collect();
    let statement = Statement { target, conversions, source };
    connection.describe(&statement.sql(1)).map(|_| statement)
}

fn require_transactions(connection: &mut dyn Connection, table: &str) -> Result<(), Error> {
    const ENGINE: &str = "SELECT t.engine, e.transactions FROM information_schema.tables t \
        JOIN information_schema.engines e ON e.engine = t.engine \
        WHERE t.table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND t.table_name = ?";
    let (schema, name) = names::of_table(table);
    match connection.rows(ENGINE, &[&schema, &name])?.first().map(Vec::as_slice) {
        Some([_, transactions]) if transactions == "YES" => Ok(()),
        Some([engine, _]) => {
            Err(Error::other(NoRollback::Engine { engine: engine.clone(), table: table.to_owned() }))
        }
        _ => Err(Error::other(NoRollback::View)),
    }
}

fn conversion_for(declared: &str) -> Conversion {
    match declared.split(['(', ' ']).next().unwrap_or_default() {
        _ if declared.starts_with("tinyint(1)") => Conversion::Boolean,
        "bit" => Conversion::Boolean,
        "tinyint" | "smallint" | "mediumint" | "int" | "bigint" | "year" => Conversion::Integer,
        "decimal" | "float" | "double" | "date" | "time" => Conversion::Scalar,
        "datetime" | "timestamp" => Conversion::Timestamp,
        _ => Conversion::Text,
    }
}
