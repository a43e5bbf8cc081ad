//! One connection to any of the databases, with blocking calls.

use std::sync::Arc;

use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Column as _, Connection as _, Executor, Row, SqlSafeStr, SqlStr, Statement as _};
use tokio::runtime::Runtime;

use super::address::Place;
use super::batch::Batch;
#[cfg(feature = "sql")]
use super::server::{mysql, postgres};
use super::statement::{Destination, Statement};
use super::{Address, Engine, Error, driver_error, sqlite};

pub(super) enum Link {
    Sqlite(sqlx::SqliteConnection),
    #[cfg(feature = "sql")]
    MySql(sqlx::MySqlConnection),
    #[cfg(feature = "sql")]
    Postgres(sqlx::PgConnection),
}

/// The same code for each driver. sqlx's own `Any` cannot carry dates or decimals.
macro_rules! with_driver {
    ($link:expr, $driver:ident => $body:expr) => {
        match $link {
            Link::Sqlite($driver) => $body,
            #[cfg(feature = "sql")]
            Link::MySql($driver) => $body,
            #[cfg(feature = "sql")]
            Link::Postgres($driver) => $body,
        }
    };
}

pub(crate) struct Connection {
    pub(super) link: Link,
    pub(super) runtime: Runtime,
}

impl Connection {
    pub(super) fn open(address: &Address) -> Result<Connection, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let link = match &address.0 {
            Place::File { path, may_create } => {
                runtime.block_on(sqlite::connect(path, *may_create)).map(Link::Sqlite)
            }
            #[cfg(feature = "sql")]
            Place::Server(server) => runtime.block_on(server.connect()),
        };
        Ok(Connection {
            link: link.map_err(|error| error.during(format!("cannot open {address}")))?,
            runtime,
        })
    }

    pub(crate) fn engine(&self) -> Engine {
        match self.link {
            Link::Sqlite(_) => Engine::Sqlite,
            #[cfg(feature = "sql")]
            Link::MySql(_) => Engine::MySql,
            #[cfg(feature = "sql")]
            Link::Postgres(_) => Engine::Postgres,
        }
    }

    pub(crate) fn execute(&mut self, sql: &str) -> Result<(), Error> {
        self.execute_raw(sql).map_err(driver_error)
    }

    fn execute_raw(&mut self, sql: &str) -> Result<(), sqlx::Error> {
        with_driver!(&mut self.link, driver => self.runtime.block_on(driver.execute(trusted(sql))).map(drop))
    }

    /// A small result whose columns are all text. NULL is empty.
    pub(crate) fn rows(&mut self, sql: &str, values: &[&str]) -> Result<Vec<Vec<String>>, Error> {
        let rows: Result<_, _> = with_driver!(&mut self.link, driver => {
            let query = values.iter().fold(sqlx::query(trusted(sql)), |query, value| query.bind(*value));
            let rows = self.runtime.block_on(query.fetch_all(driver)).map_err(driver_error)?;
            rows.iter().map(|row| {
                let cells = (0..row.len()).map(|index| row.try_get_unchecked::<Option<String>, _>(index));
                cells.map(|cell| cell.map(Option::unwrap_or_default)).collect()
            }).collect()
        });
        rows.map_err(driver_error)
    }

    /// Has a statement checked without running it, and gives the labels of its columns.
    pub(crate) fn describe(&mut self, sql: &str) -> Result<Vec<String>, Error> {
        with_driver!(&mut self.link, driver => {
            let statement = self.runtime.block_on(driver.prepare(trusted(sql))).map_err(driver_error)?;
            Ok(statement.columns().iter().map(|column| column.name().to_owned()).collect())
        })
    }

    /// Runs a query unprepared, which makes servers answer in text, and visits its values row by row.
    pub(super) fn stream(
        &mut self,
        sql: &str,
        width: usize,
        mut visit: impl FnMut(Option<&[u8]>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let is_mysql = self.engine() == Engine::MySql;
        with_driver!(&mut self.link, driver => self.runtime.block_on(async {
            let mut rows = driver.fetch(trusted(sql));
            while let Some(row) = rows.try_next().await.map_err(driver_error)? {
                if row.len() != width {
                    return Err(Error::new("the query must be one statement"));
                }
                for column in row.columns() {
                    match RawText::raw_text(&row, column.ordinal()).map_err(driver_error)? {
                        Some(bits) if is_mysql && sqlx::TypeInfo::name(column.type_info()) == "BIT" => {
                            let number = bits.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
                            visit(Some(number.to_string().as_bytes()))?;
                        }
                        value => visit(value)?,
                    }
                }
            }
            Ok(())
        }))
    }

    pub(crate) fn begin(&mut self) -> Result<(), Error> {
        self.execute(match self.engine() {
            Engine::Sqlite => "BEGIN IMMEDIATE",
            // Unless it is strict, MySQL cuts a value to fit.
            Engine::MySql => "SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES'); START TRANSACTION",
            Engine::Postgres => "BEGIN",
        })
    }

    /// Works out how to insert, and has the database check that.
    pub(super) fn plan(&mut self, destination: Destination) -> Result<Statement, Error> {
        let statement = match self.link {
            Link::Sqlite(_) => sqlite::plan(self, destination),
            #[cfg(feature = "sql")]
            Link::MySql(_) => mysql::plan(self, destination),
            #[cfg(feature = "sql")]
            Link::Postgres(_) => return postgres::plan(self, destination),
        }?;
        self.describe(&statement.sql(1))?;
        Ok(statement)
    }

    /// `sql` stays prepared if it `recurs`.
    pub(super) fn insert(
        &mut self,
        sql: SqlStr,
        batch: &Batch,
        width: usize,
        recurs: bool,
    ) -> Result<(), Error> {
        let outcome = match &mut self.link {
            Link::Sqlite(driver) => {
                let _ = width;
                // Of the types that SQLite's driver takes, this one costs the fewest allocations.
                let values = batch.values().map(|value| value.map(Arc::<str>::from));
                let query = values.fold(sqlx::query(sql), |query, value| query.bind(value));
                self.runtime.block_on(query.persistent(recurs).execute(driver)).map(drop)
            }
            #[cfg(feature = "sql")]
            Link::MySql(driver) => {
                let query = batch.values().fold(sqlx::query(sql), |query, value| query.bind(value));
                self.runtime.block_on(query.persistent(recurs).execute(driver)).map(drop)
            }
            #[cfg(feature = "sql")]
            Link::Postgres(driver) => {
                let mut arrays = vec![Vec::new(); width];
                batch.values().enumerate().for_each(|(index, value)| arrays[index % width].push(value));
                let query = arrays.into_iter().fold(sqlx::query(sql), |query, array| query.bind(array));
                self.runtime.block_on(query.execute(driver)).map(drop)
            }
        };
        outcome.map_err(driver_error)
    }

    pub(super) fn commit(&mut self) -> Result<(), Error> {
        const UNCHANGED: &str = "the commit failed, and no row was stored";
        // A connection that is gone already leaves no doubt.
        self.execute("SELECT 1").map_err(|error| error.during(UNCHANGED))?;
        self.execute_raw("COMMIT").map_err(|error| {
            let code = error.as_database_error().and_then(|refusal| refusal.code());
            // These classes of SQLSTATE are refusals of the rows. Any other error may follow a commit that worked.
            let is_refusal = code.is_some_and(|code| {
                code != "40003" && ["22", "23", "40", "P0"].iter().any(|class| code.starts_with(class))
            });
            driver_error(error).during(if is_refusal || self.engine() == Engine::Sqlite {
                UNCHANGED
            } else {
                "the outcome of the commit is unknown, so the table has either all of the rows or none"
            })
        })
    }

    /// Rolls back what was not committed.
    pub(super) fn close(self) {
        // A connection that cannot be closed is dropped, which has the same effect.
        let _ = with_driver!(self.link, driver => self.runtime.block_on(driver.close()));
    }
}

/// The SQL is the user's own, or is built from quoted names. Values are always bound.
pub(super) fn trusted(sql: &str) -> SqlStr {
    AssertSqlSafe(Arc::<str>::from(sql)).into_sql_str()
}

/// A value's text form, which need not be UTF-8.
trait RawText {
    fn raw_text(&self, index: usize) -> Result<Option<&[u8]>, sqlx::Error>;
}

impl RawText for sqlx::sqlite::SqliteRow {
    fn raw_text(&self, index: usize) -> Result<Option<&[u8]>, sqlx::Error> {
        self.try_get_unchecked(index)
    }
}

#[cfg(feature = "sql")]
impl RawText for sqlx::mysql::MySqlRow {
    fn raw_text(&self, index: usize) -> Result<Option<&[u8]>, sqlx::Error> {
        self.try_get_unchecked(index)
    }
}

#[cfg(feature = "sql")]
impl RawText for sqlx::postgres::PgRow {
    fn raw_text(&self, index: usize) -> Result<Option<&[u8]>, sqlx::Error> {
        Ok(self.try_get_unchecked::<Option<&str>, _>(index)?.map(str::as_bytes))
    }
}
