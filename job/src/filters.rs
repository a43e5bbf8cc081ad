//! Passes batches of rows through a job's filters, and keeps what those remember between batches.

use std::convert::Infallible;

use scrapec_runtime::Error;

use crate::batch::{Batch, Cell};
use crate::code::Code;
use crate::description::Filter;

/// Why the filters cannot go on.
#[derive(Debug)]
pub enum FilterError {
    /// A step failed with an error.
    Steps(Error),
    /// An element that must have one value has two.
    Disagreement {
        /// The element.
        element: usize,
        /// Its first value, and the one that differs.
        values: [String; 2],
    },
}

/// A job's filters, in the course of one run.
pub struct Filters {
    width: usize,
    stages: Vec<Stage>,
}

struct Stage {
    filter: Filter,
    /// How many rows have reached it.
    count: u64,
    /// What a fold has so far.
    folded: Vec<Cell<'static>>,
    /// The values that later rows are compared with.
    first: Vec<Cell<'static>>,
}

impl Filters {
    /// Filters for rows of `width` elements.
    pub fn new(filters: &[Filter], width: usize) -> Filters {
        let row = || vec![Cell::default(); width];
        let stage = |filter: &Filter| Stage { filter: filter.clone(), count: 0, folded: row(), first: row() };
        Filters { width, stages: filters.iter().map(stage).collect() }
    }

    /// Leaves in `batch` the rows that come out of the last filter.
    pub fn apply<'a>(&mut self, batch: &mut Batch<'a>, code: &'a dyn Code) -> Result<(), FilterError> {
        self.stages.iter_mut().try_for_each(|stage| stage.apply(batch, code))
    }

    /// After the last batch, the row that was held back for a fold, if any.
    pub fn finish<'a>(&mut self, code: &'a dyn Code) -> Result<Batch<'a>, FilterError> {
        let mut batch = Batch::new(self.width);
        for stage in &mut self.stages {
            stage.apply(&mut batch, code)?;
            if matches!(stage.filter, Filter::Fold { .. }) && stage.count > 0 {
                let values = stage.folded.drain(..).zip(stage.first.drain(..));
                for (cell, (folded, first)) in batch.push_row().iter_mut().zip(values) {
                    *cell = if folded.text.is_some() { folded } else { first };
                }
            }
        }
        Ok(batch)
    }
}

impl Stage {
    fn apply<'a>(&mut self, batch: &mut Batch<'a>, code: &'a dyn Code) -> Result<(), FilterError> {
        match &self.filter {
            Filter::Steps { stage } => code.filter(*stage, batch).map_err(FilterError::Steps)?,
            Filter::DropEmpty {} => _ = batch.retain(|row| Ok::<_, Infallible>(Cell::any(row))),
            Filter::Number { element } => {
                _ = batch.retain(|row| {
                    row[*element] = Cell::plain(self.count.to_string());
                    self.count += 1;
                    Ok::<_, Infallible>(true)
                })
            }
            Filter::Fold { separator, equal, joined } => batch.retain(|row| {
                self.count += 1;
                joined
                    .iter()
                    .for_each(|&element| append(&mut self.folded[element], separator, &row[element]));
                equal
                    .iter()
                    .try_for_each(|&element| compare(element, &mut self.first[element], &row[element]))?;
                Ok::<_, FilterError>(false)
            })?,
        }
        Ok(())
    }
}

fn append(all: &mut Cell<'static>, separator: &str, part: &Cell<'_>) {
    let Some(text) = &part.text else { return };
    match &mut all.text {
        Some(joined) => {
            joined.to_mut().extend([separator, text]);
            all.is_markup &= part.is_markup;
        }
        None => *all = Cell { text: Some(text.to_string().into()), is_markup: part.is_markup },
    }
}

fn compare(element: usize, first: &mut Cell<'static>, later: &Cell<'_>) -> Result<(), FilterError> {
    match (&first.text, &later.text) {
        (Some(a), Some(b)) if a != b => {
            return Err(FilterError::Disagreement { element, values: [a.to_string(), b.to_string()] });
        }
        (Some(_), Some(_)) => first.is_markup &= later.is_markup,
        _ => append(first, "", later),
    }
    Ok(())
}
