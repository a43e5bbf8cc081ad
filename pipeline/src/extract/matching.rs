//! What is done with a pattern's result for one document: it is counted, checked and turned into rows.

use scrapec_runtime::extractor::{Event, Extractor};
use scrapec_runtime::{Context, Error, Input};

use super::report::{Failure, Outcome, Provenance, Report};
use super::shape::Shape;
use super::warnings;
use crate::rows::{JsonWriter, Value, Values};

pub(crate) type Inspect<'i> = dyn FnMut(Value<'_>) + 'i;

pub(super) enum Mode {
    /// The result is kept until the document is done.
    Whole,
    /// The result is written as its line at once, so that a large one is not held twice.
    DirectJson,
    /// Each window gives new records of the list with this name, and there have been so many.
    Records { list: String, count: usize },
}

/// A document that is being matched, whole or window by window.
pub(super) struct Matching<'a> {
    pub(super) extractor: &'a dyn Extractor,
    pub(super) shape: &'a Shape,
    pub(super) from: &'a Provenance<'a>,
    pub(super) mode: Mode,
    /// That of the latest window.
    pub(super) result: &'a mut Values,
    pub(super) report: &'a mut Report,
}

impl Matching<'_> {
    /// Runs the pattern. Unless records are streamed, only the last window's result counts.
    pub(super) fn window(&mut self, input: Input<'_>, context: &mut Context) -> Result<(), Error> {
        let Matching { extractor, shape, from, mode, result, report: Report { rows, fields, .. } } = self;
        if let Mode::DirectJson = mode {
            rows.clear();
            fields.clear();
            fields.start(None);
            shape.start_line(Value::NULL, from, &mut rows.lines);
            let (mut writer, counts_fields) = (JsonWriter::new(&mut rows.lines), shape.counts_fields);
            extractor.extract(input, context, &mut |event| {
                writer.push(event);
                if counts_fields {
                    fields.push(event);
                }
            })?;
            shape.end_line(&mut rows.lines);
            return Ok(());
        }
        result.clear();
        extractor.extract(input, context, &mut |event| result.push(event))?;
        if let Mode::Records { list, count } = mode {
            let records = result.at(0).get(shape.records.as_deref().unwrap_or_default()).items();
            for record in records {
                if shape.counts_fields {
                    if *count == 0 {
                        fields.start(Some(list.as_str()).filter(|list| !list.is_empty()));
                    }
                    record.emit(&mut |event| fields.push(event));
                }
                *count += 1;
            }
            shape.add_rows(result, from, rows);
        }
        Ok(())
    }

    pub(super) fn take_warnings(&mut self, context: &mut Context) {
        warnings::add_to_groups(&context.take_warnings(), &mut self.report.warnings);
    }

    /// Offers any records so far to `take`, and says whether to go on.
    pub(super) fn hand_over(&mut self, take: &mut dyn FnMut(&mut Report) -> bool) -> bool {
        !matches!(self.mode, Mode::Records { .. }) || take(self.report)
    }

    pub(super) fn has_given_records(&self) -> bool {
        matches!(self.mode, Mode::Records { count: 1.., .. })
    }

    /// Completes the report. `matched` says whether the pattern matched.
    pub(super) fn finish(mut self, matched: Result<bool, Failure>, inspect: Option<&mut Inspect<'_>>) {
        self.report.outcome = match (&self.mode, matched) {
            (Mode::DirectJson, Ok(true)) => Outcome::Done,
            (Mode::DirectJson | Mode::Whole, matched) => self.finish_whole(matched, inspect),
            (Mode::Records { .. }, Err(failure)) => Outcome::Failed(failure),
            (Mode::Records { list, count }, Ok(is_match)) => {
                if is_match && self.shape.counts_fields && !list.is_empty() {
                    // The records are counted, and this stands in for their page.
                    let records = if *count > 0 { Event::Int(1) } else { Event::Null };
                    let page = [Event::StartObject, Event::Key(list), records, Event::EndObject];
                    self.report.fields.start(None);
                    page.into_iter().for_each(|event| self.report.fields.push(event));
                }
                if *count == 0 && self.shape.skips_empty {
                    Outcome::Empty
                } else {
                    Outcome::of_match(is_match)
                }
            }
        };
        self.report.finish(self.from);
    }

    fn finish_whole(&mut self, matched: Result<bool, Failure>, inspect: Option<&mut Inspect<'_>>) -> Outcome {
        let Matching { shape, from, result, report: Report { rows, fields, .. }, .. } = self;
        if matched != Ok(true) {
            rows.clear();
            fields.clear();
            result.clear();
            result.push(Event::Null);
        } else if shape.counts_fields {
            fields.start(None);
            result.at(0).emit(&mut |event| fields.push(event));
        }
        inspect.into_iter().for_each(|inspect| inspect(result.at(0)));
        match (matched, shape.missing_field(result.at(0))) {
            (Err(failure), _) => Outcome::Failed(failure),
            (_, Some(field)) => Outcome::Failed(Failure::new(
                format!("no {field}"),
                format!("the required field `{field}` is empty"),
            )),
            _ if shape.skips_empty && !result.at(0).has_data() => Outcome::Empty,
            (Ok(is_match), None) => {
                shape.add_rows(result, from, rows);
                Outcome::of_match(is_match)
            }
        }
    }
}
