//! How many lines of each resumable run a table holds. The count is committed with the rows, so that no kill
//! can part them.

use super::definition::exists;
use super::dialect::Dialect;
use crate::sql::{Connection, Engine, Error};

pub(super) const TABLE: &str = "scrapec_runs";

#[derive(Clone)]
pub(super) struct Run {
    id: String,
    table: String,
}

impl Run {
    pub(super) fn new(id: &str, table: &str) -> Run {
        Run { id: id.to_owned(), table: table.to_owned() }
    }

    /// Gives the count, and locks it. A killed process's commit that is still under way is waited for.
    pub(super) fn claim(&self, connection: &mut Connection) -> Result<u64, Error> {
        let on_conflict = match connection.engine() {
            Engine::MySql => "ON DUPLICATE KEY UPDATE",
            _ => "ON CONFLICT (run, table_name) DO UPDATE SET",
        };
        let insert =
            format!("INSERT INTO {TABLE} VALUES (?, ?, 0) {on_conflict} line_count = {TABLE}.line_count");
        self.ask(connection, &insert)?;
        let query = format!("SELECT CONCAT(line_count, '') FROM {TABLE} WHERE run = ? AND table_name = ?");
        self.ask(connection, &query)?
            .parse()
            .map_err(|_| Error::new(format!("{TABLE} has no count for this run")))
    }

    pub(super) fn record(&self, connection: &mut Connection, lines: u64) -> Result<(), Error> {
        let update = format!("UPDATE {TABLE} SET line_count = {lines} WHERE run = ? AND table_name = ?");
        self.ask(connection, &update).map(drop)
    }

    fn ask(&self, connection: &mut Connection, sql: &str) -> Result<String, Error> {
        ask(connection, sql, &[&self.id, &self.table])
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
pub(super) fn forget(connection: &mut Connection, table: &str) -> Result<(), Error> {
    ask(connection, &format!("DELETE FROM {TABLE} WHERE table_name = ?"), &[table]).map(drop)
}

/// Deletes a run's counts, and their table if no other run has any.
pub(super) fn remove(connection: &mut Connection, run: &str) -> Result<(), Error> {
    connection.begin()?;
    if exists(connection, TABLE) {
        ask(connection, &format!("DELETE FROM {TABLE} WHERE run = ?"), &[run])?;
        if connection.rows(&format!("SELECT run FROM {TABLE} LIMIT 1"), &[])?.is_empty() {
            connection.execute(&format!("DROP TABLE {TABLE}"))?;
        }
    }
    connection.execute("COMMIT")
}

/// Runs a statement that gives at most one value, and has `?` only as placeholders.
fn ask(connection: &mut Connection, sql: &str, values: &[&str]) -> Result<String, Error> {
    let mut sql = sql.to_owned();
    if connection.engine() == Engine::Postgres {
        (1..=values.len()).for_each(|n| sql = sql.replacen('?', &format!("${n}"), 1));
    }
    Ok(connection.rows(&sql, values)?.concat().concat())
}
