//! Puts findings into words.

use scrapec::Datum;
use scrapec::runtime::counted;

use super::{Findings, TracedPattern};

/// How many characters of a page's text a message quotes.
const QUOTED_CHARS: usize = 60;

pub(super) fn explanation(subject: &TracedPattern, findings: &Findings, name: &str) -> String {
    let render = |fault: &super::Fault, heading: &str| fault.render(heading, subject, name, &findings.text);
    let pattern = subject.written.name();
    if !findings.is_match {
        let reason = findings.stop.as_ref().map(|stop| format!("\n{}\n", render(stop, "no match")));
        return format!("{pattern} does not match {name}.\n{}", reason.unwrap_or_default());
    }
    let (mut parts, mut empty, mut explained) = (Vec::new(), 0, Vec::new());
    for (index, field) in subject.fields.shown() {
        let (tally, trail) = (&findings.tallies[index], &findings.trails[index]);
        let how_often = |count: u64| match tally.total.max(tally.items) {
            ..=1 => String::new(),
            total => format!(" in {count} of {total}"),
        };
        empty += u64::from(tally.filled < tally.total);
        if let Some(fault) = &trail.unconverted_because {
            parts.push(render(fault, &format!("`{field}` is not converted{}", how_often(tally.unconverted))));
        }
        if tally.filled < tally.total && (trail.miss.is_some() || trail.unconverted == 0) {
            let heading = format!("`{field}` is empty{}", how_often(tally.total - tally.filled));
            let place = trail.miss.as_ref().map(|fault| render(fault, ""));
            parts.push(
                match (&trail.miss, explained.iter().find(|(known, _)| Some(known) == place.as_ref())) {
                    (_, Some((_, first))) => format!("{heading}, for the same reason as `{first}`"),
                    (Some(fault), _) => render(fault, &heading),
                    _ => heading,
                },
            );
            explained.extend(place.map(|place| (place, field)));
        }
        if tally.several > 0 {
            parts.push(format!(
                "`{field}` is one value, but matched several nodes{}",
                how_often(tally.several)
            ));
        }
    }
    parts.extend(findings.passed_over.iter().map(|fault| render(fault, "an item was passed over")));
    let verdict = match empty {
        0 => "and fills every field".to_owned(),
        _ => format!("but leaves {} empty", counted(empty, "field")),
    };
    parts
        .iter()
        .fold(format!("{pattern} matches {name}, {verdict}.\n"), |all, part| format!("{all}\n{part}\n"))
}

/// The start of a text, on one line and without control characters.
pub fn shortened(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let mut chars = words.map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    let start: String = chars.by_ref().take(QUOTED_CHARS).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

pub(super) fn text_of(datum: &Datum<'_>) -> String {
    match datum {
        Datum::Null => String::new(),
        Datum::Text(text) => text.to_string(),
        other => serde_json::to_string(other).unwrap_or_default(),
    }
}
