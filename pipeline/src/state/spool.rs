//! A file that only grows, and whose length counts only once it is committed.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension};

use super::error::Error;

pub(crate) struct Spool {
    name: &'static str,
    path: PathBuf,
    writer: BufWriter<File>,
    length: u64,
    /// How much is on the disk. The database never holds a greater length, so a kill loses no committed byte.
    synced: u64,
}

impl Spool {
    /// Drops what was appended after the last commit.
    pub(crate) fn open(database: &Connection, folder: &Path, name: &'static str) -> Result<Spool, Error> {
        // An ending of its own keeps it apart from an output in the same folder.
        let path = folder.join(format!("{name}.spool"));
        let committed =
            database.query_row("SELECT length FROM spools WHERE name = ?", [name], |row| row.get(0));
        let length = committed.optional()?.map_or(0, i64::cast_unsigned);
        let file = File::options().create(true).append(true).open(&path)?;
        if file.metadata()?.len() < length {
            return Err(Error::Truncated(path));
        }
        file.set_len(length)?;
        #[cfg(unix)]
        File::open(folder)?.sync_all()?;
        Ok(Spool { name, path, writer: BufWriter::with_capacity(256 << 10, file), length, synced: length })
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.writer.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// Puts the contents on the disk, and then their length in the open transaction.
    pub(crate) fn sync(&mut self, database: &Connection) -> Result<(), Error> {
        if self.length > self.synced {
            self.writer.flush()?;
            self.writer.get_ref().sync_data()?;
            let mut replace = database.prepare_cached("REPLACE INTO spools VALUES (?, ?)")?;
            replace.execute((self.name, self.length.cast_signed()))?;
            self.synced = self.length;
        }
        Ok(())
    }

    /// For use after a commit.
    pub(crate) fn read(&self) -> Result<File, Error> {
        Ok(File::open(&self.path)?)
    }
}
