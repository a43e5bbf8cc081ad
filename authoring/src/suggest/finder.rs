//! Finds the places where a page holds a value.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::ops::Range;

use super::examples::{Example, Wanted};
use super::json_values::JsonValues;
use super::labels;
use super::names::{Keywords, is_plain};
use super::occurrence::{Occurrence, Part};
use super::page::{IndexedPage, NodeRef};
use super::spelling::Converted;
use super::text::{has_digit, letters, places, tidy};
use super::value_type::ValueType;

/// How many bytes on each side of a value are kept, to find it by.
const SURROUNDINGS: usize = 200;
/// How far above a text node to look for the element that holds all of a value.
const MAX_CLIMB: usize = 8;
/// How many places in one text are kept.
const MAX_PLACES: usize = 4;

/// Collects the occurrences of one value.
struct Finder<'t, 'p> {
    keywords: &'t Keywords,
    tidy: String,
    letters: String,
    /// Set if the value is found by converting texts, and not by comparing them.
    converted: Option<Converted<'t>>,
    occurrences: Vec<Occurrence<'p>>,
}

/// The best first.
pub fn find<'p>(page: &'p Example<'p>, field: &Wanted, value: &str) -> Vec<Occurrence<'p>> {
    let keywords = Keywords::new(&field.name, value);
    let Some(ty) = field.ty.filter(|ty| ty.is_converted()) else {
        return find_in(&page.tree, value, &keywords, None);
    };
    let read_with = |&argument| {
        let converted = Converted { ty, argument, value, context: page.context.clone() };
        find_in(&page.tree, value, &keywords, Some(converted))
    };
    ty.arguments().iter().map(read_with).find(|found| !found.is_empty()).unwrap_or_default()
}

fn find_in<'p>(
    page: &'p IndexedPage<'p>,
    value: &str,
    keywords: &Keywords,
    converted: Option<Converted<'_>>,
) -> Vec<Occurrence<'p>> {
    let (text_nodes, mut json) =
        (Vec::from_iter(page.text_nodes()), JsonValues::new(keywords, converted.is_none()));
    let argument = converted.as_ref().map_or("", |converted| converted.argument);
    let mut finder =
        Finder { keywords, tidy: tidy(value), letters: letters(value), converted, occurrences: Vec::new() };
    page.elements().for_each(|element| finder.in_element(element));
    finder.in_text_nodes(&text_nodes);
    match finder.converted.as_ref().map(|converted| converted.ty) {
        Some(ty) => finder.convert_across_text_nodes(&text_nodes, ty),
        None => finder.across_text_nodes(&text_nodes, &page.letters),
    }
    for script in page.elements().filter(|element| element.tag() == "script") {
        let (code, kind) = (script.code(), script.attribute("type").unwrap_or_default());
        for (part, text, cost) in json.of_script(&code, &kind) {
            finder.offer(script, part, &text, cost);
        }
        finder.offer(script, Part::Code, &code, if kind.contains("ld+json") { 2.5 } else { 9.0 });
    }
    for occurrence in &mut finder.occurrences {
        occurrence.argument = argument;
        // Of several objects of one type, another may come first on the next page.
        if matches!(&occurrence.part, Part::LinkedData { types, .. } if json.types[types] > 1) {
            occurrence.cost += 3.5;
        }
        let is_aside = |outer: NodeRef<'_>| {
            outer.is("nav aside footer select title") || outer.classes().any(|class| class.contains("crumb"))
        };
        occurrence.cost +=
            if occurrence.element.and_ancestors().take(MAX_CLIMB).any(is_aside) { 1.5 } else { 0.0 };
    }
    finder.occurrences.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    finder.occurrences
}

impl<'p> Finder<'_, 'p> {
    /// Adds an occurrence if `text` is the value or holds it.
    fn offer(&mut self, element: NodeRef<'p>, part: Part<'p>, text: &str, cost: f32) {
        if self.converted.is_some() {
            return self.offer_converted(element, part, &tidy(text), cost);
        } else if text.len() < self.letters.len() {
            return;
        }
        let text = tidy(text);
        if text == self.tidy {
            return self.occurrences.push(Occurrence::whole(element, part, cost));
        }
        for at in places(&text, &self.tidy).take(MAX_PLACES) {
            let whole = Occurrence::whole(element, part.clone(), cost);
            self.occurrences.push(self.part_of(whole, &text, at..at + self.tidy.len()));
        }
    }

    /// A conversion finds the first number or date in a text by itself. Any other must be cut out first.
    fn offer_converted(&mut self, element: NodeRef<'p>, part: Part<'p>, text: &str, cost: f32) {
        let Some(converted) = &mut self.converted else { return };
        let spellings = converted.spellings(text, MAX_PLACES);
        let is_first = text.len() <= 2 * SURROUNDINGS && converted.is_value_of(text);
        let first = spellings.first().cloned().unwrap_or(0..text.len());
        let whole = |cost| Occurrence::whole(element, part.clone(), cost);
        // A figure in a link or a name is mostly there by chance.
        let is_name = matches!(&part, Part::Attribute(name) if ["href", "src", "class", "id", "style"].contains(&&**name));
        if is_first && !is_name {
            // A currency or a unit says nothing against it.
            let count = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
            let is_alone = count(&text[..first.start]) <= 2 && count(&text[first.end..]) <= 3;
            let cost = if is_alone { cost } else { self.part_of(whole(cost), text, first).cost - 1.5 };
            self.occurrences.push(whole(cost));
        }
        for spelling in spellings.into_iter().filter(|spelling| spelling.len() < text.len()) {
            self.occurrences.push(self.part_of(whole(cost), text, spelling));
        }
    }

    /// The occurrence at `place` in the `text` of a whole one.
    fn part_of(&self, whole: Occurrence<'p>, text: &str, place: Range<usize>) -> Occurrence<'p> {
        let (before, after) = (&text[..place.start], &text[place.end..]);
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(SURROUNDINGS))..];
        let after = &after[..after.floor_char_boundary(SURROUNDINGS)];
        let last_word = before.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
        let label = last_word.map_or(0.0, |word| 0.5 * self.keywords.cost_of(word));
        let is_member = whole.part == Part::Code && before.trim_end_matches(['"', ' ']).ends_with("\":");
        let clutter = if is_member { 0.0 } else { (before.len() + after.len()) as f32 / 40.0 };
        Occurrence {
            surroundings: Some((before.to_owned(), after.to_owned())),
            spelling: text[place].to_owned(),
            cost: whole.cost + 3.5 + label + clutter,
            ..whole
        }
    }

    fn in_element(&mut self, element: NodeRef<'p>) {
        if element.letters() == self.letters && !element.is("html head") {
            // What only wraps the value here may hold more on another page.
            let wraps = element.descendants().next().is_some() && !element.is("h1 h2 h3 h4 h5 h6 td dd");
            self.occurrences.push(Occurrence::whole(element, Part::Text, if wraps { 0.7 } else { 0.0 }));
        }
        for (name, value) in element.attributes().filter(|(name, _)| is_plain(&name.replace(':', "-"))) {
            let cost = match &*name {
                // What is written for programs is spelled the same on every page, and never as "yesterday".
                "content" | "datetime" if self.converted.is_some() => -0.3,
                "content" | "datetime" | "href" | "src" => 0.3,
                "class" | "id" | "style" => 5.0,
                _ => 3.0 + self.keywords.cost_of(&name),
            };
            self.offer(element, Part::Attribute(name.to_string()), &value, cost);
            let is_link = name.ends_with("href") || name.ends_with("src");
            if is_link && value != self.tidy && element.resolve(&value).is_some_and(|url| url == self.tidy) {
                self.occurrences.push(Occurrence::whole(element, Part::Link(name.into_owned()), cost));
            }
        }
    }

    fn in_text_nodes(&mut self, nodes: &[NodeRef<'p>]) {
        for &node in nodes {
            if self.converted.is_none() && !node.letters().contains(&self.letters) {
                continue;
            }
            if node.letter_range() == node.parent().letter_range() {
                self.offer(node.parent(), Part::Text, node.text(), 0.0);
                continue;
            }
            let label = labels::of_text_node(node, self.keywords)
                .filter(|label| !self.tidy.contains(label) && !label.contains(&self.tidy));
            let cost = if label.is_some() { 1.0 } else { 1.5 + 0.5 * node.position().min(9) as f32 };
            self.offer(node.parent(), Part::TextNode(node, label), node.text(), cost);
        }
        // An element that is all one text was found whole already.
        let mut seen = HashSet::new();
        self.occurrences.retain(|occurrence| {
            occurrence.part != Part::Text
                || occurrence.surroundings.is_some()
                || seen.insert(occurrence.element.node)
        });
    }

    /// Finds the value as a part of the text of an element that has children.
    fn across_text_nodes(&mut self, nodes: &[NodeRef<'p>], page_letters: &str) {
        let mut holders =
            Vec::from_iter(page_letters.match_indices(&self.letters).filter_map(|(at, found)| {
                let first = nodes.get(nodes.partition_point(|node| node.letter_range().end <= at))?;
                let holds = |outer: &NodeRef<'_>| outer.letter_range().end >= at + found.len();
                let holder = first.parent().and_ancestors().take(MAX_CLIMB).find(holds)?;
                let extra = holder.letters().len() - found.len();
                (holder.letter_range() != first.letter_range() && (1..10 * SURROUNDINGS).contains(&extra))
                    .then_some(holder)
            }));
        holders.sort_unstable_by_key(|holder| holder.node);
        holders.dedup();
        holders.into_iter().for_each(|holder| self.offer(holder, Part::Text, holder.text(), 0.5));
    }

    /// Converts the text of each short element that has children, unless one of those has the value.
    fn convert_across_text_nodes(&mut self, nodes: &[NodeRef<'p>], ty: ValueType) {
        let mut holders =
            Vec::from_iter(nodes.iter().filter(|node| has_digit(node.letters())).flat_map(|node| {
                let outer = node.parent().and_ancestors().take(MAX_CLIMB);
                outer.filter(|outer| {
                    outer.letter_range() != node.letter_range() && outer.letters().len() <= SURROUNDINGS
                })
            }));
        // Inner elements come first.
        holders.sort_unstable_by_key(|holder| Reverse(holder.node));
        holders.dedup();
        let in_text =
            self.occurrences.iter().filter(|one| matches!(one.part, Part::Text | Part::TextNode(..)));
        let mut found = BTreeSet::from_iter(in_text.map(|occurrence| occurrence.element.node));
        for holder in holders {
            let next = found.range((Excluded(holder.node), Unbounded)).next();
            if next.is_none_or(|&node| !holder.contains(NodeRef { node, ..holder })) {
                let (count, is_number) =
                    (self.occurrences.len(), matches!(ty, ValueType::Number | ValueType::Int));
                self.offer(holder, Part::Text, &holder.visible_text(is_number), 0.7);
                found.extend((self.occurrences.len() > count).then_some(holder.node));
            }
        }
    }
}
