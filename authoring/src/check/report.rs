//! The HTML report: the table of fields, then each page with its captures marked.

use std::fmt::Write;

use super::baseline::Regression;
use super::marks::{Marks, colour, escaped};
use super::page_view;
use super::survey::{HEADINGS, Survey};
use crate::diagnosis::{Findings, TracedPattern};

/// The browser enforces this too, should anything ever get past the escaping.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const STYLE: &str = include_str!("report.css");
/// Once the report is this long, further pages are listed and explained without their content.
const MOST_BYTES: usize = 100 << 20;
/// The pages that are unfolded at first.
const UNFOLDED: usize = 20;

/// One HTML file that shows a survey, and each page with its captures marked.
pub struct Report<'s> {
    pattern: &'s TracedPattern,
    pages: String,
    count: usize,
}

impl<'s> Report<'s> {
    /// A report of no pages yet.
    pub fn new(pattern: &'s TracedPattern) -> Self {
        Report { pattern, pages: String::new(), count: 0 }
    }

    /// Adds the page called `name`, which was examined for its [reasons](crate::diagnosis::Depth::Reasons).
    pub fn add(&mut self, name: &str, findings: &Findings) {
        let has_gap = |&(field, _): &(usize, &str)| findings.tallies[field].has_gap();
        let gaps = Vec::from_iter(self.pattern.fields.shown().filter(has_gap).map(|(_, name)| name));
        let (class, verdict) = match gaps.as_slice() {
            _ if !findings.is_match => ("bad", "no match".to_owned()),
            [] => ("good", "all fields filled".to_owned()),
            _ => ("gaps", format!("gaps in {}", gaps.join(", "))),
        };
        self.count += 1;
        let (html, open) = (&mut self.pages, if self.count <= UNFOLDED { " open" } else { "" });
        let _ = write!(
            html,
            "<details{open}><summary>{} <span class=\"{class}\">{}</span></summary>\n<pre class=\"why\">{}</pre>\n<div class=\"page\">",
            escaped(name),
            escaped(&verdict),
            escaped(self.pattern.explain(findings, name).trim_end()),
        );
        match html.len() < MOST_BYTES {
            true => page_view::write(&findings.text, Marks::new(self.pattern, findings), html),
            false => html.push_str("The report is full. To see this page, check it on its own."),
        }
        html.push_str("</div></details>\n");
    }

    /// The HTML.
    pub fn finish(self, survey: &Survey, regressions: &[Regression]) -> String {
        let headings = String::from_iter(HEADINGS.map(|heading| format!("<th>{heading}</th>")));
        let rows = String::from_iter(survey.fields.iter().map(|field| {
            let [name, rest @ ..] = field.cells().map(|cell| escaped(&cell));
            let rest = String::from_iter(rest.map(|cell| format!("<td>{cell}</td>")));
            format!("<tr><td><span class=\"key {}\">{name}</span></td>{rest}</tr>\n", colour(field.index))
        }));
        let regressions = String::from_iter(
            regressions.iter().map(|one| format!("<p class=\"bad\">{}</p>\n", escaped(&one.to_string()))),
        );
        let losses = String::from_iter(survey.losses().map(|loss| format!("<p>{}</p>\n", escaped(&loss))));
        let (title, headline, pages) = (escaped(self.pattern.name()), survey.headline(), self.pages);
        format!(
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: scrapec check</title>
<style>
{STYLE}</style></head><body>
<h1>{title}</h1>
<p>{headline}</p>
{losses}{regressions}<table><tr>{headings}</tr>
{rows}</table>
{pages}</body></html>
"#
        )
    }
}
