//! Decides whether values that lie in a list are one of its records, and how to select them all.

use std::rc::Rc;

use super::labels;
use super::locators::Target;
use super::names::{Keywords, is_navigation};
use super::occurrence::{Occurrence, Part};
use super::page::NodeRef;
use super::records::Records;
use super::selector::{Axis, Compound, Selector, Test};
use super::selectors::Selectors;
use super::text::{has_digit, is_figure, letters};

/// Whether a user who gave these values is likely to want all the records.
pub fn is_meant(records: &Records<'_>, fields: &[Target<'_>]) -> bool {
    let has_class = records.example.first.attribute("class").is_some();
    let is_long_enough = records.complete >= if fields.len() > 1 || has_class { 2 } else { 3 };
    let is_in_navigation = records.example.first.and_ancestors().take(4).any(is_navigation)
        && fields.iter().all(|field| {
            field.occurrences.iter().any(|occurrence| {
                occurrence.part == Part::Text && !is_in_a_record(records, occurrence.element)
            })
        });
    let mut located = fields.iter().zip(&records.occurrences);
    // A page may hold the same content twice, for two sizes of screen.
    let is_a_copy = |text: &&str| fields.iter().all(|field| text.contains(&letters(field.value)));
    let is_repeated =
        matches!(fields, [_, _, ..]) && texts(records).filter(is_a_copy).count() >= records.complete;
    is_long_enough
        && !is_repeated
        && !is_in_navigation
        && 4 * records.complete > records.members.len()
        && !fields.iter().any(|field| is_subject(records, field.value))
        && !located.all(|(field, occurrence)| is_property(records, occurrence, field, fields))
        && !matches!(fields, [only] if is_stray(records, only))
}

/// The letters of each record.
fn texts<'p>(records: &Records<'p>) -> impl Iterator<Item = &'p str> {
    records.members.iter().map(|member| member.letters())
}

fn is_in_a_record<'p>(records: &Records<'p>, element: NodeRef<'p>) -> bool {
    let before = records.members.partition_point(|member| member.first <= element);
    records.members[..before].last().is_some_and(|member| member.contains(element))
}

/// Whether the page is about this value, as an article is about its headline.
fn is_subject(records: &Records<'_>, value: &str) -> bool {
    let (value, page) = (letters(value), records.example.first.page);
    let headings = Vec::from_iter(page.elements().filter(|element| element.tag() == "h1"));
    let head_records = headings.iter().filter(|&&heading| is_in_a_record(records, heading)).count() > 1;
    let is_heading = |&heading: &NodeRef<'_>| {
        heading.letters() == value && !(head_records && is_in_a_record(records, heading))
    };
    let title_of = |element: NodeRef<'_>| match element.attribute("property").as_deref() {
        Some("og:title") => element.attribute("content").as_deref().map(letters),
        _ => (element.is("title") && element.parent().is("head")).then(|| element.letters().to_owned()),
    };
    let is_title = |title: String| {
        title
            .strip_prefix(&value)
            .or(title.strip_suffix(&value).filter(|rest| rest.ends_with(SEPARATORS)).map(|_| ""))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATORS))
    };
    (headings.iter().any(is_heading) || page.elements().filter_map(title_of).any(is_title))
        && 2 * texts(records).filter(|text| text.contains(&value)).count() <= records.members.len().max(2)
}

/// What parts a page's title from the site's name.
const SEPARATORS: [char; 11] = ['|', '-', '–', '—', ':', '·', '•', '»', '«', '｜', '_'];

/// Whether the value has a label that the other records lack, as in a table of specifications.
fn is_property(
    records: &Records<'_>,
    occurrence: &Occurrence<'_>,
    field: &Target<'_>,
    all: &[Target<'_>],
) -> bool {
    let holders =
        occurrence.element.and_ancestors().take(3).take_while(|&outer| records.example.contains(outer));
    let found = holders.flat_map(|holder| {
        [labels::beside(holder, &field.keywords), labels::within(holder, &field.keywords)]
    });
    let is_own =
        |label: &labels::Label<'_>| label.element.is_none_or(|holder| records.example.contains(holder));
    found.flatten().filter(|label| label.is_sure && is_own(label)).any(|label| {
        let label = letters(&label.text);
        !all.iter().any(|field| letters(field.value).contains(label.trim_end_matches(':')))
            && texts(records).filter(|text| text.contains(&label)).count() == 1
    })
}

/// Whether a lone value is unlike the other records, or the page states it as its own too.
fn is_stray(records: &Records<'_>, field: &Target<'_>) -> bool {
    let is_own = |occurrence: &Occurrence<'_>| match &occurrence.part {
        Part::LinkedData { .. } => occurrence.cost < 0.0,
        _ if occurrence.surroundings.is_some() || is_in_a_record(records, occurrence.element) => false,
        _ => occurrence.element.attributes().any(|(name, value)| {
            matches!(&*name, "itemprop" | "property" | "id") && field.keywords.is_named_by(&value)
        }),
    };
    let figures = texts(records).filter(|text| has_digit(text)).count();
    let is_shown = matches!(records.occurrences[0].part, Part::Text | Part::TextNode(..));
    field.occurrences.iter().any(is_own)
        || (is_shown && is_figure(field.value) && 2 * figures <= records.members.len())
}

/// Selectors for the first element of every record, the best first.
pub fn selectors<'p>(records: &Records<'p>, values: &[String]) -> Vec<Selector<'p>> {
    let (start, document) = (records.example.first, records.example.first.page.document());
    let candidates =
        Selectors { keywords: &Keywords::new("item product post entry card result", ""), values };
    let mut all = candidates.of(start, document, None);

    all.retain(|selector| {
        !selector
            .steps
            .iter()
            .any(|step| step.compound.test.is_label() || (records.is_spread && step.axis == Axis::Next))
    });
    // Rows of headings and advertisements are told from records by what they lack.
    let inside = records
        .occurrences
        .iter()
        .filter(|occurrence| occurrence.element != start && start.contains(occurrence.element));
    let marks =
        inside.take(3).flat_map(|occurrence| candidates.named(occurrence.element).into_iter().take(2));
    let is_bare =
        |selector: &&Selector<'_>| selector.steps.last().is_some_and(|step| step.compound.test == Test::None);
    let bare = Vec::from_iter(all.iter().filter(is_bare).cloned());
    for mark in marks {
        let test = Test::Has(Box::new((*mark.steps[0].compound).clone()));
        let compound = Rc::new(Compound { tag: Some(start.tag().into_owned()), test });
        for mut selector in bare.iter().cloned() {
            selector.steps.iter_mut().last().into_iter().for_each(|step| step.compound = compound.clone());
            selector.cost += 1.5 + 0.5 * mark.cost.max(0.0);
            all.push(selector);
        }
    }
    all.retain_mut(|selector| {
        let selected = selector.select(document, document);
        let hits = records
            .members
            .iter()
            .filter(|member| selected.binary_search(&member.first.node).is_ok())
            .count();
        let (missed, extra) = (records.members.len() - hits, selected.len() - hits);
        let cost = |count: usize| {
            if count == 0 { 0.0 } else { 8.0 + 20.0 * count as f32 / records.members.len() as f32 }
        };
        selector.cost += 1.5 * cost(missed) + cost(extra);
        selected.binary_search(&start.node).is_ok() && missed < hits
    });
    all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    all
}
