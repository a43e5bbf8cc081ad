//! Queues millions of entries at once.
//!
//! They go to a temporary table, and from there to each index in its own order. Put there one by one,
//! each would cost a read and a write of the disk.

use url::Url;

use super::entry::{COLUMNS, Entry, Key, host_of, site_of};
use super::frontier::Frontier;
use crate::state::Error;

const NOTE: &str = "lists";

#[derive(Default)]
pub(super) struct Staging {
    /// Also the last row's id.
    rows: usize,
    last_host: String,
    hosts: usize,
    /// Tells a resumed crawl that its lists are as they were.
    checksum: u128,
}

impl Staging {
    pub(super) fn new(frontier: &Frontier) -> Result<Staging, Error> {
        frontier.state.database.execute_batch(&format!(
            "CREATE TEMP TABLE staged ({COLUMNS});
            CREATE TEMP TABLE staged_keys (start, key);
            CREATE TEMP TABLE staged_hosts (name, site)"
        ))?;
        Ok(Staging::default())
    }

    pub(super) fn add(&mut self, entry: &Entry, frontier: &Frontier) -> Result<(), Error> {
        self.rows += 1;
        self.mix(u128::from_be_bytes(entry.key));
        let row = entry.to_row(frontier.last_id + self.rows as i64);
        frontier.execute("INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        frontier.execute("INSERT INTO staged_keys VALUES (?, ?)", (start_of(entry.key), entry.key)).map(drop)
    }

    /// Names a host for the host rule, and puts it in the scope.
    pub(super) fn add_host(&mut self, url: &Url, frontier: &Frontier) -> Result<(), Error> {
        let host = host_of(url);
        if self.last_host != host {
            host.clone_into(&mut self.last_host);
            self.hosts += 1;
            host.bytes().for_each(|byte| self.mix(byte.into()));
            frontier.execute("INSERT INTO staged_hosts VALUES (?, ?)", (url.host_str(), site_of(host)))?;
        }
        Ok(())
    }

    fn mix(&mut self, value: u128) {
        const FNV_PRIME: u128 = (1 << 88) + 0x13b;
        self.checksum = (self.checksum ^ value).wrapping_mul(FNV_PRIME);
    }

    /// With `notes_starts`, a later run can tell whether its lists still have all of these entries.
    pub(super) fn move_to_queue(&self, frontier: &mut Frontier, notes_starts: bool) -> Result<(), Error> {
        let checksum = self.checksum.to_string();
        if frontier.state.get(NOTE)?.as_ref() != Some(&checksum) {
            if notes_starts {
                frontier.execute(
                    "INSERT OR IGNORE INTO listed SELECT start FROM staged_keys ORDER BY start",
                    [],
                )?;
            }
            self.drop_seen(frontier)?;
            let order = if self.hosts > 1 { "host, id" } else { "rowid" };
            frontier.queued +=
                frontier.execute(&format!("INSERT INTO queue SELECT * FROM staged ORDER BY {order}"), [])?;
            frontier.execute(
                "INSERT OR IGNORE INTO named_hosts SELECT name FROM staged_hosts ORDER BY name",
                [],
            )?;
            frontier.execute(
                "INSERT OR IGNORE INTO start_sites SELECT site FROM staged_hosts ORDER BY site",
                [],
            )?;
            frontier.last_id += self.rows as i64;
            frontier.state.set(NOTE, &checksum)?;
        }
        Ok(frontier
            .state
            .database
            .execute_batch("DROP TABLE staged; DROP TABLE staged_keys; DROP TABLE staged_hosts")?)
    }

    /// Leaves the first of each key that is new, and marks those as seen.
    fn drop_seen(&self, frontier: &Frontier) -> Result<(), Error> {
        let mut repeats = vec![0u8; self.rows / 8 + 1];
        let query = "SELECT rowid, key FROM staged_keys ORDER BY start, rowid";
        frontier.state.each_row(query, |(id, key): (i64, Key)| {
            frontier.see(key, 0).map(|is_new| repeats[id as usize / 8] |= u8::from(!is_new) << (id % 8))
        })?;
        let mut repeated = (1..=self.rows).filter(|id| repeats[id / 8] >> (id % 8) & 1 == 1);
        repeated
            .try_for_each(|id| frontier.execute("DELETE FROM staged WHERE rowid = ?", [id as i64]).map(drop))
    }
}

/// SQLite sorts integers much faster than blobs.
pub(super) fn start_of(key: Key) -> i64 {
    (u128::from_be_bytes(key) >> 65) as i64
}
