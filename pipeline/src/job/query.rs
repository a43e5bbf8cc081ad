//! The SQL selector.

use scrapec_job::{Cell, Element, Login, Table};

use super::reader::{Select, Take};
use super::{Error, Report, login};
use crate::sql::Query;

/// A batch of long values is handed on before it has its number of rows.
const BATCH_BYTES: usize = 1 << 20;

pub(super) struct Selected {
    query: Query,
    /// The element of each column.
    targets: Vec<usize>,
    width: usize,
}

impl Selected {
    /// Adds the query's columns to `elements`.
    pub fn start(database: &Login, sql: &str, elements: &mut Vec<Element>) -> Result<Selected, Error> {
        let query = Query::start(&login::database(database)?, sql)?;
        let target = |name: &String| {
            let index = elements.iter().position(|element| element.name == *name).unwrap_or_else(|| {
                elements.push(Element { name: name.clone(), is_produced: true });
                elements.len() - 1
            });
            elements[index].is_produced = true;
            index
        };
        Ok(Selected { targets: query.columns().iter().map(target).collect(), query, width: elements.len() })
    }
}

impl Select for Selected {
    fn advance(&mut self, _: &mut Report, take: &mut Take<'_>) -> Result<bool, Error> {
        let (mut table, mut bytes) = (Table::new(self.width), 0);
        while !table.is_full() && bytes < BATCH_BYTES {
            let Some(values) = self.query.next_row()? else { return take(table).map(|()| false) };
            let row = table.push_row();
            for (&element, value) in self.targets.iter().zip(values) {
                if let Some(value) = value {
                    bytes += value.len();
                    row[element] = Cell::plain(value.clone());
                }
            }
        }
        take(table).map(|()| true)
    }
}
