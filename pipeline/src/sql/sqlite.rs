//! What is particular to SQLite.

use std::path::Path;
use std::time::Duration;

use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};

use super::connection::Connection;
use super::kind::Kind;
use super::statement::{Destination, Source, Statement};
use super::{Error, driver_error, names};

/// How long another program may hold the file's lock.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) async fn connect(path: &Path, may_create: bool) -> Result<SqliteConnection, Error> {
    // An absolute path cannot be taken for `:memory:` or a URI.
    let options = SqliteConnectOptions::new().filename(std::path::absolute(path)?);
    let options = options.create_if_missing(may_create).busy_timeout(BUSY_TIMEOUT).row_buffer_size(256);
    options.connect().await.map_err(driver_error)
}

pub(super) fn plan(connection: &mut Connection, destination: Destination) -> Result<Statement, Error> {
    let (_, table) = names::of_table(&destination.table);
    let catalogue = connection.rows("SELECT name, type FROM pragma_table_info(?)", &[&table])?;
    let kinds = names::declared_types(&destination.fields, &catalogue).iter().map(|ty| kind_of(ty)).collect();
    Ok(Statement { kinds, source: Source::Values(vec!["?"; destination.width].join(",")), destination })
}

/// A declared type is free text, which SQLite itself reads by looking for such parts.
fn kind_of(declared: &str) -> Kind {
    const SCALARS: [&str; 10] =
        ["year", "int", "real", "floa", "doub", "num", "dec", "money", "date", "time"];
    if declared.contains("bool") || declared.starts_with("bit") {
        Kind::Flag
    } else if SCALARS.iter().any(|part| declared.contains(part)) {
        Kind::Scalar
    } else {
        Kind::Text
    }
}
