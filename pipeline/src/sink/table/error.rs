//! Why a table cannot take a run's rows, where the database itself would not object or not say why.

use crate::sql;

#[derive(Debug, thiserror::Error)]
pub(super) enum TableError {
    #[error(
        "--key needs a unique index, which the table lacks; run CREATE UNIQUE INDEX by_key ON {table} ({parts})"
    )]
    NoIndex { table: String, parts: String },
    #[error("{table} is also unique on ({parts}), which MySQL cannot tell from --key")]
    SecondIndex { table: String, parts: String },
    #[error(
        "a row has no {column}, and the table cannot keep such rows apart; make the column an ordinary \
         UNIQUE one that allows NULL, or choose another --key"
    )]
    NoKey { column: String },
    #[error(
        "the key {key:?} would lose its last spaces, and could replace another row; make {column} a VARCHAR"
    )]
    PaddedKey { key: String, column: String },
    #[error(
        "{table} takes {keys} for the same, so one row would replace the other, and nothing was stored; \
         give the key's column a binary collation, or let the run make a new table"
    )]
    KeysCollide { table: String, keys: String, source: sql::Error },
    #[error("{0} has no count for this run")]
    NoCount(&'static str),
}

impl From<TableError> for sql::Error {
    fn from(error: TableError) -> sql::Error {
        sql::Error::other(error)
    }
}
