//! Where results go, chosen by the name given to `-o`.

mod csv;
mod error;
mod file;
mod layout;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod spark;
mod table;
mod tabular;
mod target;

use std::io::Write;

pub use error::Error;
use file::File;
pub use layout::Layout;
pub use options::SinkOptions;
use scrapec_runtime::schema::Form;
#[doc(hidden)]
pub use spark::spark_schema;
use tabular::Tabular;
use target::{Format, Target};

use crate::rows::RowBatch;

/// An output that changes only on [`finish`](Self::finish). Dropping it leaves a file or a table's rows as they were.
pub struct Sink {
    writer: Writer,
    name: String,
}

enum Writer {
    Verbatim(Box<File>),
    Tabular(Tabular),
}

impl Sink {
    /// Opens the output, and checks all that can be checked before the first row.
    ///
    /// A table is called `default_table` unless the options name it. With a `run`, it remembers how many of that
    /// run's lines it holds and skips as many, so all of a run's lines can be written again and again.
    pub fn open(
        options: &SinkOptions,
        layout: &Layout,
        default_table: &str,
        run: Option<&str>,
    ) -> Result<Sink, Error> {
        let (target, name) = (options.target()?, options.name());
        let writer = match target {
            Target::Database(address) => Writer::Tabular(Tabular::new(layout, Form::Flat, |columns| {
                table::Table::open(&address, options, &columns.list, default_table, run)
            })?),
            _ if !options.key.is_empty() || options.table.is_some() => {
                return Err(Error::mistake(format!(
                    "--key and --table need a database as the output, such as -o out.db, and {name} is none"
                )));
            }
            Target::Stdout => Writer::Verbatim(Box::new(file::stdout())),
            Target::File(path, format, compression) => {
                let create = || file::create(path, compression).map_err(Error::from);
                let writer = match format {
                    Format::JsonLines => create().map(Box::new).map(Writer::Verbatim),
                    Format::Separated(separator) => {
                        let style = csv::Style { separator, guards_formulas: !options.csv_raw };
                        Tabular::new(layout, Form::Untyped, |columns| {
                            csv::Csv::start(create()?, &columns.list, style)
                        })
                        .map(Writer::Tabular)
                    }
                    #[cfg(feature = "parquet")]
                    Format::Parquet => Tabular::new(layout, Form::Nested, |columns| {
                        parquet::Parquet::start(create()?, columns)
                    })
                    .map(Writer::Tabular),
                    #[cfg(not(feature = "parquet"))]
                    Format::Parquet => {
                        return Err(Error::mistake(
                            "this program cannot write Parquet: build it with `scrapec build --with parquet`, \
                             or with scrapec's feature `parquet`",
                        ));
                    }
                };
                writer.map_err(|error| error.writing_to(&name))?
            }
        };
        Ok(Sink { writer, name })
    }

    /// Takes JSON lines, which may be cut anywhere.
    pub fn write(&mut self, lines: &[u8]) -> Result<(), Error> {
        let outcome = match &mut self.writer {
            Writer::Verbatim(file) => file.write_all(lines).map_err(Error::from),
            Writer::Tabular(table) => table.write_lines(lines),
        };
        outcome.map_err(|error| error.writing_to(&self.name))
    }

    /// Takes a run's rows. They are typed only if the output has columns.
    pub(crate) fn write_batch(&mut self, batch: &RowBatch) -> Result<(), Error> {
        match &mut self.writer {
            Writer::Tabular(table) => table.write_rows(batch).map_err(|error| error.writing_to(&self.name)),
            Writer::Verbatim(_) => self.write(&batch.lines),
        }
    }

    /// Passes on what is buffered, if a reader may be waiting for it.
    pub fn flush(&mut self) -> Result<(), Error> {
        let Writer::Verbatim(file) = &mut self.writer else { return Ok(()) };
        file::show(file).map_err(|error| Error::from(error).writing_to(&self.name))
    }

    /// Puts the file in place, or commits the rows.
    pub fn finish(self) -> Result<(), Error> {
        let outcome = match self.writer {
            Writer::Verbatim(file) => file::commit(*file).map_err(Error::from),
            Writer::Tabular(table) => table.finish(),
        };
        outcome.map_err(|error| error.writing_to(&self.name))
    }
}

/// Removes what a SQLite output keeps about a run that will never be replayed. Other outputs stay as they are.
pub(crate) fn forget_run(options: &SinkOptions, run: &str) -> Result<(), Error> {
    options.sqlite_file().filter(|file| file.exists()).map_or(Ok(()), |file| table::forget_run(&file, run))
}
