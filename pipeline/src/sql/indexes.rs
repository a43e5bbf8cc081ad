//! Looks up what makes a table's rows unique.

use std::collections::BTreeMap;

use super::connection::{Connection, Engine};
use super::error::Error;
use super::names;

/// An INTEGER PRIMARY KEY is in no list of indexes.
const SQLITE: &str = "SELECT i.name, c.name FROM pragma_index_list(?1) i, pragma_index_info(i.name) c \
    WHERE i.\"unique\" AND NOT i.partial UNION ALL SELECT '', name FROM pragma_table_info(?1) WHERE pk";

/// Only MySQL has expressions, and MariaDB skips a comment with that version.
const MYSQL: &str = "SELECT index_name, IF(sub_part IS NULL, column_name, '') /*!80013 , expression */ \
    FROM information_schema.statistics \
    WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ? AND NOT non_unique";

const POSTGRES: &str = "SELECT indexrelid::text, '', replace(pg_get_indexdef(indexrelid, n, true), '::text', '') \
    FROM pg_index, generate_series(1, indnkeyatts) n \
    WHERE indrelid = $1::regclass AND indisunique AND indpred IS NULL";

/// The parts of each unique index that covers all rows: names, or expressions less their quotes and spaces.
/// `table` is SQL text.
pub(crate) fn unique_indexes(
    connection: &mut dyn Connection,
    table: &str,
) -> Result<Vec<Vec<String>>, Error> {
    let (schema, name) = names::of_table(table);
    let rows = match connection.engine() {
        Engine::Sqlite => connection.rows(SQLITE, &[&name]),
        Engine::MySql => connection.rows(MYSQL, &[&schema, &name]),
        Engine::Postgres => connection.rows(POSTGRES, &[table]),
    }?;
    let mut indexes = BTreeMap::<_, Vec<_>>::new();
    for row in &rows {
        let expression = row.get(2).map_or(String::new(), |text| names::split(text, ';').concat());
        indexes.entry(&row[0]).or_default().push(row[1].clone() + &expression);
    }
    Ok(indexes.into_values().collect())
}
