//! Looks up what makes a table's rows unique.

use std::collections::BTreeMap;

use super::connection::Connection;
use super::{Engine, Error, names};

impl Connection {
    /// The columns of each unique index that covers all rows and whole values. `table` is SQL text.
    pub(crate) fn unique_indexes(&mut self, table: &str) -> Result<Vec<Vec<String>>, Error> {
        let (schema, name) = names::of_table(table);
        let rows = match self.engine() {
            // An INTEGER PRIMARY KEY is in no list of indexes.
            Engine::Sqlite => self.rows(
                "SELECT i.name, c.name FROM pragma_index_list(?1) i, pragma_index_info(i.name) c \
                 WHERE i.\"unique\" AND NOT i.partial UNION ALL SELECT '', name FROM pragma_table_info(?1) WHERE pk",
                &[&name],
            ),
            Engine::MySql => self.rows(
                "SELECT index_name, IF(sub_part IS NULL, column_name, '') FROM information_schema.statistics \
                 WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ? AND NOT non_unique",
                &[&schema, &name],
            ),
            Engine::Postgres => self.rows(
                "SELECT indexrelid::text, attname::text FROM pg_index \
                 CROSS JOIN unnest(indkey[:indnkeyatts - 1]) k (number) \
                 LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number \
                 WHERE indrelid = $1::regclass AND indisunique AND indpred IS NULL",
                &[table],
            ),
        }?;
        let mut indexes = BTreeMap::<_, Vec<_>>::new();
        rows.iter().for_each(|row| indexes.entry(&row[0]).or_default().push(row[1].clone()));
        Ok(indexes.into_values().collect())
    }
}
