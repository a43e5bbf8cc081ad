//! The data_def front end. Values are worked out as `Datum`s while their possible kinds are
//! tracked, and each field is then narrowed to the most precise type that holds them.

mod convert;
mod document;
mod json;
mod kinds;
mod link_def;
mod manipulate;
mod path;
mod request;
mod rows;
mod select;
mod setting_names;
mod spelling;
mod writer;

use document::{Definition, Format};
use json::Item;
pub(crate) use spelling::near_misses;
use writer::Writer;

use crate::ir::Plan;
use crate::mistake::Mistake;

const KNOWN_PATHS: [&str; 8] = [
    "total-item-count",
    "page-item-count",
    "today",
    "date-check",
    "first-page",
    "last-page",
    "next-page",
    "previous-page",
];

/// Lowers the data_def in `text`, or in its root member `section`.
pub(crate) fn lower(text: &str, section: Option<&str>) -> Result<Plan, Vec<Mistake>> {
    let file = json::parse(text).map_err(|mistake| vec![mistake])?;
    let locate = |mut mistake: Mistake| {
        let chain = file.chain_to(&mistake.span);
        mistake.message += &if chain.is_empty() { chain } else { format!(" (at {chain})") };
        vec![mistake]
    };
    let definition =
        root(&file, section).and_then(|root| Definition::new(text, &file, root)).map_err(locate)?;
    plan(&definition).map_err(locate)
}

fn root<'i, 't>(file: &'i Item<'t>, section: Option<&str>) -> Result<&'i Item<'t>, Mistake> {
    let is_definition = |item: &Item<'_>| item.has("data") || item.has("url");
    let members = file.members()?;
    let sections: Vec<&str> =
        members.iter().filter(|(_, item)| is_definition(item)).map(|&(name, _)| name).collect();
    let at_start = |message: String| Mistake::new(file.span.start..file.span.start + 1, message);
    match section {
        Some(name) => file.get(name).filter(|item| is_definition(item)).ok_or_else(|| {
            let mistake = at_start(format!("there is no section `{name}` with `data` or `url`"));
            if sections.is_empty() {
                mistake.help("leave out the `#` and the section")
            } else {
                mistake.suggest(name, &sections)
            }
        }),
        None if is_definition(file) => Ok(file),
        None => Err(at_start("the pattern has neither `data` nor `url`".to_owned()).help(
            match sections.first() {
                Some(first) => format!(
                    "name a section after the file, as in `#{first}`; it has `{}`",
                    sections.join("`, `")
                ),
                None => "put the paths in `\"data\": {…}`".to_owned(),
            },
        )),
    }
}

fn plan(definition: &Definition<'_, '_>) -> Result<Plan, Mistake> {
    let mut plan = rows::plan(definition)?;
    for (name, path) in definition.other_paths() {
        match rows::single_value(definition, path) {
            Ok(value) => plan.values.push((name.to_owned(), value)),
            Err(mistake) if KNOWN_PATHS.contains(&name) => return Err(mistake),
            // An unknown keyword is no mistake, whatever it holds.
            Err(_) => {}
        }
    }
    plan.request = request::plan(definition)?.map(Box::new);
    plan.outline = Some(Box::new(Writer::outline(definition)?));
    Ok(plan)
}
