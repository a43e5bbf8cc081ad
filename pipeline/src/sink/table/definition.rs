//! The SQL that makes and fills a table of results.

use scrapec_runtime::schema::{Column, Schema};

use crate::sink::Error;
use crate::sql::{self, Connection, Destination, Engine};

/// An InnoDB index holds 3,072 bytes, which is this many characters.
const MYSQL_KEY_CHARACTERS: usize = 768;
/// PostgreSQL would cut a longer name short.
const POSTGRES_NAME_BYTES: usize = 63;

pub(super) struct Definition {
    engine: Engine,
    /// Quoted, with its schema if it has one.
    table: String,
    columns: Vec<(String, Schema)>,
    key: Vec<usize>,
}

impl Definition {
    pub(super) fn new(engine: Engine, name: &str, columns: &[Column], key: &[String]) -> Result<Self, Error> {
        let names = || columns.iter().map(|column| column.name.as_str());
        let mut positions = Vec::new();
        for field in key {
            let position = names().position(|name| name == field).ok_or_else(|| {
                let known = Vec::from_iter(names()).join(", ");
                Error::mistake(format!("--key {field}: there is no such column; the table has: {known}"))
            })?;
            if matches!(columns[position].schema, Schema::List(_)) {
                return Err(Error::mistake(format!("--key {field}: a list cannot be a key; see --records")));
            }
            if !positions.contains(&position) {
                positions.push(position);
            }
        }
        if name.split('.').any(str::is_empty) {
            return Err(Error::mistake(format!("--table {name:?}: write TABLE or SCHEMA.TABLE")));
        }
        let is_cut = |name: &&str| engine == Engine::Postgres && name.len() > POSTGRES_NAME_BYTES;
        if let Some(long) = names().chain(name.split('.')).find(is_cut) {
            return Err(Error::mistake(format!("the name {long} is over PostgreSQL's limit of 63 bytes")));
        }
        Ok(Definition {
            engine,
            table: Vec::from_iter(name.split('.').map(|part| quote(engine, part))).join("."),
            columns: columns.iter().map(|column| (column.name.clone(), column.schema.clone())).collect(),
            key: positions,
        })
    }

    pub(super) fn table(&self) -> &str {
        &self.table
    }

    /// Something for each of these columns, given its position and its quoted name, with commas between.
    fn list(
        &self,
        positions: impl IntoIterator<Item = usize>,
        item: impl Fn(usize, String) -> String,
    ) -> String {
        let items = positions.into_iter().map(|at| item(at, quote(self.engine, &self.columns[at].0)));
        Vec::from_iter(items).join(", ")
    }

    fn key_list(&self) -> String {
        self.list(self.key.clone(), |_, name| name)
    }

    pub(super) fn create_statement(&self, connection: &mut Connection) -> Result<String, sql::Error> {
        let (options, key_text) = match self.engine {
            Engine::MySql => (" ENGINE = InnoDB CHARACTER SET utf8mb4", self.mysql_key_text(connection)?),
            Engine::Sqlite | Engine::Postgres => ("", "TEXT".to_owned()),
        };
        let columns = self.list(0..self.columns.len(), |at, name| {
            let text = if self.key.contains(&at) {
                &key_text
            } else if self.engine == Engine::MySql {
                "LONGTEXT"
            } else {
                "TEXT"
            };
            format!("{name} {}", type_name(self.engine, &self.columns[at].1).unwrap_or(text))
        });
        let unique =
            if self.key.is_empty() { String::new() } else { format!(", UNIQUE ({})", self.key_list()) };
        Ok(format!("CREATE TABLE {} ({columns}{unique}){options}", self.table))
    }

    /// By default, keys that differ in case, accents or trailing spaces would overwrite each other.
    fn mysql_key_text(&self, connection: &mut Connection) -> Result<String, sql::Error> {
        let is_mariadb = connection.rows("SELECT VERSION()", &[])?.concat().concat().contains("MariaDB");
        Ok(if is_mariadb {
            "LONGTEXT COLLATE utf8mb4_nopad_bin".to_owned()
        } else {
            format!("VARCHAR({}) COLLATE utf8mb4_0900_bin", MYSQL_KEY_CHARACTERS / self.key.len().max(1))
        })
    }

    /// Without a unique index on the key, MySQL would add every row. With another one, it would overwrite
    /// rows that have other keys.
    pub(super) fn require_unique_key(&self, connection: &mut Connection) -> Result<(), sql::Error> {
        if self.key.is_empty() {
            return Ok(());
        }
        let indexes = connection.unique_indexes(&self.table)?;
        let has = |index: &[String], at: usize| {
            index.iter().any(|name| name.eq_ignore_ascii_case(&self.columns[at].0))
        };
        let is_key =
            |index: &[String]| index.len() == self.key.len() && self.key.iter().all(|&at| has(index, at));
        if !indexes.iter().any(|index| is_key(index)) {
            let (table, key) = (&self.table, self.key_list());
            return Err(sql::Error::new(format!(
                "--key needs a unique index, which the table lacks; run CREATE UNIQUE INDEX by_key ON {table} ({key})"
            )));
        }
        let is_rival = |index: &&Vec<String>| {
            !self.key.iter().all(|&at| has(index, at)) && (0..self.columns.len()).any(|at| has(index, at))
        };
        match indexes.iter().find(is_rival).filter(|_| self.engine == Engine::MySql) {
            Some(rival) => Err(sql::Error::new(format!(
                "{} is also unique on ({}), which MySQL cannot tell from --key",
                self.table,
                rival.join(", ")
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn destination(&self) -> Destination {
        let all = 0..self.columns.len();
        let on_conflict = match self.engine {
            _ if self.key.is_empty() => String::new(),
            Engine::MySql => {
                let updates = self.list(all.clone(), |_, name| format!("{name} = VALUES({name})"));
                format!("ON DUPLICATE KEY UPDATE {updates}")
            }
            Engine::Sqlite | Engine::Postgres => {
                let updates = self.list(all.clone(), |_, name| format!("{name} = excluded.{name}"));
                format!("ON CONFLICT ({}) DO UPDATE SET {updates}", self.key_list())
            }
        };
        let (table, key, width) = (self.table.clone(), self.key.clone(), all.len());
        Destination { table, fields: self.list(all, |_, name| name), width, key, on_conflict }
    }
}

fn quote(engine: Engine, name: &str) -> String {
    let mark = if engine == Engine::MySql { "`" } else { "\"" };
    format!("{mark}{}{mark}", name.replace(mark, &mark.repeat(2)))
}

/// `None` for what is kept as text.
fn type_name(engine: Engine, schema: &Schema) -> Option<&'static str> {
    Some(match (schema, engine) {
        (Schema::Bool, _) => "BOOLEAN",
        (Schema::Int, Engine::Sqlite) => "INTEGER",
        (Schema::Int, _) => "BIGINT",
        (Schema::Float, Engine::Sqlite) => "REAL",
        (Schema::Float, _) => "DOUBLE PRECISION",
        (_, Engine::Sqlite) => return None,
        (Schema::Timestamp, Engine::MySql) => "DATETIME(6)",
        (Schema::Timestamp, _) => "TIMESTAMPTZ",
        (Schema::Date, _) => "DATE",
        (Schema::Time, _) => "TIME",
        (Schema::List(_), Engine::MySql) => "JSON",
        (Schema::List(_), _) => "JSONB",
        _ => return None,
    })
}
