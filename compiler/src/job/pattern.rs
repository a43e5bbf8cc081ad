//! The selector that takes its rows from a pattern.

use std::path::Path;

use scrapec_job::{Selector, pattern_columns};
use scrapec_runtime::schema::Schema;
use scrapec_runtime::stream::Extent;

use super::lowering::{Lowering, Selection};
use super::plan::Presence;
use super::sections::Section;
use crate::schema;
use crate::source::Source;

impl<'s> Lowering<'s> {
    pub fn pattern(&mut self, section: &Section<'s>) -> Option<Selector> {
        let (file, records) = (self.required(section, "Pattern")?, self.optional(section, "Records"));
        let source = Source::read(Path::new(file.value)).map_err(|error| {
            file.mistake(error.messages().next().and_then(|text| text.lines().next()).unwrap_or_default())
        });
        let source = self.checked(
            source.map_err(|mistake| mistake.help("a relative path starts at the current directory")),
        )?;
        self.pattern_file = Some(Source::file_of(Path::new(file.value)).to_owned());
        let plan = crate::planning::plan(&source).map_err(|error| {
            self.pattern_error = Some(error);
            file.mistake("that pattern has mistakes")
        });
        let plan = self.checked(plan)?;

        let result = schema::of(&plan);
        let list = match records {
            Some(name) => Some(self.checked(
                plan.extent.list(Some(name.value)).map_err(|error| name.mistake(error.to_string())),
            )?),
            None => evident_list(&plan.extent, &result),
        };
        let path = list.map(|part| plan.extent.parts[part].path.as_slice());
        let mut names =
            Vec::from_iter(pattern_columns(&result, path).list.into_iter().map(|column| column.name));
        // Items that are single values are called after their list.
        if let Some(key) = path.and_then(<[String]>::last).filter(|key| !names.contains(key))
            && let Some(name) = names
                .last_mut()
                .filter(|name| *name == "data" && !has_objects(&result, path.unwrap_or_default()))
        {
            name.clone_from(key);
        }
        names.iter().for_each(|name| _ = self.produce(name, Presence::Maybe));
        (self.selector, self.selection) = (Some(plan), Some(Selection::Pattern(source)));
        Some(Selector::Pattern { list })
    }
}

/// The result's one list, if that is all there is or its items are objects.
fn evident_list(extent: &Extent, result: &Schema) -> Option<usize> {
    extent
        .list(None)
        .ok()
        .filter(|&part| extent.parts.len() == 1 || has_objects(result, &extent.parts[part].path))
}

fn has_objects(result: &Schema, list: &[String]) -> bool {
    result.item_at(list).is_some_and(|item| !item.members().is_empty())
}
