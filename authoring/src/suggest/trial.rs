//! Runs a pattern on the example pages, and judges what it gives.

use scrapec::Pattern;
use serde_json::Value;

use super::draft::{Field, List};
use super::examples::Example;
use super::syntax::Syntax;
use super::text::{has_digit, is_figure, letters, tidy};
use super::value_type::printed;
use super::{graphquery, scrapemark};

/// The cost of a value that differs from the user's only in its spaces.
pub const MISSPACED: f32 = 20.0;

/// A page's records, or its one object, as values in the order of the names.
pub type Rows = Vec<Vec<String>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// With what speaks against it.
    Right(f32),
    Blank,
    Wrong,
}

/// Ways to write a pattern, the plainest first. Not all of them need work.
pub fn write(list: Option<List<'_, '_>>, fields: &[Field<'_>], syntax: Syntax) -> Vec<String> {
    match syntax {
        Syntax::GraphQuery => vec![graphquery::write(list, fields)],
        Syntax::ScrapeMark => scrapemark::write(list, fields),
    }
}

pub fn compile(text: &str, syntax: Syntax) -> Option<Pattern> {
    Pattern::parse(text, syntax.language()).ok()
}

pub fn run(pattern: &Pattern, page: &Example<'_>, names: &[&str]) -> Rows {
    let row = |object: &Value| Vec::from_iter(names.iter().map(|&name| printed(&object[name])));
    match pattern.extract_with(page.input, &mut page.context.clone()) {
        Ok(Value::Array(records)) => records.iter().map(row).collect(),
        Ok(object) => vec![row(&object)],
        Err(_) => Vec::new(),
    }
}

/// `None` if the two differ by more than spaces.
pub fn difference(found: &str, wanted: &str) -> Option<f32> {
    if found == wanted {
        Some(0.0)
    } else if found == tidy(wanted) {
        Some(2.0)
    } else {
        (letters(found) == letters(wanted)).then_some(MISSPACED)
    }
}

/// Judges one field's values in a page. `model` is its value in the page that the locator came from.
pub fn judge(found: &[&str], wanted: &[String], model: &str) -> Fit {
    let is_blank = found.iter().all(|value| value.is_empty());
    let cost_of = |wanted: &String| match wanted.as_str() {
        "" => (is_blank || found.len() > 1).then_some(0.0),
        _ => found.iter().filter_map(|found| difference(found, wanted)).min_by(f32::total_cmp),
    };
    let cost = match wanted {
        // With nothing to go by, the next page should give a value of the same kind, and another one.
        [] if is_blank || (is_figure(model) && !found.iter().any(|value| has_digit(value))) => None,
        [] => Some(if found.iter().all(|&value| value == model) { 3.0 } else { 0.0 }),
        _ => wanted.iter().map(cost_of).sum(),
    };
    let is_ragged = |value: &&str| value.contains(['\n', '\t']) || value.contains("  ");
    match cost {
        Some(cost) => {
            Fit::Right(cost + if found.iter().any(is_ragged) && !is_ragged(&model) { 1.0 } else { 0.0 })
        }
        None if is_blank => Fit::Blank,
        None => Fit::Wrong,
    }
}

/// Whether each set of example values is in one row.
pub fn has_examples(rows: &Rows, page: &Example<'_>) -> bool {
    let sets = page.values.iter().map(Vec::len).max().unwrap_or(0);
    let agrees = |set: usize, row: &Vec<String>| {
        let agrees = |(found, wanted): (&String, &Vec<String>)| {
            wanted.get(set).is_none_or(|wanted| difference(found, wanted).is_some())
        };
        row.iter().zip(&page.values).all(agrees)
    };
    !rows.is_empty() && (0..sets).all(|set| rows.iter().any(|row| agrees(set, row)))
}
