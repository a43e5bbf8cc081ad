//! How each database spells names and types, and is asked whether a table exists.

use scrapec_runtime::schema::Schema;

use crate::sql::{Connection, Engine, Error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Sqlite,
    MySql,
    MariaDb,
    Postgres,
}

impl Dialect {
    pub(super) fn of(connection: &mut dyn Connection) -> Result<Dialect, Error> {
        Ok(match connection.engine() {
            Engine::Sqlite => Dialect::Sqlite,
            Engine::Postgres => Dialect::Postgres,
            Engine::MySql
                if connection.rows("SELECT VERSION()", &[])?.concat().concat().contains("MariaDB") =>
            {
                Dialect::MariaDb
            }
            Engine::MySql => Dialect::MySql,
        })
    }

    pub(super) fn is_mysql(self) -> bool {
        matches!(self, Dialect::MySql | Dialect::MariaDb)
    }

    pub(super) fn quote(self, name: &str) -> String {
        let mark = if self.is_mysql() { "`" } else { "\"" };
        format!("{mark}{}{mark}", name.replace(mark, &mark.repeat(2)))
    }

    /// What to index in place of text, where an index cannot hold a long URL. MariaDB hashes by itself.
    pub(super) fn digest(self, column: &str) -> Option<String> {
        match self {
            Dialect::MySql => Some(format!("unhex(sha2({column},256))")),
            Dialect::Postgres => Some(format!("md5({column})")),
            Dialect::Sqlite | Dialect::MariaDb => None,
        }
    }

    /// What ends a `CREATE TABLE`.
    pub(super) fn table_options(self) -> &'static str {
        match self {
            Dialect::MySql => " ENGINE = InnoDB CHARACTER SET utf8mb4",
            // By default, keys that differ in case, accents or trailing spaces would overwrite each other.
            Dialect::MariaDb => " ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin",
            Dialect::Sqlite | Dialect::Postgres => "",
        }
    }

    pub(super) fn keeps_as_text(self, schema: &Schema) -> bool {
        self.type_name(schema) == self.type_name(&Schema::Text)
    }

    pub(super) fn type_name(self, schema: &Schema) -> &'static str {
        match (schema, self) {
            (Schema::Bool, _) => "BOOLEAN",
            (Schema::Int, Dialect::Sqlite) => "INTEGER",
            (Schema::Int, _) => "BIGINT",
            (Schema::Float, Dialect::Sqlite) => "REAL",
            (Schema::Float, _) => "DOUBLE PRECISION",
            (_, Dialect::Sqlite) => "TEXT",
            (Schema::Date, _) => "DATE",
            (Schema::Time, _) => "TIME",
            (Schema::Timestamp, Dialect::Postgres) => "TIMESTAMPTZ",
            (Schema::Timestamp, _) => "DATETIME(6)",
            (Schema::List(_), Dialect::Postgres) => "JSONB",
            (Schema::List(_), _) => "JSON",
            (_, Dialect::Postgres) => "TEXT",
            _ => "LONGTEXT",
        }
    }
}

/// `table` is SQL text.
pub(super) fn exists(connection: &mut dyn Connection, table: &str) -> bool {
    // Neither needs the right to read the table.
    match connection.engine() {
        Engine::MySql => connection.execute(&format!("SHOW COLUMNS FROM {table}")).is_ok(),
        _ => connection.describe(&format!("SELECT 1 FROM {table}")).is_ok(),
    }
}
