//! Sums up warnings, first for each document and then for the run.

use std::mem::{Discriminant, discriminant};

use scrapec_runtime::Warning;

use crate::say::counted;

/// How many documents' warnings of one topic are shown in full.
const DOCUMENTS_SHOWN: u64 = 3;

/// Warnings of one kind about one place in the pattern.
#[derive(Clone)]
pub(super) struct Topic {
    pub(super) first: Warning,
    warnings: u64,
    documents: u64,
}

impl Topic {
    pub(super) fn is_failure(&self) -> bool {
        matches!(self.first, Warning::PatternFailed { .. })
    }
}

/// Adds to one document's topics, which are in the order in which they came up.
pub(super) fn add_by_topic(warnings: &[Warning], topics: &mut Vec<Topic>) {
    for warning in warnings {
        topic_of(warning, topics).warnings += 1;
    }
}

/// Adds the topics of a part of a document to those of the whole.
pub(super) fn merge(from: &[Topic], into: &mut Vec<Topic>) {
    for topic in from {
        topic_of(&topic.first, into).warnings += topic.warnings;
    }
}

/// The pattern's size limits how many topics there are.
fn topic_of<'t>(warning: &Warning, topics: &'t mut Vec<Topic>) -> &'t mut Topic {
    let position = topics.iter().position(|topic| key(&topic.first) == key(warning)).unwrap_or_else(|| {
        topics.push(Topic { first: warning.clone(), warnings: 0, documents: 0 });
        topics.len() - 1
    });
    &mut topics[position]
}

fn key(warning: &Warning) -> (Discriminant<Warning>, Option<&str>) {
    (discriminant(warning), warning.place())
}

/// The warnings of the run so far.
#[derive(Default)]
pub(super) struct Tally(Vec<Topic>);

impl Tally {
    /// Counts a document's topic, and describes it unless enough like it have been shown.
    pub(super) fn add(&mut self, topic: &Topic) -> Option<String> {
        let Topic { first, warnings, .. } = topic;
        let total = topic_of(first, &mut self.0);
        total.warnings += warnings;
        total.documents += 1;
        (total.documents <= DOCUMENTS_SHOWN).then(|| match warnings - 1 {
            0 => first.to_string(),
            repeats => format!("{first} (and {repeats} more like it)"),
        })
    }

    /// A count for each topic, once any warning has been held back.
    pub(super) fn totals(&self) -> impl Iterator<Item = String> {
        let any_held_back = self.0.iter().any(|total| total.documents > DOCUMENTS_SHOWN);
        self.0.iter().filter(move |_| any_held_back).map(|Topic { first, warnings, documents }| {
            let place = match first {
                Warning::PageDoesNotMatch { .. } => "followed pages",
                _ => first.place().unwrap_or("links"),
            };
            format!("{place}: {} in {}", counted(*warnings, "warning"), counted(*documents, "document"))
        })
    }
}
