//! The pattern selector's rows: the items of a list beside the page's other fields, or the whole result.

use scrapec_job::{Cell, Code, Table, pattern_columns};
use scrapec_runtime::json::{self, Json};
use scrapec_runtime::schema::{Columns, text_of};
use scrapec_runtime::stream::Want;
use scrapec_runtime::{Context, Input};

use super::Error;
use super::matched::Assemble;
use super::queue::Queue;
use super::reader::Take;

/// How much of the records that waited is handed over at a time.
const BACKLOG_BYTES: usize = 64 << 10;

pub(super) struct Records<'j> {
    code: &'j dyn Code,
    width: usize,
    /// The list's place among the result's parts.
    list: Option<usize>,
    /// They are the first elements.
    columns: Columns,
    /// The value of each column that the page fills. The fields may follow the list, so records wait for them.
    page: Option<Vec<Option<String>>>,
    waiting: Queue,
    /// The element that leads to the next page, until there is a row to carry it.
    link: Option<usize>,
}

impl<'j> Records<'j> {
    pub fn new(code: &'j dyn Code, list: Option<usize>, width: usize, link: Option<usize>) -> Self {
        let parts = &code.extent().parts;
        let columns = pattern_columns(&code.schema(), list.map(|part| parts[part].path.as_slice()));
        let page = (list.is_none() || parts.iter().all(|part| part.is_list)).then(Vec::new);
        Records { code, width, list, columns, page, waiting: Queue::default(), link }
    }

    fn add(&mut self, result: &Json<'_>, is_last: bool, take: &mut Take<'_>) -> Result<(), Error> {
        let Some(part) = self.list else { return self.hand_over(is_last.then(|| result.clone()), take) };
        if is_last && self.page.is_none() {
            let mut cells = vec![Json::MISSING; self.columns.list.len()];
            self.columns.fill("page", result.clone(), &mut cells);
            self.page = Some(cells.iter().map(|cell| text_of(cell).map(String::from)).collect());
        }
        let path = &self.code.extent().parts[part].path;
        let mut records =
            json::elements(&path.iter().fold(result.clone(), |value, key| json::member(&value, key)));
        if self.page.is_some() && self.waiting.len() == 0 {
            return self.hand_over(records, take);
        }
        records.try_for_each(|record| self.waiting.push(&json::spelling(&record).unwrap_or("null".into())))
    }

    fn hand_over<'a>(
        &mut self,
        records: impl IntoIterator<Item = Json<'a>>,
        take: &mut Take<'_>,
    ) -> Result<(), Error> {
        let (page, mut table) = (self.page.as_deref().unwrap_or_default(), Table::new(self.width));
        let mut cells = vec![Json::MISSING; self.columns.list.len()];
        for record in records {
            self.link = None;
            cells.fill(Json::MISSING);
            self.columns.fill("data", record, &mut cells);
            for (index, (cell, value)) in table.push_row().iter_mut().zip(&cells).enumerate() {
                cell.text = text_of(value).or_else(|| Some(page.get(index)?.as_deref()?.into()));
            }
            if table.is_full() {
                take(std::mem::replace(&mut table, Table::new(self.width)))?;
            }
        }
        take(table)
    }
}

impl Assemble for Records<'_> {
    fn want(&self) -> Want {
        self.list
            .map_or(Want::Result, |part| Want::Records { lists: vec![part], fields: self.page.is_none() })
    }

    fn window(
        &mut self,
        input: Input<'_>,
        context: &mut Context,
        is_last: bool,
        take: &mut Take<'_>,
    ) -> Result<Result<(), Error>, scrapec_runtime::Error> {
        let result = self.code.extract(input, context)?;
        Ok(self.add(&json::read(result.as_str().into(), context), is_last, take))
    }

    fn drain(&mut self, take: &mut Take<'_>) -> Result<bool, Error> {
        let mut backlog = String::from("[");
        while backlog.len() < BACKLOG_BYTES
            && let Some(record) = self.waiting.pop()?
        {
            backlog.extend([record, ","]);
        }
        self.hand_over(json::elements(&json::read(backlog.as_str().into(), &Context::new())), take)?;

        if let Some(element) = self.link.take()
            && let Some(link) = self
                .page
                .as_ref()
                .and_then(|page| page.get(element)?.as_deref())
                .filter(|link| !link.is_empty())
        {
            let mut table = Table::new(self.width);
            table.push_row()[element] = Cell::plain(link);
            take(table)?;
        }
        Ok(self.waiting.len() > 0)
    }
}
