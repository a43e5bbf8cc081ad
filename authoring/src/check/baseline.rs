//! A saved survey, and what has got worse since.

use std::fmt;

use scrapec::Input;
use serde_json::{Value, json};

use super::survey::{Share, Survey};

/// A file without a version has the form of the first.
const VERSION: u64 = 1;

/// The shares of an earlier [`Survey`].
pub struct Baseline {
    matches: Share,
    fields: Vec<FieldShares>,
}

struct FieldShares {
    name: String,
    filled: Share,
    unconverted: Share,
}

/// Why a file cannot serve as a baseline.
#[derive(Debug)]
#[non_exhaustive]
pub enum BaselineError {
    /// It is not JSON.
    Syntax(serde_json::Error),
    /// It is JSON of another form.
    Form,
    /// A later release wrote it.
    Newer {
        /// The version of its format.
        version: u64,
    },
}

/// Something that has got worse since a baseline. `page` names the first page that shows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants say what their fields are")]
pub enum Regression {
    /// A smaller share of the pages match.
    Matches { was: Share, now: Share, page: Option<String> },
    /// A field is filled less often.
    Filled { field: String, was: Share, now: Share, page: Option<String> },
    /// More of a field's values cannot be converted.
    Unconverted { field: String, was: Share, now: Share, page: Option<String> },
    /// The pattern no longer has a field.
    Removed { field: String },
}

impl Baseline {
    /// The JSON that keeps a survey as a baseline.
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

    /// Reads what [`Baseline::text_of`] wrote. An editor may have saved it with a byte order mark.
    pub fn parse(bytes: &[u8]) -> Result<Baseline, BaselineError> {
        let text = Input::from(bytes).decode_as("utf-8").unwrap_or_default();
        let saved: Value = serde_json::from_str(&text).map_err(BaselineError::Syntax)?;
        match saved.get("version").map_or(Some(1), Value::as_u64) {
            Some(VERSION) => Baseline::of_json(&saved).ok_or(BaselineError::Form),
            Some(version) if version > VERSION => Err(BaselineError::Newer { version }),
            _ => Err(BaselineError::Form),
        }
    }

    fn of_json(saved: &Value) -> Option<Baseline> {
        let share = |of: &Value, part: &str, total: &str| {
            Some(Share { part: of[part].as_u64()?, total: of[total].as_u64()? })
        };
        let field = |field: &Value| {
            let (filled, unconverted) =
                (share(field, "filled", "total")?, share(field, "not_converted", "items")?);
            let unconverted = Share { total: unconverted.total.max(filled.total), ..unconverted };
            Some(FieldShares { name: field["field"].as_str()?.to_owned(), filled, unconverted })
        };
        let fields = saved["fields"].as_array()?.iter().map(field).collect::<Option<_>>()?;
        Some(Baseline { matches: share(saved, "matches", "pages")?, fields })
    }

    /// Each share that has got worse by more than `tolerance`, which is a fraction.
    pub fn regressions(&self, survey: &Survey, tolerance: f64) -> Vec<Regression> {
        let (mut found, matches) = (Vec::new(), Share { part: survey.matches, total: survey.pages });
        if has_fallen(self.matches, matches, tolerance) {
            found.push(Regression::Matches {
                was: self.matches,
                now: matches,
                page: survey.unmatched.clone(),
            });
        }
        for before in &self.fields {
            let field = before.name.clone();
            let Some(after) = survey.fields.iter().find(|after| after.name == field) else {
                found.push(Regression::Removed { field });
                continue;
            };
            let (tally, page) = (&after.tally, after.gap.clone());
            let filled = Share { part: tally.filled, total: tally.total };
            let (was, now) =
                (before.unconverted, Share { part: tally.unconverted, total: tally.total.max(tally.items) });
            if now.rate() - was.rate() > allowance(was, now, tolerance) {
                found.push(Regression::Unconverted { field, was, now, page });
            } else if has_fallen(before.filled, filled, tolerance) {
                found.push(Regression::Filled { field, was: before.filled, now: filled, page });
            }
        }
        found
    }
}

fn has_fallen(was: Share, now: Share, tolerance: f64) -> bool {
    was.part > 0 && now.part == 0 || was.rate() - now.rate() > allowance(was, now, tolerance)
}

/// Another sample of pages differs by chance, so two standard errors are added to the tolerance.
fn allowance(was: Share, now: Share, tolerance: f64) -> f64 {
    tolerance + 2.0 * (was.rate() * (1.0 - was.rate()) / now.total.max(1) as f64).sqrt() + 1e-9
}

impl fmt::Display for Regression {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, was, now, page) = match self {
            Regression::Matches { was, now, page } => {
                ("the share of pages that match is".to_owned(), was, now, page)
            }
            Regression::Filled { field, was, now, page } => {
                (format!("`{field}` is filled in"), was, now, page)
            }
            Regression::Unconverted { field, was, now, page } => {
                (format!("`{field}` is not converted in"), was, now, page)
            }
            Regression::Removed { field } => {
                return write!(formatter, "`{field}` is no longer a field of the pattern");
            }
        };
        write!(formatter, "{what} {now}, and was {was}")?;
        page.iter().try_for_each(|page| write!(formatter, "; see {page}"))
    }
}

impl BaselineError {
    /// The message for a file that is called `name`.
    pub fn about(&self, name: &str) -> String {
        match self {
            BaselineError::Syntax(_) | BaselineError::Form => format!("{name} is not a baseline"),
            BaselineError::Newer { version } => format!(
                "the baseline {name} has format version {version}, which needs a newer scrapec, as this one reads \
                 version {VERSION}"
            ),
        }
    }
}

impl fmt::Display for BaselineError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.about("file"))
    }
}

impl std::error::Error for BaselineError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let BaselineError::Syntax(error) = self { Some(error) } else { None }
    }
}
