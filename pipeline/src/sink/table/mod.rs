//! A table in a database. A run's rows go in as one transaction.

mod definition;
mod dialect;
mod error;
mod key;
mod merging;
mod runs;

use std::fs;
use std::path::{Path, PathBuf};
use std::slice::ChunksExact;

use definition::{Begun, Definition};
use merging::KeyColumn;
use runs::LineCounter;
use scrapec_runtime::Text;
use scrapec_runtime::schema::Column;

use super::error::Error;
use super::options::SinkOptions;
use super::tabular::RowWriter;
use crate::rows::Value;
use crate::sql::{Address, ConnectionThread, Engine, Insert};

pub(super) struct Table {
    insert: Insert,
    key: Vec<KeyColumn>,
    /// The table and its database, for messages.
    label: String,
    engine: Engine,
    run: Option<LineCounter>,
    /// How many lines have come, and how many of the run's lines the table had before.
    lines: u64,
    stored_lines: u64,
    /// After `insert`, so that the connection closes first.
    _new_file: NewFile,
}

/// A SQLite file that this run made, which goes again if nothing was ever committed to it.
struct NewFile(Option<PathBuf>);

impl Drop for NewFile {
    fn drop(&mut self) {
        if let Some(path) = self.0.take().filter(|path| fs::metadata(path).is_ok_and(|file| file.len() == 0))
        {
            let _ = fs::remove_file(path);
        }
    }
}

impl Table {
    pub(super) fn open(
        address: &Address,
        options: &SinkOptions,
        columns: &[Column],
        default_name: &str,
        run: Option<&str>,
    ) -> Result<Table, Error> {
        let engine = address.engine();
        let plain_name = || default_name.replace(|c: char| !c.is_alphanumeric(), "_");
        let name = options.table.clone().unwrap_or_else(plain_name);
        let definition = Definition::new(engine, &name, columns, &options.key)?;
        let run = run.map(|id| LineCounter { id: id.to_owned(), table: name.clone() });

        let new_file = NewFile(address.path().filter(|path| !path.exists()).map(PathBuf::from));
        let (mut database, claimed) = (ConnectionThread::connect(address)?, run.clone());
        let Begun { target, key, stored_lines } = database
            .call(move |connection| definition.begin(connection, claimed.as_ref()))
            .map_err(|error| error.during(format!("cannot write to {address}")))?;
        let label = format!("{} in {address}", target.table);
        let insert = Insert::within(database, address, target)?;
        Ok(Table { insert, key, label, engine, run, lines: 0, stored_lines, _new_file: new_file })
    }
}

impl RowWriter for Table {
    fn push(&mut self, shared: &[Value<'_>], rows: ChunksExact<'_, Value<'_>>) -> Result<(), Error> {
        let is_postgres = self.engine == Engine::Postgres;
        let text = |cell| if is_postgres { text_without_nul(cell) } else { Value::to_text(cell) };
        let mut texts = Vec::from_iter(shared.iter().copied().map(text));
        for row in rows {
            self.lines += 1;
            if self.lines <= self.stored_lines {
                continue;
            }
            texts.truncate(shared.len());
            texts.extend(row.iter().copied().map(text));
            let prepared = self.key.iter().try_for_each(|column| column.prepare(&mut texts));
            prepared.map_err(|error| error.during(format!("cannot insert into {}", self.label)))?;
            let pushed = self.insert.push(texts.iter().map(Option::as_deref));
            pushed.map_err(|error| merging::explain(error, &self.label))?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        let (run, lines) = (self.run, self.lines.max(self.stored_lines));
        let committed = self
            .insert
            .commit_after(move |connection| run.map_or(Ok(()), |run| run.record(connection, lines)));
        Ok(committed.map_err(|error| merging::explain(error, &self.label))?)
    }
}

/// Deletes a run's counts of lines from a SQLite file.
pub(super) fn forget_run(file: &Path, run: &str) -> Result<(), Error> {
    let (address, run) = (Address::of_file(file), run.to_owned());
    let outcome = ConnectionThread::connect(&address)?.call(move |connection| runs::remove(connection, &run));
    Ok(outcome.map_err(|error| error.during(format!("cannot write to {address}")))?)
}

/// PostgreSQL can hold no U+0000, and one on some page must not cost the whole run.
fn text_without_nul(cell: Value<'_>) -> Option<Text<'_>> {
    let text = cell.to_text()?;
    Some(match cell.as_str().is_some() {
        true if text.contains('\0') => text.replace('\0', "\u{fffd}").into(),
        false if text.contains(r"\u0000") => {
            let between_backslashes = text.split(r"\\").map(|part| part.replace(r"\u0000", "\u{fffd}"));
            Vec::from_iter(between_backslashes).join(r"\\").into()
        }
        _ => text,
    })
}
