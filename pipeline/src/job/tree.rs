//! The tree selector's rows: row k has the k-th value of each location.

use scrapec_job::{Batch, Cell, Code, Element, Mapping};
use scrapec_runtime::stream::Want;
use scrapec_runtime::{Context, Input, Text};

use super::error::Error;
use super::matched::RowAssembler;
use super::queue::Queue;
use super::select::TakeBatch;

/// How many rows that waited are handed over at a time.
const BACKLOG_ROWS: usize = 256;

pub(super) struct TreeRows<'j> {
    code: &'j dyn Code,
    width: usize,
    lists: Vec<List>,
}

struct List {
    mapping: Mapping,
    name: String,
    length: usize,
    /// The values whose row another list may yet reach.
    waiting: Queue,
}

impl<'j> TreeRows<'j> {
    pub fn new(code: &'j dyn Code, mappings: &[Mapping], elements: &[Element]) -> Self {
        let list = |mapping: &Mapping| List {
            mapping: mapping.clone(),
            name: elements[mapping.element].name.clone(),
            length: 0,
            waiting: Queue::default(),
        };
        TreeRows { code, width: elements.len(), lists: mappings.iter().map(list).collect() }
    }

    fn zip(
        &mut self,
        found: Vec<Vec<Text<'_>>>,
        is_last: bool,
        take: &mut TakeBatch<'_>,
    ) -> Result<(), Error> {
        let lengths = self.lists.iter().zip(&found).map(|(list, new)| list.waiting.len() + new.len());
        let complete = if is_last { lengths.max() } else { lengths.min() };
        let count = complete.unwrap_or(0).min(BACKLOG_ROWS + found.iter().map(Vec::len).max().unwrap_or(0));
        self.lists.iter_mut().zip(&found).for_each(|(list, new)| list.length += new.len());

        let mut found = Vec::from_iter(found.into_iter().map(Vec::into_iter));
        let mut batch = Batch::new(self.width);
        for _ in 0..count {
            let row = batch.push_row();
            for (List { mapping, waiting, .. }, new) in self.lists.iter_mut().zip(&mut found) {
                if let Some(text) = waiting.pop()?.map(|text| text.to_owned().into()).or_else(|| new.next()) {
                    row[mapping.element] = Cell { text: Some(text), is_markup: mapping.is_markup };
                }
            }
            if batch.is_full() {
                take(std::mem::replace(&mut batch, Batch::new(self.width)))?;
            }
        }
        for (list, mut rest) in self.lists.iter_mut().zip(found) {
            rest.try_for_each(|text| list.waiting.push(&text))?;
        }
        take(batch)
    }
}

impl RowAssembler for TreeRows<'_> {
    fn want(&self) -> Want {
        Want::Records { lists: (0..self.lists.len()).collect(), fields: false }
    }

    fn window(
        &mut self,
        input: Input<'_>,
        context: &mut Context,
        is_last: bool,
        take: &mut TakeBatch<'_>,
    ) -> Result<Result<(), Error>, scrapec_runtime::Error> {
        self.code.locate(input, context).map(|found| self.zip(found, is_last, take))
    }

    fn drain(&mut self, take: &mut TakeBatch<'_>) -> Result<bool, Error> {
        let has_more = self.lists.iter().any(|list| list.waiting.len() > 0);
        if has_more {
            self.zip(vec![Vec::new(); self.lists.len()], true, take)?;
        }
        Ok(has_more)
    }

    fn remark(&self) -> Option<String> {
        let long = Vec::from_iter(self.lists.iter().filter(|list| list.length > 1));
        long.iter().any(|list| list.length != long[0].length).then(|| {
            let lengths =
                Vec::from_iter(long.iter().map(|list| format!("`{}` has {}", list.name, list.length)));
            format!("the rows may be misaligned, as the lists differ in length: {}", lengths.join(", "))
        })
    }
}
