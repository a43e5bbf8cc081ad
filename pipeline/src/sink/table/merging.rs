//! Keeps a table from taking two rows with different keys, or with none, for one.
//!
//! A table that the user made may compare text without regard to case, accents or trailing spaces. That does no
//! harm until two such keys meet, so only then does the run fail.

use scrapec_runtime::Text;
use scrapec_runtime::schema::Column;

use super::dialect::Dialect;
use super::error::TableError;
use crate::sql::{Constraints, Error};

/// What stands before the two keys in the database's message.
const MARK: &str = "keys: ";
/// PostgreSQL's own words for two such keys in one batch.
const TWICE_IN_BATCH: &str = "ON CONFLICT DO UPDATE command cannot affect row a second time";

pub(super) struct KeyColumn {
    position: usize,
    name: String,
    is_padded: bool,
    takes_nulls: bool,
}

impl KeyColumn {
    pub(super) fn new(position: usize, column: &Column, table: &[Constraints]) -> KeyColumn {
        let found = table.iter().find(|one| one.column.to_lowercase() == column.name.to_lowercase());
        let (is_padded, takes_nulls) = found.map_or((false, true), |one| (one.is_padded, one.takes_nulls));
        KeyColumn { position, name: column.name.clone(), is_padded, takes_nulls }
    }

    /// Makes an empty key NULL, which equals no other.
    pub(super) fn prepare(&self, row: &mut [Option<Text<'_>>]) -> Result<(), Error> {
        let (cell, name) = (&mut row[self.position], &self.name);
        cell.take_if(|key| key.is_empty());
        match cell {
            None if !self.takes_nulls => Err(TableError::NoKey { column: name.clone() }.into()),
            Some(key) if self.is_padded && key.ends_with(' ') => {
                Err(TableError::PaddedKey { key: key.to_string(), column: name.clone() }.into())
            }
            _ => Ok(()),
        }
    }
}

/// An SQL test for the row that an insert collides with. It is true if `column` has the very same text in both, and
/// otherwise fails. SQL has no portable way to raise an error, so it makes a conversion fail that quotes its input.
pub(super) fn same_key_or_failure(dialect: Dialect, table: &str, column: &str) -> String {
    let (old, new) = match dialect.is_mysql() {
        true => (column.to_owned(), format!("VALUES({column})")),
        false => (format!("{table}.{column}"), format!("excluded.{column}")),
    };
    let keys = format!("CONCAT('{MARK}\"', {old}, '\" and \"', {new}, '\"')");
    let (is_same, failure) = match dialect {
        Dialect::Sqlite => (format!("{old} = {new} COLLATE BINARY"), format!("json_extract('{{}}', {keys})")),
        Dialect::Postgres => (format!("{old}::text = {new}::text COLLATE \"C\""), format!("{keys}::boolean")),
        Dialect::MySql | Dialect::MariaDb => {
            (format!("CAST({old} AS BINARY) = CAST({new} AS BINARY)"), format!("CAST({keys} AS UNSIGNED)"))
        }
    };
    format!("CASE WHEN {is_same} THEN TRUE ELSE {failure} END")
}

/// Puts the failure of [`same_key_or_failure`] into plain words, and leaves any other as it is.
pub(super) fn explain(error: Error, table: &str) -> Error {
    let message = error.to_string();
    let keys = match message.split_once(&format!("{MARK}\"")) {
        // The database's closing quote goes.
        Some((_, keys)) => format!("the keys \"{}", keys.strip_suffix(['"', '\'']).unwrap_or(keys)),
        None if message.ends_with(TWICE_IN_BATCH) => "two different keys".to_owned(),
        None => return error,
    };
    TableError::KeysCollide { table: table.to_owned(), keys, source: error }.into()
}
