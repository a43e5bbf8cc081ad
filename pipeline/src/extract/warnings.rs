//! Sums up warnings, first for each document and then for the run.

use std::mem::{Discriminant, discriminant};

use scrapec_runtime::{Warning, counted};

/// How many documents' warnings of one group are shown in full.
const DOCUMENTS_SHOWN: u64 = 3;

/// Warnings of one kind about one place in the pattern.
#[derive(Clone)]
pub(crate) struct WarningGroup {
    pub(crate) first: Warning,
    warnings: u64,
    documents: u64,
}

impl WarningGroup {
    pub(super) fn is_failure(&self) -> bool {
        matches!(self.first, Warning::PatternFailed { .. })
    }
}

/// Adds to one document's groups, which are in the order in which they came up.
pub(super) fn add_to_groups(warnings: &[Warning], groups: &mut Vec<WarningGroup>) {
    for warning in warnings {
        group_of(warning, groups).warnings += 1;
    }
}

/// Adds the groups of a part of a document to those of the whole.
pub(crate) fn merge(from: &[WarningGroup], into: &mut Vec<WarningGroup>) {
    for group in from {
        group_of(&group.first, into).warnings += group.warnings;
    }
}

/// The pattern's size limits how many groups there are.
fn group_of<'t>(warning: &Warning, groups: &'t mut Vec<WarningGroup>) -> &'t mut WarningGroup {
    let position = groups.iter().position(|group| key(&group.first) == key(warning)).unwrap_or_else(|| {
        groups.push(WarningGroup { first: warning.clone(), warnings: 0, documents: 0 });
        groups.len() - 1
    });
    &mut groups[position]
}

fn key(warning: &Warning) -> (Discriminant<Warning>, Option<&str>) {
    (discriminant(warning), warning.place())
}

/// The warnings of the run so far.
#[derive(Default)]
pub(crate) struct WarningCounts(Vec<WarningGroup>);

impl WarningCounts {
    /// Counts a document's group, and describes it unless enough like it have been shown.
    pub(crate) fn add(&mut self, group: &WarningGroup) -> Option<String> {
        let WarningGroup { first, warnings, .. } = group;
        let total = group_of(first, &mut self.0);
        total.warnings += warnings;
        total.documents += 1;
        (total.documents <= DOCUMENTS_SHOWN).then(|| match warnings - 1 {
            0 => first.to_string(),
            repeats => format!("{first} (and {repeats} more like it)"),
        })
    }

    /// A count for each group, once any warning has been held back.
    pub(crate) fn totals(&self) -> impl Iterator<Item = String> {
        let any_held_back = self.0.iter().any(|total| total.documents > DOCUMENTS_SHOWN);
        self.0.iter().filter(move |_| any_held_back).map(|WarningGroup { first, warnings, documents }| {
            let place = match first {
                Warning::PageDoesNotMatch { .. } => "followed pages",
                _ => first.place().unwrap_or("links"),
            };
            format!("{place}: {} in {}", counted(*warnings, "warning"), counted(*documents, "document"))
        })
    }
}
