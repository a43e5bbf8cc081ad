//! Finds the places where a page holds a value.

use std::collections::{HashMap, HashSet};

use super::names::{Topic, is_plain};
use super::text::{letters, places, tidy};
use super::tree::{Id, Tree};
use super::{json_spots, labels};

/// How many bytes on each side of a value are kept, to find it by.
const SURROUNDINGS: usize = 200;
/// How far above a text node to look for the element that holds all of a value.
const MAX_CLIMB: usize = 8;

/// What to read of an element.
#[derive(Clone, PartialEq)]
pub enum Part {
    Text,
    /// One text node, by its place in [`Tree::runs`], and the label in or before it.
    Run(usize, Option<String>),
    Attribute(String),
    /// An attribute that holds a relative link.
    Link(String),
    /// A path in the JSON-LD object of one of these types.
    LinkedData {
        types: String,
        path: String,
    },
    /// A path in a script that holds JSON.
    Json {
        path: String,
        /// The string there has character references.
        is_markup: bool,
    },
    /// The text of a script.
    Code,
}

pub struct Spot {
    pub element: Id,
    pub part: Part,
    /// The text before and after the value, if there is any.
    pub surroundings: Option<(String, String)>,
    /// How likely it is to hold something else on another page.
    pub cost: f32,
}

impl Spot {
    pub fn whole(element: Id, part: Part, cost: f32) -> Spot {
        Spot { element, part, surroundings: None, cost }
    }

    pub fn is_in_script(&self) -> bool {
        matches!(self.part, Part::LinkedData { .. } | Part::Json { .. } | Part::Code)
    }
}

/// Collects the spots of one value.
pub struct Finder<'a> {
    pub topic: &'a Topic,
    /// How many JSON-LD objects have each type.
    pub types: HashMap<String, usize>,
    tidy: String,
    letters: String,
    spots: Vec<Spot>,
}

/// The best first.
pub fn find(tree: &Tree, value: &str, topic: &Topic) -> Vec<Spot> {
    let mut finder = Finder {
        topic,
        types: HashMap::new(),
        tidy: tidy(value),
        letters: letters(value),
        spots: Vec::new(),
    };
    finder.in_elements(tree);
    finder.in_runs(tree);
    finder.across_runs(tree);
    for (script, code) in &tree.scripts {
        json_spots::find(&mut finder, *script, &tree[*script], code);
        let is_linked_data = tree[*script].attribute("type").is_some_and(|kind| kind.contains("ld+json"));
        finder.offer(*script, Part::Code, code, if is_linked_data { 2.5 } else { 9.0 });
    }
    for spot in &mut finder.spots {
        // Of several objects of one type, another may come first on the next page.
        if matches!(&spot.part, Part::LinkedData { types, .. } if finder.types[types] > 1) {
            spot.cost += 3.5;
        }
        let is_aside = |id| {
            tree[id].is("nav aside footer select title")
                || tree[id].classes().any(|class| class.contains("crumb"))
        };
        spot.cost += if tree.lineage(spot.element).take(MAX_CLIMB).any(is_aside) { 1.5 } else { 0.0 };
    }
    finder.spots.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    finder.spots
}

impl Finder<'_> {
    /// Adds a spot if `text` is the value or holds it.
    pub fn offer(&mut self, element: Id, part: Part, text: &str, cost: f32) {
        if text.len() < self.letters.len() {
            return;
        }
        let text = tidy(text);
        if text == self.tidy {
            return self.spots.push(Spot::whole(element, part, cost));
        }
        for at in places(&text, &self.tidy).take(4) {
            let (before, after) = (&text[..at], &text[at + self.tidy.len()..]);
            let before = &before[before.ceil_char_boundary(before.len().saturating_sub(SURROUNDINGS))..];
            let after = &after[..after.floor_char_boundary(SURROUNDINGS)];
            let last_word = before.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
            let label = last_word.map_or(0.0, |word| 0.5 * self.topic.cost_of(word));
            let is_member = part == Part::Code && before.trim_end_matches(['"', ' ']).ends_with("\":");
            let clutter = if is_member { 0.0 } else { (before.len() + after.len()) as f32 / 40.0 };
            let cost = cost + 3.5 + label + clutter;
            let surroundings = Some((before.to_owned(), after.to_owned()));
            self.spots.push(Spot { element, part: part.clone(), surroundings, cost });
        }
    }

    fn in_elements(&mut self, tree: &Tree) {
        for (id, element) in tree.elements.iter().enumerate().skip(1) {
            if tree.letters_of(id) == self.letters && !element.is("html head") {
                // What only wraps the value here may hold more on another page.
                let wraps = element.end > id + 1 && !element.is("h1 h2 h3 h4 h5 h6 td dd");
                self.spots.push(Spot::whole(id, Part::Text, if wraps { 0.7 } else { 0.0 }));
            }
            for (name, value) in
                element.attributes.iter().filter(|(name, _)| is_plain(&name.replace(':', "-")))
            {
                let cost = match name.as_str() {
                    "content" | "datetime" | "href" | "src" => 0.3,
                    "class" | "id" | "style" => 5.0,
                    _ => 3.0 + self.topic.cost_of(name),
                };
                self.offer(id, Part::Attribute(name.clone()), value, cost);
                if *value != self.tidy
                    && element.links.iter().any(|(of, url)| of == name && *url == self.tidy)
                {
                    self.spots.push(Spot::whole(id, Part::Link(name.clone()), cost));
                }
            }
        }
    }

    fn in_runs(&mut self, tree: &Tree) {
        for (index, run) in tree.runs.iter().enumerate() {
            if !tree.letters[run.span.letters.clone()].contains(&self.letters) {
                continue;
            }
            let text = &tree.text[run.span.text.clone()];
            if run.span.letters != tree[run.parent].span.letters {
                let label = labels::of_run(tree, run, self.topic)
                    .filter(|label| !self.tidy.contains(label) && !label.contains(&self.tidy));
                let cost = if label.is_some() { 1.0 } else { 2.0 + 0.5 * run.index.min(8) as f32 };
                self.offer(run.parent, Part::Run(index, label), text, cost);
            } else {
                self.offer(run.parent, Part::Text, text, 0.0);
            }
        }
        // An element that is all one text was found whole already.
        let mut seen = HashSet::new();
        self.spots.retain(|spot| {
            spot.part != Part::Text || spot.surroundings.is_some() || seen.insert(spot.element)
        });
    }

    /// Finds the value as a part of the text of an element that has children.
    fn across_runs(&mut self, tree: &Tree) {
        let mut holders =
            Vec::from_iter(tree.letters.match_indices(&self.letters).filter_map(|(at, found)| {
                let run = tree.runs.get(tree.runs.partition_point(|run| run.span.letters.end <= at))?;
                let holds = |&id: &Id| tree[id].span.letters.end >= at + found.len();
                let holder = tree.lineage(run.parent).take(MAX_CLIMB).find(holds)?;
                let extra = tree[holder].span.letters.len() - found.len();
                (tree[holder].span.letters != run.span.letters && (1..10 * SURROUNDINGS).contains(&extra))
                    .then_some(holder)
            }));
        holders.sort_unstable();
        holders.dedup();
        holders.into_iter().for_each(|holder| self.offer(holder, Part::Text, tree.text_of(holder), 0.5));
    }
}
