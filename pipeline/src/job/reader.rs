//! Takes rows from a job's source, and passes them through its filters.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use scrapec_job::{Batch, Code, DocumentSource, Element, FilterError, Filters, Import, Job, Selector};
use scrapec_runtime::Context;

use super::blank_rows::BlankRows;
use super::cache::Cache;
use super::csv::CsvRows;
use super::document::Document;
use super::error::{Cause, Error};
use super::import::Importer;
use super::matched::{MakeAssembler, MatchedRows};
use super::options::Options;
use super::pattern::PatternRows;
use super::query::QueryRows;
use super::report::Report;
use super::select::{Select, TakeBatch};
use super::tree::TreeRows;

pub(super) struct Reader<'j> {
    code: &'j dyn Code,
    elements: Vec<Element>,
    current: Option<Box<dyn Select + 'j>>,
    pending: Option<PendingDocuments>,
    /// The element that leads to the next page, and its first value on this one.
    link: Option<(usize, Option<String>)>,
    filters: Filters,
    /// A source with only blank rows counts as empty, and so do filters that leave only such rows.
    imported: BlankRows,
    filtered: BlankRows,
    report: Report,
}

/// The documents that are still to come, and how to select from them.
struct PendingDocuments {
    importer: Importer,
    selector: Selector,
    encoding: Option<&'static Encoding>,
    context: Context,
    buffered: bool,
}

impl<'j> Reader<'j> {
    pub fn open(code: &'j dyn Code, job: &Job, options: Options) -> Result<Self, Error> {
        let mut elements = job.elements.clone();
        let (mut current, mut pending, mut link) = (None, None, None);
        let mut report = Report::default();
        match &job.import {
            Import::Query { database, sql } => {
                current = Some(Box::new(QueryRows::start(database, sql, &mut elements)?) as _)
            }
            Import::Documents { source, encoding, selector } => {
                // Only a pattern can follow a link from a file.
                let fetches = !matches!(source, DocumentSource::File { .. })
                    || matches!(selector, Selector::Pattern { .. });
                let session = fetches
                    .then(|| options.session.build().map(Arc::new))
                    .transpose()
                    .map_err(Cause::Setup)?;
                let cache = Cache::new(options.cache, options.refresh, options.max_download);
                let encoding = encoding.as_ref().and_then(|label| Encoding::for_label(label.as_bytes()));
                pending = Some(PendingDocuments {
                    importer: Importer::new(source, selector, encoding, session.clone(), cache, &mut report)?,
                    selector: selector.clone(),
                    encoding,
                    context: session
                        .into_iter()
                        .fold(options.context, |context, session| context.fetcher(session)),
                    buffered: options.buffered,
                });
                if let DocumentSource::Pages { next, .. } = source {
                    link = Some((*next, None));
                }
            }
        }
        let (filters, blank_rows) =
            (Filters::new(&job.filters, elements.len()), BlankRows::new(elements.len()));
        Ok(Reader {
            code,
            elements,
            current,
            pending,
            link,
            filters,
            imported: blank_rows,
            filtered: blank_rows,
            report,
        })
    }

    /// Those of the job, and then the further columns of its query.
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    pub fn report(&self) -> Report {
        Report { rows: self.filtered.passed, ..self.report.clone() }
    }

    /// Hands over some rows, and says whether there may be more. It is not to be called after that.
    pub fn advance(&mut self, take: &mut TakeBatch<'_>) -> Result<bool, Error> {
        if self.current.is_none()
            && let Some(pending) = &mut self.pending
        {
            let link = self.link.as_mut().and_then(|(_, link)| link.take());
            let document = pending.importer.next(link.as_deref(), &pending.context, &mut self.report)?;
            let next = self.link.as_ref().map(|&(element, _)| element);
            let select = |document| pending.select(document, self.code, &self.elements, next);
            self.current = document.map(select).transpose()?;
        }
        let Reader { code, elements, current, link, filters, imported, filtered, report, .. } = self;
        let failure = |error| filter_failure(error, elements);
        let Some(select) = current else {
            filtered.pass(filters.finish(*code).map_err(failure)?, take)?;
            self.pending.take().map_or(Ok(()), |pending| pending.importer.finish())?;
            return Ok(false);
        };
        let has_more = select.advance(report, &mut |batch| {
            if let Some((element, link @ None)) = link {
                let mut values = batch.rows().filter_map(|row| row[*element].text.as_deref());
                *link = values.find(|value| !value.is_empty()).map(str::to_owned);
            }
            imported.pass(batch, &mut |batch| {
                // The filters may put in text that lives only as long as the job.
                let mut batch: Batch<'_> = batch;
                filters.apply(&mut batch, *code).map_err(failure)?;
                filtered.pass(batch, take)
            })
        })?;
        current.take_if(|_| !has_more);
        Ok(true)
    }
}

impl PendingDocuments {
    fn select<'j>(
        &self,
        document: Document,
        code: &'j dyn Code,
        elements: &[Element],
        link: Option<usize>,
    ) -> Result<Box<dyn Select + 'j>, Error> {
        let (width, elements) = (elements.len(), elements.to_vec());
        let selector =
            move || code.selector().expect("a job that selects from markup or JSON has a plan for it");
        let start: MakeAssembler<'j> = match self.selector.clone() {
            Selector::Csv { separator, columns } => {
                return Ok(Box::new(CsvRows::new(
                    document,
                    self.encoding.unwrap_or(UTF_8),
                    &separator,
                    &columns,
                    width,
                )));
            }
            Selector::Tree { mappings } => {
                Box::new(move || Box::new(TreeRows::new(code, &mappings, &elements)))
            }
            Selector::Pattern { list } => {
                Box::new(move || Box::new(PatternRows::new(selector(), list, width, link)))
            }
        };
        let context = document.url.iter().fold(self.context.clone(), Context::base_url);
        Ok(Box::new(MatchedRows::new(
            document,
            start,
            context,
            (!self.buffered).then(|| selector().extent()),
        )?))
    }
}

fn filter_failure(error: FilterError, elements: &[Element]) -> Error {
    match error {
        FilterError::Steps(error) => Error::other(error),
        FilterError::Disagreement { element, values: [first, other] } => Cause::Unequal {
            element: elements[element].name.clone(),
            first: format!("{first:.80}"),
            other: format!("{other:.80}"),
        }
        .into(),
    }
}
