//! A job's selector, as its front end wrote it.

use std::ops::Range;

use encoding_rs::Encoding;
use scrapec_job::Import;

use super::location::{self, Location};
use crate::ir::{Plan, RecordKind, Type};
use crate::{Error, Mistake, Source, Written};

/// What a job's selector plan is made from.
pub(super) enum Selection<'s> {
    /// The names of the elements, and their locations.
    Locations(Vec<&'s str>, Vec<Location<'s>>),
    Pattern(Source),
    /// It has no plan. This is the header of its section.
    Rows(Range<usize>),
}

/// The plan of a job's pattern, or one that gives an object with a list for each of its locations.
pub(crate) fn selector(source: Source) -> Result<Written, Error> {
    let (job, selection) = super::lower(&source)?;
    let mut written = match selection {
        Selection::Locations(names, locations) => {
            Written { plan: named_lists(&names, &locations), source: source.clone() }
        }
        Selection::Pattern(pattern) => Written::of(pattern)?,
        Selection::Rows(header) => {
            let mistake = Mistake::new(header, "this selector reads rows, not pages")
                .help("only a `TreeImportSelector` or a `PatternImportSelector` can be tried on a page");
            return Err(source.report(&[mistake]));
        }
    };
    if let Import::Documents { encoding: Some(name), .. } = &job.job.import {
        written.plan.charset = Encoding::for_label(name.as_bytes()).map(Encoding::name);
    }
    Ok(written)
}

fn named_lists(names: &[&str], locations: &[Location<'_>]) -> Plan {
    let mut plan = location::lower(locations);
    if let Type::Record(lists) = plan.type_of(&plan.result) {
        let lists = &mut plan.records[lists.0];
        lists.kind = RecordKind::Object;
        lists.fields.iter_mut().zip(names).for_each(|(field, &name)| name.clone_into(&mut field.key));
    }
    plan
}
