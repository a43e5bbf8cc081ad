//! A job's selector, as its front end wrote it.

use std::path::Path;

use encoding_rs::Encoding;
use scrapec_runtime::job::Import;

use super::SECTIONS;
use super::location::{self, Location};
use super::sections::{self, Section};
use crate::ir::{Plan, RecordKind, Type};
use crate::{Error, Mistake, Source, Written};

/// The plan of a job's pattern, or one that gives an object with a list for each of its locations.
pub(crate) fn selector(source: Source) -> Result<Written, Error> {
    let job = super::plan(&source)?;
    let sections = sections::parse(&source.text, |name| name == SECTIONS[1], &mut Vec::new());
    let section = &sections[0];
    if job.selector.is_none() {
        let mistake = Mistake::new(section.span.clone(), "this selector reads rows, not pages")
            .help("only a `TreeImportSelector` or a `PatternImportSelector` can be tried on a page");
        return Err(source.report(&[mistake]));
    }
    let mut written = match section.get("Pattern").filter(|_| job.pattern_file.is_some()) {
        Some(file) => Written::of(Source::read(Path::new(file.value))?)?,
        None => Written { plan: locations(section), source },
    };
    if let Import::Documents { encoding: Some(name), .. } = &job.job.import {
        written.plan.charset = Encoding::for_label(name.as_bytes()).map(Encoding::name);
    }
    Ok(written)
}

fn locations(section: &Section<'_>) -> Plan {
    let positions = section.numbered("Mapping_Position_").into_values();
    let locations =
        positions.filter_map(|text| Some(Location::parse(text.value).ok()?.written_at(text.start)));
    let mut plan = location::lower(&Vec::from_iter(locations));
    if let Type::Record(lists) = plan.type_of(&plan.result) {
        let lists = &mut plan.records[lists.0];
        lists.kind = RecordKind::Object;
        for (field, name) in lists.fields.iter_mut().zip(section.numbered("Mapping_Name_").values()) {
            name.value.clone_into(&mut field.key);
        }
    }
    plan
}
