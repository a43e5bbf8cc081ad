//! The SQL selector.

use scrapec_job::{Batch, Cell, Element, Endpoint};

use super::error::Error;
use super::login;
use super::report::Report;
use super::select::{Select, TakeBatch};
use crate::sql::Query;

/// A batch of long values is handed on before it has its number of rows.
const BATCH_BYTES: usize = 1 << 20;

pub(super) struct QueryRows {
    query: Query,
    /// The element of each column.
    targets: Vec<usize>,
    width: usize,
}

impl QueryRows {
    /// Adds the query's columns to `elements`.
    pub fn start(database: &Endpoint, sql: &str, elements: &mut Vec<Element>) -> Result<QueryRows, Error> {
        let query = Query::start(&login::database(database)?, sql)?;
        let target = |name: &String| {
            let index = elements.iter().position(|element| element.name == *name).unwrap_or_else(|| {
                elements.push(Element { name: name.clone(), is_produced: true });
                elements.len() - 1
            });
            elements[index].is_produced = true;
            index
        };
        Ok(QueryRows { targets: query.columns().iter().map(target).collect(), query, width: elements.len() })
    }
}

impl Select for QueryRows {
    fn advance(&mut self, _: &mut Report, take: &mut TakeBatch<'_>) -> Result<bool, Error> {
        let (mut batch, mut bytes) = (Batch::new(self.width), 0);
        while !batch.is_full() && bytes < BATCH_BYTES {
            let Some(values) = self.query.next_row()? else { return take(batch).map(|()| false) };
            let row = batch.push_row();
            for (&element, value) in self.targets.iter().zip(values) {
                if let Some(value) = value {
                    bytes += value.len();
                    row[element] = Cell::plain(value.clone());
                }
            }
        }
        take(batch).map(|()| true)
    }
}
