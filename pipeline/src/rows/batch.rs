//! The rows of some pages, on their way from the thread that extracted them to the output.

use scrapec_runtime::extractor::Event;

use super::value::{Value, Values};

/// A run fills either `lines` or the typed rows, never both.
#[derive(Clone, Default)]
pub(crate) struct RowBatch {
    /// Lines of JSON, each with its newline, for a JSON output or a spool.
    pub(crate) lines: Vec<u8>,
    values: Values,
    /// For each page, the positions in `values` of its result and its provenance.
    pages: Vec<([usize; 2], Data)>,
}

/// Which rows a page's result gives.
#[derive(Clone, Copy)]
pub(crate) enum Data {
    /// One, with all of the result.
    Whole,
    /// One for each record. Their list is so many positions after the result.
    Records(usize),
    /// One, with no data.
    Missing,
}

/// The rows of one page.
pub(crate) struct PageRows<'a, D> {
    /// An object that says where the page came from.
    pub(crate) provenance: Value<'a>,
    pub(crate) result: Value<'a>,
    /// The data of each row.
    pub(crate) data: D,
}

impl RowBatch {
    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.pages.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.lines.clear();
        self.values.clear();
        self.pages.clear();
    }

    /// How much memory it holds.
    pub(crate) fn capacity(&self) -> usize {
        self.lines.capacity() + self.values.capacity()
    }

    /// Takes the only value out of `result`, as that of a page with at least one row.
    /// `provenance` gives the members of that object.
    pub(crate) fn add_page<'e>(
        &mut self,
        result: &mut Values,
        data: Data,
        provenance: impl Iterator<Item = Event<'e>>,
    ) {
        let start = self.values.end();
        self.values.append(result);
        self.pages.push(([start, self.values.end()], data));
        self.values.push(Event::StartObject);
        provenance.for_each(|event| self.values.push(event));
        self.values.push(Event::EndObject);
    }

    /// Moves the rows of `other` to the end.
    pub(crate) fn append(&mut self, other: &mut RowBatch) {
        let shift = self.values.end();
        self.lines.append(&mut other.lines);
        self.values.append(&mut other.values);
        self.pages
            .extend(other.pages.drain(..).map(|(positions, data)| (positions.map(|at| at + shift), data)));
    }

    pub(crate) fn pages(&self) -> impl Iterator<Item = PageRows<'_, impl Iterator<Item = Value<'_>>>> {
        self.pages.iter().map(|&([start, provenance], data)| {
            let result = self.values.at(start);
            let (list, only) = match data {
                Data::Whole => (Value::NULL, Some(result)),
                Data::Records(offset) => (self.values.at(start + offset), None),
                Data::Missing => (Value::NULL, Some(Value::NULL)),
            };
            PageRows { provenance: self.values.at(provenance), result, data: list.items().chain(only) }
        })
    }
}
