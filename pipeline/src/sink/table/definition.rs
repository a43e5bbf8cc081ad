//! Makes a table of results, and says how to fill it.

use scrapec_runtime::schema::Column;

use super::dialect::{Dialect, exists};
use super::key::Key;
use super::merging::{KeyColumn, same_key_or_failure};
use super::runs::{self, LineCounter};
use crate::sink::error::Error;
use crate::sql::{self, Connection, Engine, InsertTarget};

/// PostgreSQL would cut a longer name short.
const POSTGRES_NAME_BYTES: usize = 63;

pub(super) struct Definition {
    /// `TABLE` or `SCHEMA.TABLE`, without quotes.
    name: String,
    columns: Vec<Column>,
    key: Key,
}

/// A table whose transaction is open.
pub(super) struct Begun {
    pub(super) target: InsertTarget,
    pub(super) key: Vec<KeyColumn>,
    /// The number of the run's lines that it has already.
    pub(super) stored_lines: u64,
}

impl Definition {
    pub(super) fn new(engine: Engine, name: &str, columns: &[Column], key: &[String]) -> Result<Self, Error> {
        if name.split('.').any(str::is_empty) {
            return Err(Error::mistake(format!("--table {name:?}: write TABLE or SCHEMA.TABLE")));
        }
        let mut names = columns.iter().map(|column| column.name.as_str()).chain(name.split('.'));
        if let Some(long) = names.find(|name| engine == Engine::Postgres && name.len() > POSTGRES_NAME_BYTES)
        {
            return Err(Error::mistake(format!("the name {long} is over PostgreSQL's limit of 63 bytes")));
        }
        Ok(Definition { name: name.to_owned(), columns: columns.to_vec(), key: Key::new(key, columns)? })
    }

    /// Makes what is missing and opens the transaction.
    pub(super) fn begin(
        self,
        connection: &mut dyn Connection,
        run: Option<&LineCounter>,
    ) -> Result<Begun, sql::Error> {
        let dialect = Dialect::of(connection)?;
        let table = Vec::from_iter(self.name.split('.').map(|part| dialect.quote(part))).join(".");
        // On a server, a table made inside the transaction would hold up other shards, or commit it.
        let creates_inside = dialect == Dialect::Sqlite;
        if creates_inside {
            connection.begin()?;
        }
        if !exists(connection, &table) {
            if exists(connection, runs::TABLE) {
                runs::forget(connection, &self.name)?;
            }
            create(connection, &table, &self.create_statement(dialect, &table))?;
        }
        let on_conflict = self.on_conflict(connection, dialect, &table)?;
        let constraints =
            if self.key.0.is_empty() { Vec::new() } else { sql::constraints(connection, &table)? };
        let key = self.key.0.iter().map(|&at| KeyColumn::new(at, &self.columns[at], &constraints)).collect();
        if run.is_some() && !exists(connection, runs::TABLE) {
            create(connection, runs::TABLE, &runs::create_statement(dialect))?;
        }
        if !creates_inside {
            connection.begin()?;
        }
        let (fields, width) = (self.list(dialect, |name, _| name), self.columns.len());
        let target = InsertTarget { table, fields, width, key: self.key.0, on_conflict };
        Ok(Begun { target, key, stored_lines: run.map_or(Ok(0), |run| run.claim(connection))? })
    }

    /// Something for each column, given its quoted name, with commas between.
    fn list(&self, dialect: Dialect, item: impl Fn(String, &Column) -> String) -> String {
        Vec::from_iter(self.columns.iter().map(|column| item(dialect.quote(&column.name), column))).join(", ")
    }

    fn create_statement(&self, dialect: Dialect, table: &str) -> String {
        let columns =
            self.list(dialect, |name, column| format!("{name} {}", dialect.type_name(&column.schema)));
        let (index, options) = (self.key.new_index(dialect, &self.columns), dialect.table_options());
        match dialect {
            _ if index.is_empty() => format!("CREATE TABLE {table} ({columns}){options}"),
            // Its constraints take no expressions. Statements that are sent together are one transaction.
            Dialect::Postgres => {
                format!("CREATE TABLE {table} ({columns}); CREATE UNIQUE INDEX ON {table} ({index})")
            }
            _ => format!("CREATE TABLE {table} ({columns}, UNIQUE ({index})){options}"),
        }
    }

    fn on_conflict(
        &self,
        connection: &mut dyn Connection,
        dialect: Dialect,
        table: &str,
    ) -> Result<String, sql::Error> {
        if self.key.0.is_empty() {
            return Ok(String::new());
        }
        let index =
            self.key.find_index(dialect, table, &self.columns, &sql::unique_indexes(connection, table)?)?;
        let key = self.key.0.iter().map(|&at| &self.columns[at]);
        let text_key = Vec::from_iter(key.filter(|column| dialect.keeps_as_text(&column.schema)));
        let guard = |column: &Column| same_key_or_failure(dialect, table, &dialect.quote(&column.name));
        Ok(if dialect.is_mysql() {
            let updates =
                self.list(dialect, |name, column| match text_key.iter().any(|key| key.name == column.name) {
                    true => format!("{name} = IF({}, VALUES({name}), {name})", guard(column)),
                    false => format!("{name} = VALUES({name})"),
                });
            format!("ON DUPLICATE KEY UPDATE {updates}")
        } else {
            let updates = self.list(dialect, |name, _| format!("{name} = excluded.{name}"));
            let guards = String::from_iter(text_key.iter().map(|column| format!(" AND {}", guard(column))));
            format!("ON CONFLICT ({index}) DO UPDATE SET {updates} WHERE TRUE{guards}")
        })
    }
}

/// It is no failure if another process was quicker.
fn create(connection: &mut dyn Connection, table: &str, statement: &str) -> Result<(), sql::Error> {
    connection.execute(statement).or_else(|error| if exists(connection, table) { Ok(()) } else { Err(error) })
}
