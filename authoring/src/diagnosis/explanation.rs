//! Puts findings into words.

use scrapec::runtime::counted;
use scrapec_compiler::Unoptimized;

use super::fields::Fields;
use super::findings::Findings;
use super::mismatch::Mismatch;

pub(super) fn explanation(
    unoptimized: &Unoptimized,
    fields: &Fields,
    findings: &Findings,
    name: &str,
) -> String {
    let render =
        |mismatch: &Mismatch, heading: &str| mismatch.render(heading, unoptimized, name, &findings.text);
    let pattern = unoptimized.name();
    if !findings.is_match {
        let reason = findings.stop.as_ref().map(|stop| format!("\n{}\n", render(stop, "no match")));
        return format!("{pattern} does not match {name}.\n{}", reason.unwrap_or_default());
    }
    let (mut parts, mut empty, mut explained) = (Vec::new(), 0, Vec::new());
    for (index, field) in fields.shown() {
        let (tally, trace) = (&findings.tallies[index], &findings.traces[index]);
        let how_often = |count: u64| match tally.total.max(tally.items) {
            ..=1 => String::new(),
            total => format!(" in {count} of {total}"),
        };
        empty += u64::from(tally.filled < tally.total);
        if let Some(mismatch) = &trace.unconverted_because {
            parts.push(render(
                mismatch,
                &format!("`{field}` is not converted{}", how_often(tally.unconverted)),
            ));
        }
        if tally.filled < tally.total && (trace.miss.is_some() || trace.unconverted == 0) {
            let heading = format!("`{field}` is empty{}", how_often(tally.total - tally.filled));
            let place = trace.miss.as_ref().map(|mismatch| render(mismatch, ""));
            parts.push(
                match (&trace.miss, explained.iter().find(|(known, _)| Some(known) == place.as_ref())) {
                    (_, Some((_, first))) => format!("{heading}, for the same reason as `{first}`"),
                    (Some(mismatch), _) => render(mismatch, &heading),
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
    parts.extend(findings.passed_over.iter().map(|mismatch| render(mismatch, "an item was passed over")));
    let verdict = match empty {
        0 => "and fills every field".to_owned(),
        _ => format!("but leaves {} empty", counted(empty, "field")),
    };
    parts
        .iter()
        .fold(format!("{pattern} matches {name}, {verdict}.\n"), |all, part| format!("{all}\n{part}\n"))
}
