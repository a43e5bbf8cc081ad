//! How a pattern's fields fare over many pages.

use std::fmt;

use scrapec::runtime::counted;

use crate::diagnosis::{Findings, Tally, TracedPattern, Unmet, shortened};

pub const HEADINGS: [&str; 5] = ["field", "filled", "not converted", "several nodes", "examples"];

/// How a pattern's fields fare over many pages.
pub struct Survey {
    /// How many pages were added.
    pub pages: u64,
    /// How many of them match.
    pub matches: u64,
    /// The first page that is no match.
    pub unmatched: Option<String>,
    /// Each field that holds values or a list.
    pub fields: Vec<FieldSurvey>,
    /// Each required field that has lacked a value.
    unmet: Vec<Unmet>,
}

/// How one field fares over many pages.
pub struct FieldSurvey {
    /// Its name, after those of the objects around it and a dot.
    pub name: String,
    /// Its counts, summed over the pages.
    pub tally: Tally,
    /// The first page on which it is empty or not converted.
    pub gap: Option<String>,
    /// Its place among a page's tallies.
    pub(super) index: usize,
}

/// So many out of so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// How many count.
    pub part: u64,
    /// How many there are.
    pub total: u64,
}

impl Survey {
    /// A survey of no pages yet.
    pub fn new(pattern: &TracedPattern) -> Survey {
        let field = |(index, name): (usize, &str)| FieldSurvey {
            name: name.to_owned(),
            tally: Tally::default(),
            gap: None,
            index,
        };
        let fields = pattern.fields.shown().map(field).collect();
        Survey { pages: 0, matches: 0, unmatched: None, fields, unmet: Vec::new() }
    }

    /// Counts what the same pattern made of the page called `name`.
    pub fn add(&mut self, name: &str, findings: &Findings) {
        self.pages += 1;
        self.matches += u64::from(findings.is_match);
        if !findings.is_match {
            self.unmatched.get_or_insert_with(|| name.to_owned());
        }
        findings.unmet.iter().for_each(|unmet| unmet.clone().add_to(&mut self.unmet));
        for field in &mut self.fields {
            let tally = &findings.tallies[field.index];
            field.tally.add(tally);
            if tally.has_gap() {
                field.gap.get_or_insert_with(|| name.to_owned());
            }
        }
    }

    pub(super) fn headline(&self) -> String {
        format!("{}, of which the pattern matches {}", counted(self.pages, "page"), self.matches)
    }

    /// What each required field has cost in pages or items.
    pub(super) fn losses(&self) -> impl Iterator<Item = String> {
        self.unmet.iter().map(Unmet::outcome)
    }

    /// The counts as aligned text.
    pub fn table(&self) -> String {
        let rows = Vec::from_iter(
            [HEADINGS.map(str::to_owned)].into_iter().chain(self.fields.iter().map(FieldSurvey::cells)),
        );
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let [first, second, third, fourth] = [0, 1, 2, 3].map(width);
        let line = |[name, filled, unconverted, several, examples]: &[String; 5]| {
            let line = format!(
                "{name:first$}  {filled:>second$}  {unconverted:>third$}  {several:>fourth$}  {examples}"
            );
            format!("{}\n", line.trim_end())
        };
        let losses = String::from_iter(self.losses().map(|loss| format!("{loss}\n")));
        format!("{}\n{losses}\n{}", self.headline(), String::from_iter(rows.iter().map(line)))
    }
}

impl FieldSurvey {
    /// One for each of the [`HEADINGS`].
    pub(super) fn cells(&self) -> [String; 5] {
        let Tally { total, filled, items, unconverted, several, examples } = &self.tally;
        let items = (*items > 0).then(|| counted(*items, "item"));
        let examples = Vec::from_iter(items.into_iter().chain(examples.iter().cloned())).join(", ");
        [
            shortened(&self.name),
            Share { part: *filled, total: *total }.to_string(),
            unconverted.to_string(),
            several.to_string(),
            examples,
        ]
    }
}

impl Share {
    pub(super) fn rate(self) -> f64 {
        (self.part as f64 / self.total.max(1) as f64).min(1.0)
    }
}

/// The percentage is rounded down, so that only all is 100%.
impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Share { part, total } = *self;
        write!(
            formatter,
            "{part}/{total} ({}%)",
            (100 * u128::from(part)).checked_div(total.into()).unwrap_or(0)
        )
    }
}
