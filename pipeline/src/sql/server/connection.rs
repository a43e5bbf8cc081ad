//! A connection to a server. sqlx is asynchronous, so each has a runtime to block on.

use std::sync::Arc;
use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Column as _, Connection as _, Executor, Row, SqlSafeStr, SqlStr, Statement as _};
use tokio::runtime::Runtime;

use super::settings::Server;
use super::{mysql, postgres};
use crate::sql::batch::Batch;
use crate::sql::connection::{Connection, Engine, NOTHING_STORED, Visit};
use crate::sql::error::{Cause, Error};
use crate::sql::statement::{InsertTarget, Statement};

enum Driver {
    MySql(sqlx::MySqlConnection),
    Postgres(sqlx::PgConnection),
}

/// The same code for each driver. sqlx's own `Any` cannot carry dates or decimals.
macro_rules! with_driver {
    ($either:expr, $driver:ident => $body:expr) => {
        match $either {
            Driver::MySql($driver) => $body,
            Driver::Postgres($driver) => $body,
        }
    };
}

#[derive(Debug, thiserror::Error)]
#[error("no answer in {0:?}")]
struct NoAnswer(Duration);

pub(in crate::sql) struct ServerConnection {
    driver: Driver,
    runtime: Runtime,
}

impl ServerConnection {
    /// Tries the hosts in turn. If none answers, the message has each one's failure, and the source is the last.
    pub(in crate::sql) fn open(server: &Server) -> Result<ServerConnection, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut failures = Vec::new();
        for (host, port) in &server.hosts {
            let attempt = async {
                match server.engine {
                    Engine::Postgres => postgres::connect(server, host, *port).await.map(Driver::Postgres),
                    _ => mysql::connect(server, host, *port).await.map(Driver::MySql),
                }
            };
            match runtime.block_on(async { tokio::time::timeout(server.timeout, attempt).await }) {
                Ok(Ok(driver)) => return Ok(ServerConnection { driver, runtime }),
                Ok(Err(error)) => failures.push(driver_error(error)),
                Err(_) => failures.push(Error::other(NoAnswer(server.timeout))),
            }
        }
        let message = Vec::from_iter(failures.iter().map(Error::to_string)).join("; ");
        let last = failures.pop().expect("a URL has at least one host");
        Err(Cause::Driver { message, source: last.into() }.into())
    }

    fn execute_raw(&mut self, sql: &str) -> Result<(), sqlx::Error> {
        with_driver!(&mut self.driver, driver => self.runtime.block_on(driver.execute(trusted(sql))).map(drop))
    }
}

impl Connection for ServerConnection {
    fn engine(&self) -> Engine {
        match self.driver {
            Driver::MySql(_) => Engine::MySql,
            Driver::Postgres(_) => Engine::Postgres,
        }
    }

    fn execute(&mut self, sql: &str) -> Result<(), Error> {
        self.execute_raw(sql).map_err(driver_error)
    }

    fn rows(&mut self, sql: &str, values: &[&str]) -> Result<Vec<Vec<String>>, Error> {
        let rows: Result<_, _> = with_driver!(&mut self.driver, driver => {
            let query = values.iter().fold(sqlx::query(trusted(sql)), |query, value| query.bind(*value));
            let rows = self.runtime.block_on(query.fetch_all(driver)).map_err(driver_error)?;
            rows.iter().map(|row| {
                let cells = (0..row.len()).map(|index| row.try_get_unchecked::<Option<String>, _>(index));
                cells.map(|cell| cell.map(Option::unwrap_or_default)).collect()
            }).collect()
        });
        rows.map_err(driver_error)
    }

    fn describe(&mut self, sql: &str) -> Result<Vec<String>, Error> {
        with_driver!(&mut self.driver, driver => {
            let statement = self.runtime.block_on(driver.prepare(trusted(sql))).map_err(driver_error)?;
            Ok(statement.columns().iter().map(|column| column.name().to_owned()).collect())
        })
    }

    /// The query runs unprepared, which makes a server answer in text.
    fn stream(&mut self, sql: &str, width: usize, visit: &mut Visit<'_>) -> Result<(), Error> {
        with_driver!(&mut self.driver, driver => self.runtime.block_on(async {
            let mut rows = driver.fetch(trusted(sql));
            while let Some(row) = rows.try_next().await.map_err(driver_error)? {
                if row.len() != width {
                    return Err(Cause::SeveralStatements.into());
                }
                (0..width).try_for_each(|index| row.visit(index, visit))?;
            }
            Ok(())
        }))
    }

    fn begin(&mut self) -> Result<(), Error> {
        self.execute(match self.driver {
            // Unless it is strict, MySQL cuts a value to fit.
            Driver::MySql(_) => "SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES'); START TRANSACTION",
            Driver::Postgres(_) => "BEGIN",
        })
    }

    fn plan(&mut self, target: InsertTarget) -> Result<Statement, Error> {
        let Driver::Postgres(driver) = &mut self.driver else { return mysql::plan(self, target) };
        let one_row = driver.prepare(trusted(&postgres::insert_of_one_row(&target)));
        let one_row = self.runtime.block_on(one_row).map_err(driver_error)?;
        let types = one_row.parameters().and_then(|parameters| parameters.left()).unwrap_or_default();
        postgres::plan(self, target, types)
    }

    fn insert(&mut self, sql: Arc<str>, batch: &Batch, width: usize, recurs: bool) -> Result<(), Error> {
        let sql = AssertSqlSafe(sql);
        let outcome = match &mut self.driver {
            Driver::MySql(driver) => {
                let query = batch.values().fold(sqlx::query(sql), |query, value| query.bind(value));
                self.runtime.block_on(query.persistent(recurs).execute(driver)).map(drop)
            }
            Driver::Postgres(driver) => {
                let mut arrays = vec![Vec::new(); width];
                batch.values().enumerate().for_each(|(index, value)| arrays[index % width].push(value));
                let query = arrays.into_iter().fold(sqlx::query(sql), |query, array| query.bind(array));
                self.runtime.block_on(query.execute(driver)).map(drop)
            }
        };
        outcome.map_err(driver_error)
    }

    fn commit(&mut self) -> Result<(), Error> {
        // If the connection is found to be lost before the commit is sent, the outcome is certain.
        self.execute("SELECT 1").map_err(|error| error.during(NOTHING_STORED))?;
        self.execute_raw("COMMIT").map_err(|error| {
            let code = error.as_database_error().and_then(|refusal| refusal.code());
            // These classes of SQLSTATE are refusals of the rows. Any other error may follow a commit that worked.
            let is_refusal = code.is_some_and(|code| {
                code != "40003" && ["22", "23", "40", "P0"].iter().any(|class| code.starts_with(class))
            });
            driver_error(error).during(if is_refusal {
                NOTHING_STORED
            } else {
                "the outcome of the commit is unknown, so the table has either all of the rows or none"
            })
        })
    }

    fn close(self: Box<Self>) {
        // A connection that cannot be closed is dropped, which has the same effect.
        let _ = with_driver!(self.driver, driver => self.runtime.block_on(driver.close()));
    }
}

fn trusted(sql: &str) -> SqlStr {
    AssertSqlSafe(Arc::<str>::from(sql)).into_sql_str()
}

fn driver_error(error: sqlx::Error) -> Error {
    let message =
        error.as_database_error().map_or_else(|| error.to_string(), |refusal| refusal.message().into());
    Cause::Driver { message, source: error.into() }.into()
}

/// A row whose values came as text.
trait TextRow {
    fn visit(&self, index: usize, visit: &mut Visit<'_>) -> Result<(), Error>;
}

impl TextRow for sqlx::mysql::MySqlRow {
    fn visit(&self, index: usize, visit: &mut Visit<'_>) -> Result<(), Error> {
        match self.try_get_unchecked::<Option<&[u8]>, _>(index).map_err(driver_error)? {
            Some(bits) if sqlx::TypeInfo::name(self.column(index).type_info()) == "BIT" => {
                let number = bits.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
                visit(Some(number.to_string().as_bytes()))
            }
            value => visit(value),
        }
    }
}

impl TextRow for sqlx::postgres::PgRow {
    fn visit(&self, index: usize, visit: &mut Visit<'_>) -> Result<(), Error> {
        visit(self.try_get_unchecked::<Option<&str>, _>(index).map_err(driver_error)?.map(str::as_bytes))
    }
}
