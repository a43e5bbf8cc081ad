//! Reads a query's rows.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

use super::address::Address;
use super::connection::{Connection, Engine};
use super::connection_thread::ConnectionThread;
use super::error::{Cause, Error};

const BUFFER_BYTES: usize = 64 << 10;
/// Rows travel as each value's length and then its bytes. This length stands for NULL.
const NULL: u32 = u32::MAX;

/// The rows of a query, one at a time, in each database's own text form.
pub struct Query {
    columns: Vec<String>,
    row: Vec<Option<String>>,
    values: BufReader<Box<dyn Read + Send>>,
    database: ConnectionThread,
    label: String,
}

impl Query {
    /// Starts one statement that gives rows. It sees the database as it is now.
    pub fn start(address: &Address, sql: &str) -> Result<Query, Error> {
        let label = format!("the query of {address} failed");
        let sql = sql.trim_end_matches(|c: char| c == ';' || c.is_whitespace()).to_owned();
        let mut database = ConnectionThread::connect(address)?;
        let (columns, values) =
            open(&mut database, sql, address.path().is_some()).map_err(|error| error.during(&label))?;
        let values = BufReader::with_capacity(BUFFER_BYTES, values);
        Ok(Query { row: vec![None; columns.len()], columns, values, database, label })
    }

    /// The labels of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The next row, with `None` for NULL.
    pub fn next_row(&mut self) -> Result<Option<&[Option<String>]>, Error> {
        match self.read_row() {
            Ok(is_read) => Ok(is_read.then_some(&self.row)),
            Err(error) => Err(error.during(&self.label)),
        }
    }

    fn read_row(&mut self) -> Result<bool, Error> {
        if self.values.fill_buf()?.is_empty() {
            return self.database.finish().map(|()| false);
        }
        for (cell, column) in self.row.iter_mut().zip(&self.columns) {
            let bytes = match read_value(&mut self.values, cell.take().unwrap_or_default().into_bytes()) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return self.database.finish().and(Err(error.into()));
                }
                bytes => bytes?,
            };
            *cell = bytes.map(String::from_utf8).transpose().map_err(|_| Cause::NotText(column.clone()))?;
        }
        Ok(true)
    }
}

impl Drop for Query {
    fn drop(&mut self) {
        self.database.abandon();
    }
}

fn open(
    database: &mut ConnectionThread,
    sql: String,
    is_file: bool,
) -> Result<(Vec<String>, Box<dyn Read + Send>), Error> {
    let described = sql.clone();
    let columns = database.call(move |connection| {
        match connection.engine() {
            Engine::Sqlite => connection.execute("PRAGMA query_only = ON")?,
            // By default the server hangs up on a reader that pauses for a minute.
            Engine::MySql => connection.execute("SET net_write_timeout = 86400")?,
            Engine::Postgres => {}
        }
        connection.describe(&described)
    })?;
    let width = columns.len();
    if width == 0 {
        return Err(Cause::NoColumns.into());
    }
    if is_file {
        // An open query would lock out a writer of the same file, such as this job's own exporter.
        let mut spool = database.call(move |connection| {
            let mut spool = tempfile::spooled_tempfile(1 << 20);
            write_values(connection, &sql, width, &mut spool).map(|()| spool)
        })?;
        database.finish()?;
        spool.rewind()?;
        return Ok((columns, Box::new(spool)));
    }
    let (reader, writer) = io::pipe()?;
    database.send(move |connection| write_values(connection, &sql, width, writer))?;
    Ok((columns, Box::new(reader)))
}

fn write_values(
    connection: &mut dyn Connection,
    sql: &str,
    width: usize,
    out: impl Write,
) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    let unkept = |error| Error::from(error).during("cannot keep its rows in the temporary folder");
    connection.stream(sql, width, &mut |value| {
        // No database has values of over 2 GB.
        let length = value.map_or(NULL, |bytes| bytes.len() as u32);
        out.write_all(&length.to_ne_bytes())
            .and_then(|()| out.write_all(value.unwrap_or_default()))
            .map_err(unkept)
    })?;
    out.flush().map_err(unkept)
}

fn read_value(values: &mut impl Read, mut buffer: Vec<u8>) -> io::Result<Option<Vec<u8>>> {
    let mut length = [0; 4];
    values.read_exact(&mut length)?;
    match u32::from_ne_bytes(length) {
        NULL => Ok(None),
        length => {
            buffer.resize(length as usize, 0);
            values.read_exact(&mut buffer).map(|()| Some(buffer))
        }
    }
}
