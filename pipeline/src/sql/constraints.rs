//! Looks up what a table's columns do to a key.

use super::connection::{Connection, Engine};
use super::error::Error;
use super::names;

/// No type pads. An INTEGER PRIMARY KEY puts a number of its own in place of NULL.
const SQLITE: &str = "SELECT name, '', iif(\"notnull\" OR pk AND upper(type) = 'INTEGER' \
    AND (SELECT max(pk) FROM pragma_table_info(?1)) = 1, 'NO', 'YES') FROM pragma_table_info(?1)";

/// An expression stands in an index as column 0.
const POSTGRES: &str = "SELECT attname::text, format_type(atttypid, atttypmod), CASE WHEN attnotnull OR EXISTS ( \
        SELECT FROM pg_index WHERE indrelid = attrelid AND (attnum = ANY (indkey) OR 0 = ANY (indkey)) \
        AND pg_get_indexdef(indexrelid) LIKE '%NULLS NOT DISTINCT%') THEN 'NO' ELSE 'YES' END \
    FROM pg_attribute WHERE attrelid = $1::regclass";

pub(crate) struct Constraints {
    pub(crate) column: String,
    /// It is a CHAR, which loses the spaces at a value's end.
    pub(crate) is_padded: bool,
    /// Any number of rows may have NULL in it.
    pub(crate) takes_nulls: bool,
}

/// `table` is SQL text.
pub(crate) fn constraints(connection: &mut dyn Connection, table: &str) -> Result<Vec<Constraints>, Error> {
    let rows = match connection.engine() {
        Engine::Sqlite => connection.rows(SQLITE, &[&names::of_table(table).1]),
        Engine::MySql => connection.rows(&format!("SHOW COLUMNS FROM {table}"), &[]),
        Engine::Postgres => connection.rows(POSTGRES, &[table]),
    }?;
    Ok(Vec::from_iter(rows.iter().map(|row| Constraints {
        column: row[0].clone(),
        is_padded: row[1].starts_with("char(") || row[1].starts_with("character("),
        takes_nulls: row[2] == "YES",
    })))
}
