//! Claims a state folder, and opens its database.

use std::fs::{DirBuilder, File, TryLockError};
use std::io;
use std::path::{self, Path, PathBuf};

use rusqlite::{Connection, ErrorCode};

use super::error::Error;

const FORMAT_VERSION: i32 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"scrp");

const TABLES: &str = "
    CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE spools (name TEXT PRIMARY KEY, length INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE failures (key TEXT PRIMARY KEY, source TEXT NOT NULL, kind TEXT NOT NULL, reason TEXT NOT NULL);
";

/// A commit must outlast a power cut, as a table that was replayed into counts the spool's lines.
const SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA journal_size_limit = 16000000;
    PRAGMA cache_size = -16000;
    BEGIN;
";

/// Gives the lock, which the system releases however the process ends, and the database in a transaction.
pub(super) fn open(folder: &Path) -> Result<(File, Connection), Error> {
    let unusable = |error| Error::Unusable(folder.to_owned(), error);
    let lock = create_lock(folder).map_err(unusable)?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Error::InUse(folder.to_owned()),
        TryLockError::Error(error) => unusable(error),
    })?;

    let database = Connection::open(database_path(folder)?)?;
    let query =
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    let is_new = match database.query_row(query, [], |row| <(i32, i32, i32)>::try_from(row)) {
        Ok((0, 0, 0)) => true,
        Ok((APPLICATION_ID, FORMAT_VERSION, _)) => false,
        Ok((APPLICATION_ID, version, _)) => {
            return Err(Error::Version(folder.to_owned(), version, FORMAT_VERSION));
        }
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => return Err(error.into()),
        _ => return Err(Error::Foreign(folder.to_owned())),
    };
    database.set_prepared_statement_cache_capacity(64);
    database.execute_batch(SETTINGS)?;
    if is_new {
        database.pragma_update(None, "application_id", APPLICATION_ID)?;
        database.pragma_update(None, "user_version", FORMAT_VERSION)?;
        database.execute_batch(TABLES)?;
    }
    Ok((lock, database))
}

/// Absolute, so that SQLite cannot take it for a URI.
pub(super) fn database_path(folder: &Path) -> io::Result<PathBuf> {
    path::absolute(folder.join("state.sqlite"))
}

/// A state holds results and cookies, which may be private.
pub(crate) fn private_folder() -> DirBuilder {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}

fn create_lock(folder: &Path) -> io::Result<File> {
    private_folder().recursive(true).create(folder)?;
    File::options().create(true).append(true).open(folder.join("state.lock"))
}
