//! Sends rows to a job's target, which is not opened before the first row.

use scrapec_job::{Batch, Element, Export, Style};

use super::error::Error;
use super::files::{FilePerRow, OneFile};
use super::login;
use super::style::Writer;
use crate::sql::{Address, Insert};

pub(super) enum Exporter<'j> {
    File(OneFile<'j>),
    FilePerRow(FilePerRow<'j>),
    Table { address: Address, table: &'j str, fields: &'j str, elements: &'j [usize], insert: Option<Insert> },
}

/// Makes an exporter once all the elements are known, which with a query is only after that has started.
pub(super) type MakeExporter<'j> = Box<dyn FnOnce(&[Element]) -> Result<Exporter<'j>, Error> + 'j>;

/// Finds what is wrong with a database's address, and touches nothing.
pub(super) fn prepare(export: &Export) -> Result<MakeExporter<'_>, Error> {
    Ok(match export {
        Export::File { path, style } => {
            Box::new(|all| Ok(Exporter::File(OneFile::new(path, Writer::new(style, all)?))))
        }
        Export::FilePerRow { prefix, element, postfix, style } => Box::new(|all| {
            Ok(Exporter::FilePerRow(FilePerRow::new(prefix, *element, postfix, Writer::new(style, all)?)))
        }),
        Export::Table { database, table, fields, elements } => {
            let address = login::database(database)?;
            Box::new(|_| Ok(Exporter::Table { address, table, fields, elements, insert: None }))
        }
    })
}

pub(super) fn drop_formula_guard(export: &mut Export) {
    if let Export::File { style, .. } | Export::FilePerRow { style, .. } = export
        && let Style::Csv { escapes, .. } = style
    {
        *escapes = false;
    }
}

impl Exporter<'_> {
    pub fn write(&mut self, rows: &Batch<'_>) -> Result<(), Error> {
        match self {
            Exporter::File(file) => file.write(rows),
            Exporter::FilePerRow(files) => files.write(rows),
            Exporter::Table { address, table, fields, elements, insert } => {
                let insert = match insert {
                    Some(insert) => insert,
                    None => insert.insert(Insert::begin(address, table, fields, elements.len())?),
                };
                Ok(rows
                    .rows()
                    .try_for_each(|row| insert.push(elements.iter().map(|&one| row[one].text.as_deref())))?)
            }
        }
    }

    /// Changes the target, if there was any row. Dropping the exporter leaves it as it was.
    pub fn commit(self) -> Result<(), Error> {
        match self {
            Exporter::File(file) => file.commit(),
            Exporter::FilePerRow(files) => files.commit(),
            Exporter::Table { insert, .. } => Ok(insert.map_or(Ok(()), Insert::commit)?),
        }
    }
}
