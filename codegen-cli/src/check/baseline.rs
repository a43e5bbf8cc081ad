//! A saved survey, and what has fallen away since.

use std::io::ErrorKind;
use std::path::Path;

use scrapec::Input;
use serde_json::{Value, json};

use super::survey::{Survey, share};
use crate::failure::Failure;

/// A file without a version has the form of the first.
const VERSION: u64 = 1;

pub struct Baseline {
    matches: Share,
    /// Each field's name, how often it was filled, and how often it was not converted.
    fields: Vec<(String, Share, Share)>,
}

#[derive(Clone, Copy)]
struct Share {
    part: u64,
    total: u64,
}

impl Share {
    fn rate(self) -> f64 {
        (self.part as f64 / self.total.max(1) as f64).min(1.0)
    }

    /// By how much a sample of `size` other pages may differ from it by chance: two standard errors.
    fn noise(self, size: u64) -> f64 {
        2.0 * (self.rate() * (1.0 - self.rate()) / size.max(1) as f64).sqrt()
    }

    fn has_fallen_to(self, now: Share, tolerance: f64) -> bool {
        self.part > 0 && now.part == 0 || self.is_exceeded_by(self.rate() - now.rate(), now, tolerance)
    }

    fn is_exceeded_by(self, change: f64, now: Share, tolerance: f64) -> bool {
        change > tolerance + self.noise(now.total) + 1e-9
    }
}

pub fn text_of(survey: &Survey) -> String {
    let fields = survey.fields.iter().map(|field| {
        json!({
            "field": field.name,
            "filled": field.tally.filled,
            "total": field.tally.total,
            "items": field.tally.items,
            "not_converted": field.tally.unconverted,
            "several_nodes": field.tally.several,
            "examples": field.tally.examples,
        })
    });
    format!(
        "{:#}\n",
        json!({"version": VERSION, "pages": survey.pages, "matches": survey.matches, "fields": Vec::from_iter(fields)})
    )
}

pub fn read(path: &Path, pattern: &Path) -> Result<Baseline, Failure> {
    let (name, pattern) = (path.display(), pattern.display());
    let mistake = |problem: String| {
        Failure::mistake(format!(
            "{problem}; make one from pages that the pattern fits, with `scrapec check {pattern} --against PAGES --save {name}`"
        ))
    };
    let bytes = std::fs::read(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => mistake(format!("the baseline {name} does not exist")),
        _ => Failure::cannot("read", path)(error),
    })?;
    let text = Input::from(&bytes).decode_as("utf-8").unwrap_or_default();
    let saved: Value = serde_json::from_str(&text).unwrap_or_default();
    let baseline = match saved.get("version").map_or(Some(1), Value::as_u64) {
        Some(VERSION) => parse(&saved),
        Some(version) if version > VERSION => {
            return Err(mistake(format!(
                "the baseline {name} has format version {version}, which needs a newer scrapec, as this one reads \
                 version {VERSION}"
            )));
        }
        _ => None,
    };
    baseline.ok_or_else(|| mistake(format!("{name} is not a baseline")))
}

fn parse(saved: &Value) -> Option<Baseline> {
    let share = |of: &Value, part: &str, total: &str| {
        Some(Share { part: of[part].as_u64()?, total: of[total].as_u64()? })
    };
    let field = |field: &Value| {
        let (filled, unconverted) =
            (share(field, "filled", "total")?, share(field, "not_converted", "items")?);
        let unconverted = Share { total: unconverted.total.max(filled.total), ..unconverted };
        Some((field["field"].as_str()?.to_owned(), filled, unconverted))
    };
    let fields = saved["fields"].as_array()?.iter().map(field).collect::<Option<_>>()?;
    Some(Baseline { matches: share(saved, "matches", "pages")?, fields })
}

/// A line for each thing that has got worse by more than `tolerance`, which is a fraction.
pub fn losses(before: &Baseline, survey: &Survey, tolerance: f64) -> Vec<String> {
    let change = |what: &str, was: Share, now: Share, page: &Option<String>| {
        let page = page.as_ref().map(|page| format!("; see {page}")).unwrap_or_default();
        format!("{what} {}, and was {}{page}", share(now.part, now.total), share(was.part, was.total))
    };
    let (mut losses, matches) = (Vec::new(), Share { part: survey.matches, total: survey.pages });
    if before.matches.has_fallen_to(matches, tolerance) {
        losses.push(change("the share of pages that match is", before.matches, matches, &survey.unmatched));
    }
    for &(ref name, was_filled, was_unconverted) in &before.fields {
        let Some(field) = survey.fields.iter().find(|field| field.name == *name) else {
            losses.push(format!("`{name}` is no longer a field of the pattern"));
            continue;
        };
        let filled = Share { part: field.tally.filled, total: field.tally.total };
        let unconverted =
            Share { part: field.tally.unconverted, total: field.tally.total.max(field.tally.items) };
        if was_unconverted.is_exceeded_by(unconverted.rate() - was_unconverted.rate(), unconverted, tolerance)
        {
            losses.push(change(
                &format!("`{name}` is not converted in"),
                was_unconverted,
                unconverted,
                &field.gap,
            ));
        } else if was_filled.has_fallen_to(filled, tolerance) {
            losses.push(change(&format!("`{name}` is filled in"), was_filled, filled, &field.gap));
        }
    }
    losses
}
