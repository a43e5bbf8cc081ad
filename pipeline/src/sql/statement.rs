//! The `INSERT` that batches go through.

use std::iter::repeat_n;

use super::conversion::Conversion;

/// Where rows go. All names are SQL text.
#[derive(Clone)]
pub(crate) struct InsertTarget {
    pub(crate) table: String,
    /// With commas between them.
    pub(crate) fields: String,
    /// The number of values in a row.
    pub(crate) width: usize,
    /// The positions of the fields that identify a row.
    pub(crate) key: Vec<usize>,
    /// The clause that says what happens to a row whose key is there already.
    pub(crate) on_conflict: String,
}

impl InsertTarget {
    /// The whole statement, where `source` gives the rows.
    pub(super) fn insert(&self, source: &str) -> String {
        format!("INSERT INTO {} ({}) {source} {}", self.table, self.fields, self.on_conflict)
    }
}

/// How rows go to a target in one database.
pub(crate) struct Statement {
    pub(super) target: InsertTarget,
    pub(super) conversions: Vec<Conversion>,
    pub(super) source: Source,
}

pub(super) enum Source {
    /// A placeholder for each field, to be repeated for every row.
    Values(String),
    /// A query that reads an array for each field.
    #[cfg(feature = "sql")]
    Arrays(String),
}

impl Statement {
    /// The SQL for so many rows.
    pub(super) fn sql(&self, rows: usize) -> String {
        match &self.source {
            Source::Values(row) => {
                let rows = Vec::from_iter(repeat_n(row.as_str(), rows));
                self.target.insert(&format!("VALUES ({})", rows.join("),(")))
            }
            #[cfg(feature = "sql")]
            Source::Arrays(query) => self.target.insert(query),
        }
    }
}
