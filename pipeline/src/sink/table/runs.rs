//! How many lines of each resumable run a table holds. The count is committed with the rows, so that no kill
//! can part them.

use super::dialect::{Dialect, exists};
use super::error::TableError;
use crate::sql::{Connection, Engine, Error};

pub(super) const TABLE: &str = "scrapec_runs";

#[derive(Clone)]
pub(super) struct LineCounter {
    pub(super) id: String,
    pub(super) table: String,
}

impl LineCounter {
    /// Gives the count, and locks it. A killed process's commit that is still under way is waited for.
    pub(super) fn claim(&self, connection: &mut dyn Connection) -> Result<u64, Error> {
        let on_conflict = match connection.engine() {
            Engine::MySql => "ON DUPLICATE KEY UPDATE",
            _ => "ON CONFLICT (run, table_name) DO UPDATE SET",
        };
        let insert =
            format!("INSERT INTO {TABLE} VALUES (?, ?, 0) {on_conflict} line_count = {TABLE}.line_count");
        self.query(connection, &insert)?;
        let query = format!("SELECT CONCAT(line_count, '') FROM {TABLE} WHERE run = ? AND table_name = ?");
        self.query(connection, &query)?.parse().map_err(|_| TableError::NoCount(TABLE).into())
    }

    pub(super) fn record(&self, connection: &mut dyn Connection, lines: u64) -> Result<(), Error> {
        let update = format!("UPDATE {TABLE} SET line_count = {lines} WHERE run = ? AND table_name = ?");
        self.query(connection, &update).map(drop)
    }

    fn query(&self, connection: &mut dyn Connection, sql: &str) -> Result<String, Error> {
        query_value(connection, sql, &[&self.id, &self.table])
    }
}

pub(super) fn create_statement(dialect: Dialect) -> String {
    format!(
        "CREATE TABLE {TABLE} (run VARCHAR(100) NOT NULL, table_name VARCHAR(200) NOT NULL, \
         line_count BIGINT NOT NULL, PRIMARY KEY (run, table_name)){}",
        dialect.table_options()
    )
}

/// A table that is made anew holds no run's lines.
pub(super) fn forget(connection: &mut dyn Connection, table: &str) -> Result<(), Error> {
    query_value(connection, &format!("DELETE FROM {TABLE} WHERE table_name = ?"), &[table]).map(drop)
}

/// Deletes a run's counts, and their table if no other run has any.
pub(super) fn remove(connection: &mut dyn Connection, run: &str) -> Result<(), Error> {
    connection.begin()?;
    if exists(connection, TABLE) {
        query_value(connection, &format!("DELETE FROM {TABLE} WHERE run = ?"), &[run])?;
        if connection.rows(&format!("SELECT run FROM {TABLE} LIMIT 1"), &[])?.is_empty() {
            connection.execute(&format!("DROP TABLE {TABLE}"))?;
        }
    }
    connection.execute("COMMIT")
}

/// Runs a statement that gives at most one value, and has `?` only as placeholders.
fn query_value(connection: &mut dyn Connection, sql: &str, values: &[&str]) -> Result<String, Error> {
    let mut sql = sql.to_owned();
    if connection.engine() == Engine::Postgres {
        (1..=values.len()).for_each(|n| sql = sql.replacen('?', &format!("${n}"), 1));
    }
    Ok(connection.rows(&sql, values)?.concat().concat())
}
