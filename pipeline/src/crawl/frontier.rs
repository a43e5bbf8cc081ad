//! The queue, and what has become of the entries that left it. All of it is on disk.

use rusqlite::{OptionalExtension, Params, Row};

use super::entry::{COLUMNS, Entry, Key, Role};
use crate::extract::Failure;
use crate::state::{Error, State};

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS seen (key BLOB PRIMARY KEY, depth INTEGER) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS start_sites (site TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS named_hosts (name TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS links (key BLOB PRIMARY KEY, source TEXT, links TEXT);
    CREATE TABLE IF NOT EXISTS out_of_scope (site TEXT, key BLOB, source TEXT, links TEXT);
    CREATE INDEX IF NOT EXISTS out_of_scope_sites ON out_of_scope (site);
    CREATE TABLE IF NOT EXISTS listed (start INTEGER PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS other_shards (source TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS counts (last_id, queued, extracted, failed);
    INSERT INTO counts SELECT 0, 0, 0, 0 WHERE NOT EXISTS (SELECT * FROM counts);
    CREATE TEMP TABLE secrets (key BLOB PRIMARY KEY, url TEXT, form TEXT) WITHOUT ROWID;
";

pub(super) struct Frontier {
    pub(super) state: State,
    pub(super) last_id: i64,
    /// An entry stays in the queue until it is finished.
    pub(super) queued: i64,
    /// Pages that gave a result, in all runs.
    pub(super) extracted: i64,
    /// Pages on the list of failures.
    failed: i64,
}

impl Frontier {
    pub(super) fn open(state: State) -> Result<Frontier, Error> {
        state.database.execute_batch(&format!(
            "{TABLES}
            CREATE TABLE IF NOT EXISTS queue ({COLUMNS}, PRIMARY KEY (host, id)) WITHOUT ROWID;
            CREATE TABLE IF NOT EXISTS failed_entries ({COLUMNS}, records BLOB);"
        ))?;
        let counts = state.database.query_row("SELECT * FROM counts", [], |row| row.try_into())?;
        let (last_id, queued, extracted, failed) = counts;
        Ok(Frontier { state, last_id, queued, extracted, failed })
    }

    /// Gives how many rows changed.
    pub(super) fn execute(&self, statement: &str, values: impl Params) -> Result<i64, Error> {
        Ok(self.state.database.prepare_cached(statement)?.execute(values)? as i64)
    }

    pub(super) fn first<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, Error> {
        Ok(self.state.database.prepare_cached(query)?.query_row(values, read).optional()?)
    }

    /// Whether a query gives any row.
    pub(super) fn exists(&self, query: &str, values: impl Params) -> Result<bool, Error> {
        Ok(self.state.database.prepare_cached(query)?.exists(values)?)
    }

    /// The pages that count towards `--max-pages`.
    pub(super) fn finished_pages(&self) -> u64 {
        (self.extracted + self.failed).cast_unsigned()
    }

    /// Says whether the key is new.
    pub(super) fn see(&self, key: Key, depth: u32) -> Result<bool, Error> {
        Ok(self.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (key, depth))? > 0)
    }

    /// Queues an entry unless it has been seen, and says whether it did.
    pub(super) fn add(&mut self, entry: &Entry) -> Result<bool, Error> {
        let is_new = self.see(entry.key, entry.depth)?;
        if is_new {
            self.last_id += 1;
            let insert = "INSERT INTO queue VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
            self.queued += self.execute(insert, entry.to_row(self.last_id))?;
        }
        Ok(is_new)
    }

    /// The next host in alphabetical order that has entries.
    pub(super) fn host_after(&self, host: &str) -> Result<Option<String>, Error> {
        self.first("SELECT host FROM queue WHERE host > ? ORDER BY host LIMIT 1", [host], |row| row.get(0))
    }

    pub(super) fn entry_after(&self, host: &str, id: i64) -> Result<Option<Entry>, Error> {
        self.first(
            "SELECT * FROM queue WHERE host = ? AND id > ? ORDER BY id LIMIT 1",
            (host, id),
            Entry::from_row,
        )
    }

    /// An entry's whole URL and its form, if this run's lists have them.
    pub(super) fn secret(&self, key: Key) -> Result<Option<(String, Option<String>)>, Error> {
        self.first("SELECT url, form FROM secrets WHERE key = ?", [key], |row| row.try_into())
    }

    pub(super) fn remove(&mut self, entry: &Entry) -> Result<(), Error> {
        self.queued -=
            self.execute("DELETE FROM queue WHERE host = ? AND id = ?", (&entry.host, entry.id))?;
        Ok(())
    }

    /// Lists an entry as failed. Its WARC `records` stay with it, so that another try replaces them.
    pub(super) fn keep_failed(
        &mut self,
        entry: &Entry,
        failure: &Failure,
        records: &[u8],
    ) -> Result<(), Error> {
        let insert = "INSERT INTO failed_entries SELECT *, ? FROM queue WHERE host = ? AND id = ?";
        self.execute(insert, (records, &entry.host, entry.id))?;
        self.failed += i64::from(entry.role == Role::Page);
        self.list_failure(entry, failure)
    }

    pub(super) fn list_failure(&self, entry: &Entry, failure: &Failure) -> Result<(), Error> {
        self.state.add_failure(&entry.id.to_string(), &entry.source, &failure.kind, &failure.reason)
    }

    pub(super) fn retry_failed(&mut self) -> Result<(), Error> {
        self.queued +=
            self.execute(&format!("INSERT INTO queue SELECT {COLUMNS} FROM failed_entries"), [])?;
        self.failed = 0;
        self.execute("DELETE FROM failures WHERE key IN (SELECT CAST(id AS TEXT) FROM failed_entries)", [])?;
        self.execute("DELETE FROM failed_entries", []).map(drop)
    }

    /// Whether nothing is left to fetch or to try again.
    pub(super) fn is_exhausted(&self) -> Result<bool, Error> {
        Ok(self.queued == 0 && !self.exists("SELECT id FROM failed_entries", [])?)
    }

    /// Whether this run's lists have a POST.
    pub(super) fn has_forms(&self) -> Result<bool, Error> {
        self.exists("SELECT key FROM secrets WHERE form IS NOT NULL", [])
    }

    pub(super) fn commit(&mut self) -> Result<(), Error> {
        let update = "UPDATE counts SET last_id = ?, queued = ?, extracted = ?, failed = ?";
        self.execute(update, [self.last_id, self.queued, self.extracted, self.failed])?;
        self.state.commit()
    }
}
