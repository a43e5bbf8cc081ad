//! Finds the places where a page holds a value.

use std::collections::HashSet;

use super::json_values::JsonValues;
use super::labels;
use super::names::{Keywords, is_plain};
use super::occurrence::{Occurrence, Part};
use super::page::{IndexedPage, NodeRef};
use super::text::{letters, places, tidy};

/// How many bytes on each side of a value are kept, to find it by.
const SURROUNDINGS: usize = 200;
/// How far above a text node to look for the element that holds all of a value.
const MAX_CLIMB: usize = 8;

/// Collects the occurrences of one value.
struct Finder<'t, 'p> {
    keywords: &'t Keywords,
    tidy: String,
    letters: String,
    occurrences: Vec<Occurrence<'p>>,
}

/// The best first.
pub fn find<'p>(page: &'p IndexedPage<'p>, value: &str, keywords: &Keywords) -> Vec<Occurrence<'p>> {
    let mut finder = Finder { keywords, tidy: tidy(value), letters: letters(value), occurrences: Vec::new() };
    let (text_nodes, mut json) = (Vec::from_iter(page.text_nodes()), JsonValues::new(keywords));
    page.elements().for_each(|element| finder.in_element(element));
    finder.in_text_nodes(&text_nodes);
    finder.across_text_nodes(&text_nodes, &page.letters);
    for script in page.elements().filter(|element| element.tag() == "script") {
        let (code, kind) = (script.code(), script.attribute("type").unwrap_or_default());
        for (part, text, cost) in json.of_script(&code, &kind) {
            finder.offer(script, part, &text, cost);
        }
        finder.offer(script, Part::Code, &code, if kind.contains("ld+json") { 2.5 } else { 9.0 });
    }
    for occurrence in &mut finder.occurrences {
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
        if text.len() < self.letters.len() {
            return;
        }
        let text = tidy(text);
        if text == self.tidy {
            return self.occurrences.push(Occurrence::whole(element, part, cost));
        }
        for at in places(&text, &self.tidy).take(4) {
            let (before, after) = (&text[..at], &text[at + self.tidy.len()..]);
            let before = &before[before.ceil_char_boundary(before.len().saturating_sub(SURROUNDINGS))..];
            let after = &after[..after.floor_char_boundary(SURROUNDINGS)];
            let last_word = before.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
            let label = last_word.map_or(0.0, |word| 0.5 * self.keywords.cost_of(word));
            let is_member = part == Part::Code && before.trim_end_matches(['"', ' ']).ends_with("\":");
            let clutter = if is_member { 0.0 } else { (before.len() + after.len()) as f32 / 40.0 };
            let cost = cost + 3.5 + label + clutter;
            let surroundings = Some((before.to_owned(), after.to_owned()));
            self.occurrences.push(Occurrence { element, part: part.clone(), surroundings, cost });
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
            if !node.letters().contains(&self.letters) {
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
}
