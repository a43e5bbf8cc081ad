//! The columns that identify a row, and the unique index behind them.

use scrapec_runtime::schema::{Column, Schema};

use super::dialect::Dialect;
use super::error::TableError;
use crate::sink::error::Error;

/// It is empty if rows are only appended.
pub(super) struct Key(pub(super) Vec<usize>);

impl Key {
    pub(super) fn new(fields: &[String], columns: &[Column]) -> Result<Key, Error> {
        let mut positions = Vec::new();
        for field in fields {
            let position = columns.iter().position(|column| column.name == *field).ok_or_else(|| {
                let known = Vec::from_iter(columns.iter().map(|column| column.name.as_str())).join(", ");
                Error::mistake(format!("--key {field}: there is no such column; the table has: {known}"))
            })?;
            if matches!(columns[position].schema, Schema::List(_)) {
                return Err(Error::mistake(format!("--key {field}: a list cannot be a key; see --records")));
            }
            if !positions.contains(&position) {
                positions.push(position);
            }
        }
        Ok(Key(positions))
    }

    /// The parts of a new index, as SQL.
    pub(super) fn new_index(&self, dialect: Dialect, columns: &[Column]) -> String {
        let parts = self.0.iter().map(|&at| {
            let (name, is_text) =
                (dialect.quote(&columns[at].name), dialect.keeps_as_text(&columns[at].schema));
            dialect.digest(&name).filter(|_| is_text).map_or(name, |digest| format!("({digest})"))
        });
        Vec::from_iter(parts).join(", ")
    }

    /// The parts of the key's index among a table's unique `indexes`, as SQL. Without such an index MySQL would
    /// add every row, and with another one it would overwrite rows that have other keys.
    pub(super) fn find_index(
        &self,
        dialect: Dialect,
        table: &str,
        columns: &[Column],
        indexes: &[Vec<String>],
    ) -> Result<String, TableError> {
        let part_for = |index: &[String], at: usize| {
            let has = |wanted: &str| index.iter().any(|part| part.eq_ignore_ascii_case(wanted));
            let (name, quoted) = (&columns[at].name, dialect.quote(&columns[at].name));
            let digest = dialect.digest(name).filter(|digest| has(digest)).and(dialect.digest(&quoted));
            digest.or(has(name).then_some(quoted))
        };
        let key_in =
            |index: &[String]| self.0.iter().map(|&at| part_for(index, at)).collect::<Option<Vec<_>>>();
        let also_conflicts = |index: &&Vec<String>| {
            key_in(index).is_none() && (0..columns.len()).any(|at| part_for(index, at).is_some())
        };
        let found =
            indexes.iter().filter(|index| index.len() == self.0.len()).find_map(|index| key_in(index));
        match (found, indexes.iter().find(also_conflicts).filter(|_| dialect.is_mysql())) {
            (Some(parts), None) => Ok(parts.join(", ")),
            (Some(_), Some(other)) => {
                Err(TableError::SecondIndex { table: table.to_owned(), parts: other.join(", ") })
            }
            (None, _) => {
                Err(TableError::NoIndex { table: table.to_owned(), parts: self.new_index(dialect, columns) })
            }
        }
    }
}
