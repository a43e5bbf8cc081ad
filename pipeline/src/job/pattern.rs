//! The pattern selector's rows: the items of a list beside the page's other fields, or the whole result.

use std::mem;

use scrapec_job::{Batch, Cell, pattern_columns};
use scrapec_runtime::extractor::Extractor;
use scrapec_runtime::schema::Columns;
use scrapec_runtime::stream::Want;
use scrapec_runtime::{Context, Input, Text};

use super::error::Error;
use super::matched::RowAssembler;
use super::queue::Queue;
use super::select::TakeBatch;
use crate::rows::{Value, Values, fill_cells};

/// How much of the records that waited is handed over at a time.
const BACKLOG_BYTES: usize = 64 << 10;

/// Precedes the text of a waiting cell, which tells an empty one from an absent one.
const PRESENT: char = '+';

pub(super) struct PatternRows<'j> {
    pattern: &'j dyn Extractor,
    width: usize,
    /// The list's place among the result's parts.
    list: Option<usize>,
    /// They are the first elements: those of the page, and then those of a record.
    columns: Columns,
    /// The value of each column that the page fills. The fields may follow the list, so records wait for them.
    page: Option<Vec<Option<String>>>,
    /// The cells of the records that wait.
    waiting: Queue,
    /// The element that leads to the next page, until there is a row to carry it.
    link: Option<usize>,
    result: Values,
}

impl<'j> PatternRows<'j> {
    pub fn new(pattern: &'j dyn Extractor, list: Option<usize>, width: usize, link: Option<usize>) -> Self {
        let parts = &pattern.extent().parts;
        let columns = pattern_columns(&pattern.schema(), list.map(|part| parts[part].path.as_slice()));
        let page = (list.is_none() || parts.iter().all(|part| part.is_list)).then(Vec::new);
        let (waiting, result) = Default::default();
        PatternRows { pattern, width, list, columns, page, waiting, link, result }
    }

    /// Makes rows of the latest window's result.
    fn add(&mut self, is_last: bool, take: &mut TakeBatch<'_>) -> Result<(), Error> {
        let (result, Columns { list, shared, .. }) = (self.result.at(0), &self.columns);
        let mut cells = vec![Value::NULL; list.len()];
        let fill = |part, value, cells: &mut [_]| {
            _ = self.columns.part(part).inspect(|route| fill_cells(route, value, cells))
        };
        if is_last && self.page.is_none() {
            fill("page", result, &mut cells);
            self.page = Some(cells[..*shared].iter().map(|cell| cell.to_text().map(String::from)).collect());
        }
        let items = self.list.map_or(Value::NULL, |part| result.get(&self.pattern.extent().parts[part].path));
        let page = self.page.as_deref().filter(|_| self.waiting.len() == 0);
        let (mut batch, mut text) = (Batch::new(self.width), String::new());
        for record in items.items().chain((self.list.is_none() && is_last).then_some(result)) {
            self.link = None;
            cells[*shared..].fill(Value::NULL);
            fill("data", record, &mut cells);
            let texts = cells[*shared..].iter().map(|cell| cell.to_text());
            let Some(page) = page else {
                for cell in texts {
                    text.clear();
                    text.extend(cell.as_ref().map(|_| PRESENT));
                    text.push_str(cell.as_deref().unwrap_or_default());
                    self.waiting.push(&text)?;
                }
                continue;
            };
            start_row(&mut batch, page)[*shared..]
                .iter_mut()
                .zip(texts)
                .for_each(|(cell, text)| cell.text = text);
            if batch.is_full() {
                take(mem::replace(&mut batch, Batch::new(self.width)))?;
            }
        }
        take(batch)
    }
}

/// Appends a row that has the page's cells.
fn start_row<'t, 'a>(batch: &'t mut Batch<'a>, page: &'a [Option<String>]) -> &'t mut [Cell<'a>] {
    let row = batch.push_row();
    row.iter_mut().zip(page).for_each(|(cell, text)| cell.text = text.as_deref().map(Text::from));
    row
}

impl RowAssembler for PatternRows<'_> {
    fn want(&self) -> Want {
        self.list
            .map_or(Want::Result, |part| Want::Records { lists: vec![part], fields: self.page.is_none() })
    }

    fn window(
        &mut self,
        input: Input<'_>,
        context: &mut Context,
        is_last: bool,
        take: &mut TakeBatch<'_>,
    ) -> Result<Result<(), Error>, scrapec_runtime::Error> {
        self.result.clear();
        self.pattern.extract(input, context, &mut |event| self.result.push(event))?;
        Ok(self.add(is_last, take))
    }

    fn drain(&mut self, take: &mut TakeBatch<'_>) -> Result<bool, Error> {
        let (mut batch, mut bytes) = (Batch::new(self.width), 0);
        while self.waiting.len() > 0 && bytes < BACKLOG_BYTES && !batch.is_full() {
            let row = start_row(&mut batch, self.page.as_deref().unwrap_or_default());
            for cell in &mut row[self.columns.shared..self.columns.list.len()] {
                let text = self.waiting.pop()?.unwrap_or_default();
                bytes += text.len();
                cell.text = text.strip_prefix(PRESENT).map(|text| text.to_owned().into());
            }
        }
        take(batch)?;

        if let Some(element) = self.link.take()
            && let Some(link) = self
                .page
                .as_ref()
                .and_then(|page| page.get(element)?.as_deref())
                .filter(|link| !link.is_empty())
        {
            let mut batch = Batch::new(self.width);
            batch.push_row()[element] = Cell::plain(link);
            take(batch)?;
        }
        Ok(self.waiting.len() > 0)
    }
}
