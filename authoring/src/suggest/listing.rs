//! Decides whether values that lie in a list are one of its records, and how to select them all.

use std::rc::Rc;

use super::labels;
use super::matcher::Matcher;
use super::names::{Topic, is_navigation};
use super::records::Records;
use super::selector::{Axis, Compound, Selector, Test};
use super::selectors::Selectors;
use super::spots::{Part, Spot};
use super::text::{has_digit, is_figure, letters};
use super::tree::{Id, ROOT, Tree};

/// What is known of one field in the example page.
pub struct Evidence<'a> {
    pub value: &'a str,
    pub topic: &'a Topic,
    pub spots: &'a [Spot],
}

/// Whether a user who gave these values is likely to want all the records.
pub fn is_meant(tree: &Tree, records: &Records<'_>, fields: &[Evidence<'_>]) -> bool {
    let has_class = tree[records.example.start].attribute("class").is_some();
    let is_long_enough = records.complete >= if fields.len() > 1 || has_class { 2 } else { 3 };
    let is_signpost = tree.lineage(records.example.start).take(4).any(|id| is_navigation(&tree[id]))
        && fields.iter().all(|field| {
            field.spots.iter().any(|spot| spot.part == Part::Text && !is_in_a_record(records, spot.element))
        });
    let mut located = fields.iter().zip(&records.spots);
    // A page may hold the same content twice, for two sizes of screen.
    let is_a_copy = |text: &&str| fields.iter().all(|field| text.contains(&letters(field.value)));
    let is_repeated =
        matches!(fields, [_, _, ..]) && texts(tree, records).filter(is_a_copy).count() >= records.complete;
    is_long_enough
        && !is_repeated
        && !is_signpost
        && 4 * records.complete > records.members.len()
        && !fields.iter().any(|field| is_subject(tree, records, field.value))
        && !located.all(|(field, spot)| is_property(tree, records, spot, field, fields))
        && !matches!(fields, [only] if is_stray(tree, records, only))
}

/// The letters of each record.
fn texts<'t>(tree: &'t Tree, records: &Records<'_>) -> impl Iterator<Item = &'t str> {
    records.members.iter().map(|member| {
        let last =
            tree.onwards(member.start).take_while(|id| member.contains(id)).last().unwrap_or(member.start);
        &tree.letters[tree[member.start].span.letters.start..tree[last].span.letters.end]
    })
}

fn is_in_a_record(records: &Records<'_>, id: Id) -> bool {
    let before = records.members.partition_point(|member| member.start <= id);
    records.members[..before].last().is_some_and(|member| member.contains(&id))
}

/// Whether the page is about this value, as an article is about its headline.
fn is_subject(tree: &Tree, records: &Records<'_>, value: &str) -> bool {
    let value = letters(value);
    let headings = Vec::from_iter((1..tree.elements.len()).filter(|&id| tree[id].is("h1")));
    let head_records = headings.iter().filter(|&&id| is_in_a_record(records, id)).count() > 1;
    let is_heading =
        |&id: &Id| tree.letters_of(id) == value && !(head_records && is_in_a_record(records, id));
    let title_of = |id: Id| match tree[id].attribute("property") {
        Some("og:title") => tree[id].attribute("content").map(letters),
        _ => {
            (tree[id].is("title") && tree[tree[id].parent].is("head")).then(|| tree.letters_of(id).to_owned())
        }
    };
    let is_title = |title: String| {
        title
            .strip_prefix(&value)
            .or(title.strip_suffix(&value).filter(|rest| rest.ends_with(SEPARATORS)).map(|_| ""))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATORS))
    };
    (headings.iter().any(is_heading) || (1..tree.elements.len()).filter_map(title_of).any(is_title))
        && 2 * texts(tree, records).filter(|text| text.contains(&value)).count()
            <= records.members.len().max(2)
}

/// What parts a page's title from the site's name.
const SEPARATORS: [char; 11] = ['|', '-', '–', '—', ':', '·', '•', '»', '«', '｜', '_'];

/// Whether the value has a label that the other records lack, as in a table of specifications.
fn is_property(
    tree: &Tree,
    records: &Records<'_>,
    spot: &Spot,
    field: &Evidence<'_>,
    all: &[Evidence<'_>],
) -> bool {
    let holders = tree.lineage(spot.element).take(3).take_while(|id| records.example.contains(id));
    let found =
        holders.flat_map(|id| [labels::beside(tree, id, field.topic), labels::within(tree, id, field.topic)]);
    let is_own = |label: &labels::Label| label.element.is_none_or(|id| records.example.contains(&id));
    found.flatten().filter(|label| label.is_sure && is_own(label)).any(|label| {
        let label = letters(&label.text);
        !all.iter().any(|field| letters(field.value).contains(label.trim_end_matches(':')))
            && texts(tree, records).filter(|text| text.contains(&label)).count() == 1
    })
}

/// Whether a lone value is unlike the other records, or the page states it as its own too.
fn is_stray(tree: &Tree, records: &Records<'_>, field: &Evidence<'_>) -> bool {
    let is_own = |spot: &Spot| match &spot.part {
        Part::LinkedData { .. } => spot.cost < 0.0,
        _ if spot.surroundings.is_some() || is_in_a_record(records, spot.element) => false,
        _ => tree[spot.element].attributes.iter().any(|(name, value)| {
            matches!(name.as_str(), "itemprop" | "property" | "id") && field.topic.is_named_by(value)
        }),
    };
    let figures = texts(tree, records).filter(|text| has_digit(text)).count();
    let is_shown = matches!(records.spots[0].part, Part::Text | Part::Run(..));
    field.spots.iter().any(is_own)
        || (is_shown && is_figure(field.value) && 2 * figures <= records.members.len())
}

/// Selectors for the first element of every record, the best first.
pub fn selectors(matcher: &Matcher<'_>, records: &Records<'_>, values: &[String]) -> Vec<Selector> {
    let (tree, start) = (matcher.tree, records.example.start);
    let lister = Selectors { tree, topic: &Topic::new("item product post entry card result", ""), values };
    let mut all = lister.of(start, ROOT, None);

    all.retain(|selector| {
        !selector
            .steps
            .iter()
            .any(|step| step.compound.test.is_label() || (records.is_spread && step.axis == Axis::Next))
    });
    // Rows of headings and advertisements are told from records by what they lack.
    let inside = records.spots.iter().filter(|spot| spot.element != start && spot.element < tree[start].end);
    let marks = inside.take(3).flat_map(|spot| lister.named(spot.element).into_iter().take(2));
    let is_bare =
        |selector: &&Selector| selector.steps.last().is_some_and(|step| step.compound.test == Test::None);
    let bare = Vec::from_iter(all.iter().filter(is_bare).cloned());
    for mark in marks {
        let test = Test::Has(Box::new((*mark.steps[0].compound).clone()));
        let compound = Rc::new(Compound { tag: Some(tree[start].tag.clone()), test });
        for mut selector in bare.iter().cloned() {
            selector.steps.iter_mut().last().into_iter().for_each(|step| step.compound = compound.clone());
            selector.cost += 1.5 + 0.5 * mark.cost.max(0.0);
            all.push(selector);
        }
    }
    all.retain_mut(|selector| {
        let selected = matcher.select(selector, ROOT);
        let hits =
            records.members.iter().filter(|member| selected.binary_search(&member.start).is_ok()).count();
        let (missed, extra) = (records.members.len() - hits, selected.len() - hits);
        let cost = |count: usize| {
            if count == 0 { 0.0 } else { 8.0 + 20.0 * count as f32 / records.members.len() as f32 }
        };
        selector.cost += 1.5 * cost(missed) + cost(extra);
        selected.binary_search(&start).is_ok() && missed < hits
    });
    all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    all
}
