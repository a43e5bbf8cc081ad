//! How a pattern's fields fare over many pages.

use scrapec_pipeline::counted;

use crate::diagnosis::{Findings, Subject, Tally, shortened};

pub const HEADINGS: [&str; 5] = ["field", "filled", "not converted", "several nodes", "examples"];

pub struct Survey {
    pub pages: u64,
    pub matches: u64,
    /// The first page that is no match.
    pub unmatched: Option<String>,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub tally: Tally,
    /// The first page on which it is empty or not converted.
    pub gap: Option<String>,
    /// Its place among a page's tallies.
    pub index: usize,
}

impl Survey {
    pub fn new(subject: &Subject) -> Survey {
        let field = |(index, name): (usize, &str)| Field {
            name: name.to_owned(),
            tally: Tally::default(),
            gap: None,
            index,
        };
        Survey { pages: 0, matches: 0, unmatched: None, fields: subject.fields.shown().map(field).collect() }
    }

    pub fn add(&mut self, name: &str, findings: &Findings) {
        self.pages += 1;
        self.matches += u64::from(findings.is_match);
        if !findings.is_match {
            self.unmatched.get_or_insert_with(|| name.to_owned());
        }
        for field in &mut self.fields {
            let tally = &findings.tallies[field.index];
            field.tally.add(tally);
            if tally.has_gap() {
                field.gap.get_or_insert_with(|| name.to_owned());
            }
        }
    }

    pub fn headline(&self) -> String {
        format!("{}, of which the pattern matches {}", counted(self.pages, "page"), self.matches)
    }

    pub fn table(&self) -> String {
        let rows = Vec::from_iter(
            [HEADINGS.map(str::to_owned)].into_iter().chain(self.fields.iter().map(Field::cells)),
        );
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let [first, second, third, fourth] = [0, 1, 2, 3].map(width);
        let line = |[name, filled, unconverted, several, examples]: &[String; 5]| {
            let line = format!(
                "{name:first$}  {filled:>second$}  {unconverted:>third$}  {several:>fourth$}  {examples}"
            );
            format!("{}\n", line.trim_end())
        };
        format!("{}\n\n{}", self.headline(), String::from_iter(rows.iter().map(line)))
    }
}

impl Field {
    /// One for each of the [`HEADINGS`].
    pub fn cells(&self) -> [String; 5] {
        let Tally { total, filled, items, unconverted, several, examples } = &self.tally;
        let items = (*items > 0).then(|| counted(*items, "item"));
        let examples = Vec::from_iter(items.into_iter().chain(examples.iter().cloned())).join(", ");
        [
            shortened(&self.name),
            share(*filled, *total),
            unconverted.to_string(),
            several.to_string(),
            examples,
        ]
    }
}

/// Rounded down, so that only all is 100%.
pub fn share(part: u64, total: u64) -> String {
    format!("{part}/{total} ({}%)", (100 * u128::from(part)).checked_div(total.into()).unwrap_or(0))
}
