//! A connection to a SQLite file.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::types::ValueRef;
use rusqlite::{OpenFlags, params_from_iter};

use super::batch::Batch;
use super::connection::{Connection, Engine, NOTHING_STORED, Visit};
use super::conversion::Conversion;
use super::error::{Cause, Error};
use super::names;
use super::statement::{InsertTarget, Source, Statement};

/// How long another program may hold the file's lock.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Sqlite(rusqlite::Connection);

impl Sqlite {
    pub(super) fn open(path: &Path, may_create: bool) -> Result<Sqlite, Error> {
        let mut flags = OpenFlags::default();
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
        // An absolute path cannot be taken for `:memory:` or a URI.
        let file = rusqlite::Connection::open_with_flags(std::path::absolute(path)?, flags);
        let mut connection = Sqlite(file.map_err(driver_error)?);
        connection.0.busy_timeout(BUSY_TIMEOUT).map_err(driver_error)?;
        connection.execute("PRAGMA foreign_keys = ON")?;
        Ok(connection)
    }
}

impl Connection for Sqlite {
    fn engine(&self) -> Engine {
        Engine::Sqlite
    }

    fn execute(&mut self, sql: &str) -> Result<(), Error> {
        self.0.execute_batch(sql).map_err(driver_error)
    }

    fn rows(&mut self, sql: &str, values: &[&str]) -> Result<Vec<Vec<String>>, Error> {
        let mut statement = self.0.prepare(sql).map_err(driver_error)?;
        let width = statement.column_count();
        let rows = statement.query_map(params_from_iter(values), |row| {
            (0..width)
                .map(|index| row.get::<_, Option<String>>(index).map(Option::unwrap_or_default))
                .collect()
        });
        rows.and_then(Iterator::collect).map_err(driver_error)
    }

    fn describe(&mut self, sql: &str) -> Result<Vec<String>, Error> {
        let statements: Vec<_> = rusqlite::Batch::new(&self.0, sql).collect().map_err(driver_error)?;
        let query = statements.iter().find(|statement| statement.column_count() > 0);
        Ok(query.into_iter().flat_map(rusqlite::Statement::column_names).map(str::to_owned).collect())
    }

    fn stream(&mut self, sql: &str, width: usize, visit: &mut Visit<'_>) -> Result<(), Error> {
        // rusqlite gives a REAL only as a number, and Rust would spell that differently.
        let mut spell_real = self.0.prepare("SELECT CAST(? AS TEXT)").map_err(driver_error)?;
        let (mut statements, mut digits) = (rusqlite::Batch::new(&self.0, sql), Vec::new());
        while let Some(mut statement) = statements.next().map_err(driver_error)? {
            let is_as_described = statement.column_count() == width;
            let mut rows = statement.raw_query();
            while let Some(row) = rows.next().map_err(driver_error)? {
                if !is_as_described {
                    return Err(Cause::SeveralStatements.into());
                }
                for index in 0..width {
                    match row.get_ref(index).map_err(driver_error)? {
                        ValueRef::Null => visit(None),
                        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => visit(Some(bytes)),
                        ValueRef::Integer(number) => {
                            digits.clear();
                            write!(digits, "{number}")?;
                            visit(Some(&digits))
                        }
                        ValueRef::Real(number) => spell_real
                            .query_row([number], |text| Ok(visit(text.get_ref(0)?.as_bytes_or_null()?)))
                            .map_err(driver_error)?,
                    }?;
                }
            }
        }
        Ok(())
    }

    fn begin(&mut self) -> Result<(), Error> {
        // This takes the write lock at once. SQLite does not wait for one that a reader asks for later.
        self.execute("BEGIN IMMEDIATE")
    }

    fn plan(&mut self, target: InsertTarget) -> Result<Statement, Error> {
        let (_, table) = names::of_table(&target.table);
        let catalogue = self.rows("SELECT name, type FROM pragma_table_info(?)", &[&table])?;
        let types = names::declared_types(&target.fields, &catalogue);
        let conversions = types.iter().map(|ty| conversion_for(ty)).collect();
        let source = Source::Values(vec!["?"; target.width].join(","));
        let statement = Statement { target, conversions, source };
        self.describe(&statement.sql(1)).map(|_| statement)
    }

    fn insert(&mut self, sql: Arc<str>, batch: &Batch, _: usize, recurs: bool) -> Result<(), Error> {
        let outcome = self.0.prepare_cached(&sql).and_then(|mut statement| {
            let outcome = statement.execute(params_from_iter(batch.values()));
            if !recurs {
                statement.discard();
            }
            outcome
        });
        outcome.map(drop).map_err(driver_error)
    }

    fn commit(&mut self) -> Result<(), Error> {
        self.execute("COMMIT").map_err(|error| error.during(NOTHING_STORED))
    }
}

/// A declared type is free text, which SQLite itself reads by looking for such parts.
fn conversion_for(declared: &str) -> Conversion {
    const SCALARS: [&str; 10] =
        ["year", "int", "real", "floa", "doub", "num", "dec", "money", "date", "time"];
    if declared.contains("bool") || declared.starts_with("bit") {
        Conversion::Boolean
    } else if SCALARS.iter().any(|part| declared.contains(part)) {
        Conversion::Scalar
    } else {
        Conversion::Text
    }
}

/// The message is SQLite's own, without the path or the whole statement that rusqlite adds to it.
fn driver_error(error: rusqlite::Error) -> Error {
    let message = match &error {
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        _ if error.sqlite_error_code() == Some(rusqlite::ErrorCode::CannotOpen) => {
            "unable to open database file".to_owned()
        }
        _ => error.to_string(),
    };
    Cause::Driver { message, source: error.into() }.into()
}
