//! Sums up warnings, first for each document and then for the run.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use scrapec_runtime::Warning;

/// How many documents' warnings of one topic are shown in full.
const DOCUMENTS_SHOWN: usize = 3;

/// Warnings of one kind about one place in the pattern.
pub(super) struct Topic {
    first: Warning,
    warnings: usize,
    documents: usize,
}

/// One document's warnings, in the order in which their topics came up.
pub(super) fn by_topic(warnings: &[Warning]) -> Vec<Topic> {
    let mut topics = Vec::new();
    let mut positions = HashMap::new();
    for warning in warnings {
        let position = *positions.entry(key(warning)).or_insert_with(|| {
            topics.push(Topic { first: warning.clone(), warnings: 0, documents: 1 });
            topics.len() - 1
        });
        topics[position].warnings += 1;
    }
    topics
}

fn key(warning: &Warning) -> (Discriminant<Warning>, Option<&str>) {
    (discriminant(warning), warning.place())
}

/// The warnings of the run so far. The pattern's size limits how many topics there are.
#[derive(Default)]
pub(super) struct Tally(Vec<Topic>);

impl Tally {
    /// Counts a document's topic, and describes it unless enough like it have been shown.
    pub(super) fn add(&mut self, topic: &Topic) -> Option<String> {
        let Topic { first, warnings, documents } = topic;
        let position = self.0.iter().position(|total| key(&total.first) == key(first)).unwrap_or_else(|| {
            self.0.push(Topic { first: first.clone(), warnings: 0, documents: 0 });
            self.0.len() - 1
        });
        let total = &mut self.0[position];
        total.warnings += warnings;
        total.documents += documents;
        (total.documents <= DOCUMENTS_SHOWN).then(|| match warnings - 1 {
            0 => first.to_string(),
            repeats => format!("{first} (and {repeats} more like it)"),
        })
    }

    /// A count for each topic, once any warning has been held back.
    pub(super) fn totals(&self) -> impl Iterator<Item = String> {
        let any_held_back = self.0.iter().any(|total| total.documents > DOCUMENTS_SHOWN);
        self.0.iter().filter(move |_| any_held_back).map(|Topic { first, warnings, documents }| {
            let place = first.place().unwrap_or("links");
            format!("{place}: {} in {}", counted(*warnings, "warning"), counted(*documents, "document"))
        })
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
