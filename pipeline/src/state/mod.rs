//! What lets a killed run go on: its progress in SQLite, and its results so far in a spool.
//!
//! A commit syncs the spool, and then stores its length in the same transaction as the progress. Opening
//! cuts the spool back to that length, so each result is in it exactly once. A finished run replays it.

mod cookies;
mod error;
mod folder;
mod spool;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OptionalExtension, Row};
use scrapec_runtime::jiff::Timestamp;
use sha2::{Digest, Sha256};

pub use error::Error;
pub(crate) use folder::private_folder;
pub(crate) use spool::Spool;

/// About as much work as a kill may cost. Each commit waits for the disk twice.
pub(crate) const COMMIT_INTERVAL: Duration = Duration::from_millis(250);

const RESULTS: &str = "results.jsonl";
const LAST_WORK: &str = "state: last work";

/// An open state folder, which no other process can use. Changes are lost unless they are committed.
pub(crate) struct State {
    /// Always inside a transaction.
    pub(crate) database: Connection,
    folder: PathBuf,
    run_id: String,
    results: Spool,
    last_commit: Instant,
    _lock: File,
}

impl State {
    /// Opens or starts the state in `folder`. `identity` names and describes all that shapes the results,
    /// such as `("the pattern", …)`. A state with other descriptions is refused. Only digests are stored.
    pub(crate) fn open(folder: &Path, identity: &[(&str, &str)]) -> Result<State, Error> {
        let (lock, database) = folder::open(folder)?;
        let results = Spool::open(&database, folder, RESULTS)?;
        let (folder, last_commit) = (folder.to_owned(), Instant::now());
        let mut state = State { database, folder, run_id: String::new(), results, last_commit, _lock: lock };
        let earlier_id = state.get("state: run")?;
        for (name, description) in identity {
            let (key, digest) = (format!("state: {name}"), format!("{:032x}", digest(&[description])));
            if earlier_id.is_some() && state.get(&key)?.as_ref() != Some(&digest) {
                return Err(Error::Changed(state.folder, (*name).to_owned()));
            }
            state.set(&key, &digest)?;
        }
        state.run_id = earlier_id.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
        state.set("state: run", &state.run_id)?;
        Ok(state)
    }

    /// Differs between any two state folders that were started apart.
    pub(crate) fn run_id(&self) -> &str {
        &self.run_id
    }

    /// For a second connection, which sees only what is committed.
    pub(crate) fn database_path(&self) -> Result<PathBuf, Error> {
        Ok(folder::database_path(&self.folder)?)
    }

    /// Another spool, which its owner syncs before each commit.
    pub(crate) fn spool(&self, name: &'static str) -> Result<Spool, Error> {
        Spool::open(&self.database, &self.folder, name)
    }

    /// The value that was last [`set`](Self::set).
    pub(crate) fn get(&self, key: &str) -> Result<Option<String>, Error> {
        let mut select = self.database.prepare_cached("SELECT value FROM notes WHERE key = ?")?;
        Ok(select.query_row([key], |row| row.get(0)).optional()?)
    }

    /// Notes a small value, such as a position in an input.
    pub(crate) fn set(&self, key: &str, value: &str) -> Result<(), Error> {
        self.database.prepare_cached("REPLACE INTO notes VALUES (?, ?)")?.execute([key, value])?;
        Ok(())
    }

    /// Notes that this run has read a page, or tried to.
    pub(crate) fn note_work(&self) -> Result<(), Error> {
        self.set(LAST_WORK, &format!("{:.0}", Timestamp::now()))
    }

    /// Tells a run that found nothing left to do how old its results are.
    pub(crate) fn describe_finished(&self) -> Result<String, Error> {
        // The first states noted only when they began.
        let began = self.get("now")?.and_then(|now| now.parse::<Timestamp>().ok());
        let since = match (self.get(LAST_WORK)?, began) {
            (Some(time), _) => format!("has been finished since {time}"),
            (None, Some(time)) => format!("has been finished since its run of {time:.0}"),
            (None, None) => "is finished".to_owned(),
        };
        Ok(format!("the state {} {since}; to start afresh, delete that folder", self.folder.display()))
    }

    /// Adds whole lines to the results.
    pub(crate) fn append(&mut self, lines: &[u8]) -> Result<(), Error> {
        self.results.append(lines)
    }

    /// Lists a failure, in place of any with the same `key`, which lets its owner try it again.
    /// `source` is what messages call it, and `kind` what the summary counts it as.
    pub(crate) fn add_failure(&self, key: &str, source: &str, kind: &str, reason: &str) -> Result<(), Error> {
        let mut insert = self.database.prepare_cached("REPLACE INTO failures VALUES (?, ?, ?, ?)")?;
        insert.execute([key, source, kind, reason])?;
        Ok(())
    }

    /// Takes a failure off the list, if it is there.
    pub(crate) fn remove_failure(&self, key: &str) -> Result<(), Error> {
        self.database.prepare_cached("DELETE FROM failures WHERE key = ?")?.execute([key])?;
        Ok(())
    }

    /// Visits the key, source and reason of each failure, in the order in which they were added.
    pub(crate) fn each_failure<E: From<Error>>(
        &self,
        visit: impl FnMut((String, String, String)) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_row("SELECT key, source, reason FROM failures ORDER BY rowid", visit)
    }

    /// Visits the rows of a query as tuples, without holding them all.
    pub(crate) fn each_row<T, E: From<Error>>(
        &self,
        query: &str,
        mut visit: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E>
    where
        T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>,
    {
        let mut select = self.database.prepare(query).map_err(Error::from)?;
        let mut rows = select.query_map([], |row| row.try_into()).map_err(Error::from)?;
        rows.try_for_each(|row| visit(row.map_err(Error::from)?))
    }

    /// Whether enough time has passed for another commit.
    pub(crate) fn is_commit_due(&self) -> bool {
        self.last_commit.elapsed() >= COMMIT_INTERVAL
    }

    /// Makes all changes since the last commit durable, together.
    pub(crate) fn commit(&mut self) -> Result<(), Error> {
        self.results.sync(&self.database)?;
        self.database.execute_batch("COMMIT; BEGIN")?;
        self.last_commit = Instant::now();
        Ok(())
    }

    /// Commits, and hands all results to `write`, in pieces that are cut anywhere.
    pub(crate) fn replay<E: From<Error>>(
        &mut self,
        mut write: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.commit()?;
        let (mut results, mut piece) = (self.results.read()?, vec![0; 256 << 10]);
        loop {
            match results.read(&mut piece).map_err(Error::from)? {
                0 => return Ok(()),
                length => write(&piece[..length])?,
            }
        }
    }
}

/// The same on every machine and in every version, and too long for a page to find a collision.
pub(crate) fn digest(parts: &[impl AsRef<[u8]>]) -> u128 {
    let mut hasher = Sha256::new();
    for part in parts.iter().map(AsRef::as_ref) {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    u128::from_be_bytes(*hasher.finalize().first_chunk().expect("SHA-256 has 32 bytes"))
}
