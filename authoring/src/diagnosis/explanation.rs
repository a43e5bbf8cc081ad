//! Puts findings into words.

use scrapec::Language;
use scrapec::runtime::counted;
use scrapec_compiler::Unoptimized;

use super::fields::Fields;
use super::findings::Findings;
use super::mismatch::Mismatch;
use super::required::Unmet;

/// Explains what a pattern made of one page.
pub(super) struct Explanation<'e> {
    pub unoptimized: &'e Unoptimized,
    pub fields: &'e Fields,
    pub findings: &'e Findings,
    /// What the page is called.
    pub page: &'e str,
}

impl Explanation<'_> {
    pub fn text(&self) -> String {
        let (pattern, page) = (self.unoptimized.name(), self.page);
        let (headline, parts) = match self.findings.is_match {
            true => (format!("{pattern} matches {page}, {}.\n", self.verdict()), self.gaps()),
            false => (format!("{pattern} does not match {page}.\n"), Vec::from_iter(self.stop())),
        };
        parts.iter().fold(headline, |all, part| format!("{all}\n{part}\n"))
    }

    fn render(&self, mismatch: &Mismatch, heading: &str) -> String {
        mismatch.render(heading, self.unoptimized, self.page, &self.findings.text)
    }

    fn with_reason(&self, heading: String, reason: &Option<Mismatch>) -> String {
        reason.as_ref().map(|mismatch| self.render(mismatch, &heading)).unwrap_or(heading)
    }

    fn stop(&self) -> Option<String> {
        match self.findings.unmet.iter().find(|unmet| !unmet.is_in_list) {
            Some(Unmet { name, because, .. }) => {
                Some(self.with_reason(format!("no match, as `{name}` is required"), because))
            }
            None => self.findings.stop.as_ref().map(|stop| self.render(stop, "no match")),
        }
    }

    /// A required field is never empty in the result, as its item is left out.
    fn is_empty(&self, field: usize) -> bool {
        let Findings { tallies, unmet, .. } = self.findings;
        tallies[field].filled < tallies[field].total && unmet.iter().all(|unmet| unmet.field != Some(field))
    }

    fn verdict(&self) -> String {
        let empty = self.fields.shown().filter(|&(field, _)| self.is_empty(field)).count() as u64;
        let is_short =
            !self.findings.unmet.is_empty() || self.findings.traces.iter().any(|trace| trace.left_out > 0);
        match (empty, is_short) {
            (0, false) => "and fills every field".to_owned(),
            (0, true) => "but leaves items out".to_owned(),
            (_, false) => format!("but leaves {} empty", counted(empty, "field")),
            (_, true) => format!("but leaves items out and {} empty", counted(empty, "field")),
        }
    }

    fn gaps(&self) -> Vec<String> {
        let Findings { tallies, traces, unmet, passed_over, .. } = self.findings;
        let mut parts =
            Vec::from_iter(unmet.iter().map(|unmet| self.with_reason(unmet.outcome(), &unmet.because)));
        let mut explained = Vec::new();
        for (index, field) in self.fields.shown() {
            let (tally, trace) = (&tallies[index], &traces[index]);
            let values = tally.total.max(tally.items + trace.left_out);
            if let Some(mismatch) = &trace.unconverted_because {
                let heading = format!("`{field}` is not converted{}", how_often(trace.unconverted, values));
                parts.push(self.render(mismatch, &heading));
            }
            if self.is_empty(index) && (trace.miss.is_some() || trace.unconverted == 0) {
                let heading =
                    format!("`{field}` is empty{}", how_often(tally.total - tally.filled, tally.total));
                let place = trace.miss.as_ref().map(|mismatch| self.render(mismatch, ""));
                parts.push(match explained.iter().find(|(known, _)| Some(known) == place.as_ref()) {
                    Some((_, first)) => format!("{heading}, for the same reason as `{first}`"),
                    None => self.with_reason(heading, &trace.miss),
                });
                explained.extend(place.map(|place| (place, field)));
            }
            let form = self.fields.typed_form(index);
            if tally.several > 0 {
                let mut part = format!(
                    "`{field}` is one value, but matched several nodes{}",
                    how_often(tally.several, values)
                );
                if self.unoptimized.language() == Language::GraphQuery {
                    part += &format!("\nhelp: {}", form.for_several_nodes());
                }
                parts.push(part);
            }
            if let Some(code) = &trace.code {
                let part = self.render(&code.mismatch, &format!("`{field}` has code in it"));
                parts.push(format!("{part}\nhelp: {}", form.for_code()));
            }
        }
        parts.extend(passed_over.iter().map(|mismatch| self.render(mismatch, "an item was passed over")));
        parts
    }
}

fn how_often(count: u64, total: u64) -> String {
    if total > 1 { format!(" in {count} of {total}") } else { String::new() }
}
