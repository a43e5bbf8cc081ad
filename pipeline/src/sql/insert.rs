//! Appends rows to a table, in batches and in one transaction.

use std::sync::Arc;

use super::address::Address;
use super::batch::Batch;
use super::connection::Connection;
use super::connection_thread::ConnectionThread;
use super::error::{Cause, Error};
use super::names;
use super::statement::{InsertTarget, Statement};

/// Well under every database's limit on placeholders. Larger batches measure no faster.
const BATCH_VALUES: usize = 8192;
/// Half of the smallest packet limit that MySQL has had by default.
const BATCH_BYTES: usize = 512 << 10;

/// Rows on their way into a table. Dropping it rolls them back.
pub struct Insert {
    database: ConnectionThread,
    statement: Statement,
    /// The SQL for a full batch.
    full: Arc<str>,
    full_rows: usize,
    batch: Batch,
    rows_sent: usize,
    /// The table and its database, for messages.
    label: Arc<str>,
    /// An absent value is NULL in text columns too.
    keeps_null: bool,
}

impl Insert {
    /// Opens a transaction on an existing table. `table` and `field_names` are SQL text.
    pub fn begin(
        address: &Address,
        table: &str,
        field_names: &str,
        values_per_row: usize,
    ) -> Result<Insert, Error> {
        let fields = names::split(field_names, ',').len();
        if fields != values_per_row {
            let (table, names) = (table.to_owned(), field_names.to_owned());
            return Err(Cause::WrongWidth { table, values: values_per_row, fields, names }.into());
        }
        let mut database = ConnectionThread::connect(address)?;
        database
            .call(|connection| connection.begin())
            .map_err(|error| error.during(format!("cannot write to {address}")))?;
        let (table, fields) = (table.to_owned(), field_names.to_owned());
        let target = InsertTarget {
            table,
            fields,
            width: values_per_row,
            key: Vec::new(),
            on_conflict: String::new(),
        };
        Ok(Insert { keeps_null: false, ..Insert::within(database, address, target)? })
    }

    /// Goes on in the transaction that `database` has open.
    pub(crate) fn within(
        mut database: ConnectionThread,
        address: &Address,
        target: InsertTarget,
    ) -> Result<Insert, Error> {
        let label: Arc<str> = format!("{} in {address}", target.table).into();
        let full_rows = (BATCH_VALUES / target.width).max(1);
        let statement = database
            .call(move |connection| connection.plan(target))
            .map_err(|error| error.during(format!("cannot insert into {label}")))?;
        let full = statement.sql(full_rows).into();
        let batch = Batch::default();
        Ok(Insert { database, statement, full, full_rows, batch, rows_sent: 0, label, keeps_null: true })
    }

    /// Adds a row. An absent value is empty text, except in a number, boolean, date or time column, where it
    /// and an empty value are NULL. The database may refuse a row as late as [`flush`](Self::flush).
    pub fn push<'v>(&mut self, mut row: impl Iterator<Item = Option<&'v str>>) -> Result<(), Error> {
        let width = self.statement.target.width;
        for (index, conversion) in self.statement.conversions.iter().enumerate() {
            match row.next().flatten() {
                None if self.keeps_null => self.batch.push(None),
                value => match conversion.apply(value) {
                    Ok(value) => self.batch.push(value.as_deref()),
                    Err(error) => return self.refuse(index, error),
                },
            }
        }
        if self.batch.count() == self.full_rows * width || self.batch.bytes() >= BATCH_BYTES {
            self.send_batch()?;
        }
        Ok(())
    }

    /// Waits until the database has accepted every row so far. They stay uncommitted.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.send_batch()?;
        self.database.call(|_| Ok(()))
    }

    /// Makes the rows permanent. An error says whether none was stored, or the outcome is unknown.
    pub fn commit(self) -> Result<(), Error> {
        self.commit_after(|_| Ok(()))
    }

    /// Commits, with `last` as the transaction's last step.
    pub(crate) fn commit_after(
        mut self,
        last: impl FnOnce(&mut dyn Connection) -> Result<(), Error> + Send + 'static,
    ) -> Result<(), Error> {
        self.flush()?;
        let outcome =
            self.database.call(last).and_then(|()| self.database.call(|connection| connection.commit()));
        outcome.map_err(|error| error.during(&self.label))
    }

    /// Ends the transaction, as the database would have.
    fn refuse(&mut self, field: usize, error: Error) -> Result<(), Error> {
        let InsertTarget { fields, width, .. } = &self.statement.target;
        let (row, field) =
            (self.rows_sent + self.batch.count() / width + 1, &names::split(fields, ',')[field]);
        let error = error.during(format!("cannot insert row {row} into {}: {field}", self.label));
        self.database.call(|_| Err(error))
    }

    fn send_batch(&mut self) -> Result<(), Error> {
        let width = self.statement.target.width;
        let (first, rows) = (self.rows_sent + 1, self.batch.count() / width);
        if rows == 0 {
            return Ok(());
        }
        self.rows_sent += rows;
        let (last, is_full, label) = (self.rows_sent, rows == self.full_rows, self.label.clone());
        let sql = if is_full { self.full.clone() } else { self.statement.sql(rows).into() };
        let next = self.batch.successor();
        let batch = std::mem::replace(&mut self.batch, next);
        self.database.send(move |connection| {
            let outcome = connection.insert(sql, &batch, width, is_full);
            outcome
                .map_err(|error| error.during(format!("cannot insert rows {first} to {last} into {label}")))
        })
    }
}
