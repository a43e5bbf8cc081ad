//! Writes a draft as ScrapeMark: a sketch of just those elements that its selectors name.

use std::collections::BTreeMap;

use super::draft::{Field, List, Recipe};
use super::selector::{Selector, Test};
use super::sketch::{SKIP, Sketch};
use super::spots::Part;
use super::tree::{Id, ROOT};

/// A position is reached by skipping at most this many siblings.
const MAX_SKIPS: usize = 30;
/// Takes any text in an attribute, and keeps none of it.
const ANYTHING: &str = "{* *}";

pub fn write(list: Option<List<'_>>, fields: &[Field<'_>]) -> Vec<String> {
    let prefix = if list.is_some() { "[]." } else { "" };
    let all = Vec::from_iter(
        fields.iter().flat_map(|field| field.recipes.iter().map(move |recipe| (field, recipe))),
    );
    let sketch_of = |recipes: &[(&Field<'_>, &Recipe<'_>)], is_apart: bool| {
        let mut sketch = Sketch { tree: recipes[0].1.tree, tags: BTreeMap::new() };
        list.iter().for_each(|list| sketch.add_selector(list.selector, true));
        for (field, recipe) in recipes {
            let is_required = !field.is_optional && !is_apart;
            if let Some(list) = list.filter(|list| list.start != recipe.root) {
                match list.class_of(recipe.root, recipe.tree) {
                    Some(class) => {
                        _ = sketch
                            .tag(recipe.root, is_required)
                            .attributes
                            .insert("class".into(), class.into())
                    }
                    None => sketch.add_skips(recipe.root, list.start, is_required),
                }
            }
            sketch.add(recipe, &format!("{prefix}{}", field.name), is_required);
        }
        sketch.write(list)
    };
    let mut ways = Vec::new();
    if all.len() == fields.len() && all.iter().all(|(_, recipe)| std::ptr::eq(recipe.tree, all[0].1.tree)) {
        ways.push(sketch_of(&all, false));
    }
    // Repeats that stand side by side each search the whole area, so their order does not matter.
    match list {
        Some(_) => ways.push(sketch_of(&all, true)),
        None => ways.push(all.chunks(1).map(|one| sketch_of(one, true)).collect()),
    }
    // Labelled values come in any order.
    let is_labelled =
        |recipe: &Recipe<'_>| recipe.selector.steps.iter().any(|step| step.compound.test.is_label());
    if list.is_none() && all.len() > 1 && all.iter().any(|(_, recipe)| is_labelled(recipe)) {
        ways.reverse();
    }
    ways
}

impl Sketch<'_> {
    /// Adds the siblings from `first` that have the tag of `id`, to be skipped.
    fn add_skips(&mut self, id: Id, first: Id, is_required: bool) {
        let tree = self.tree;
        let earlier = tree.backwards(id).take_while(|&other| other >= first);
        for other in earlier.filter(|&other| tree[other].tag == tree[id].tag).take(MAX_SKIPS) {
            self.tag(other, is_required);
        }
    }

    fn add_selector(&mut self, selector: &Selector, is_required: bool) {
        for step in &selector.steps {
            let (id, tree) = (step.element, self.tree);
            let tag = self.tag(id, is_required);
            let (name, value) = match &step.compound.test {
                Test::None | Test::Has(_) => continue,
                Test::Class(class) => ("class", class.clone()),
                Test::ClassPrefix(prefix) => ("class", format!("{prefix}{ANYTHING}")),
                Test::Attribute(name, value) => (name.as_str(), escaped(value)),
                Test::HasAttribute(name) => (name.as_str(), String::new()),
                Test::Position(_) | Test::Last => {
                    self.add_skips(id, ROOT, is_required);
                    continue;
                }
                Test::Contains(label) | Test::Says(label) => {
                    let holds = |&child: &Id| tree.text_of(child).trim() == label;
                    let holder = (id + 1..tree[id].end).find(holds).unwrap_or(id);
                    self.tag(holder, is_required).content.insert((holder, 0), vec![escaped(label)]);
                    continue;
                }
            };
            tag.attributes.entry(name.to_owned()).or_insert(value);
        }
    }

    fn add(&mut self, recipe: &Recipe<'_>, name: &str, is_required: bool) {
        let (tree, id) = (self.tree, recipe.spot.element);

        self.add_selector(&recipe.selector, is_required);
        let filter = match recipe.spot.part {
            Part::Link(_) => "|abs",
            Part::Code => "|unescape",
            _ => "",
        };
        let cut = recipe.cut.as_deref().cloned().unwrap_or_default();
        let border =
            |text: &str| if cut.is_spaced { escaped(text).replace(' ', "&#32;") } else { escaped(text) };
        let (before, after) = (vec![border(&cut.before); cut.skips + 1].join(SKIP), border(&cut.after));
        let (earlier, later) = recipe.spot.surroundings.clone().unwrap_or_default();
        let capture = format!("{{{{ {name}{filter} }}}}");
        let mut stands_before = id;
        match &recipe.spot.part {
            Part::Attribute(attribute) | Part::Link(attribute) => {
                let rest = |all: &str, border: &str| if all == border { "" } else { ANYTHING };
                let before = before.replace(SKIP, ANYTHING);
                let value = format!(
                    "{}{before}{capture}{after}{}",
                    rest(&earlier, &cut.before),
                    rest(&later, &cut.after)
                );
                self.tag(id, is_required).attributes.insert(attribute.clone(), value);
                return;
            }
            Part::Run(run, label) => {
                let previous = tree.runs[*run].previous;
                let next = previous
                    .map_or(Some(id + 1).filter(|&child| child < tree[id].end), |child| tree[child].next);
                if let Some(previous) = previous.filter(|_| label.is_none()) {
                    self.add_skips(previous, ROOT, is_required);
                }
                next.into_iter().for_each(|next| _ = self.tag(next, is_required));
                stands_before = next.unwrap_or(tree[id].end);
            }
            _ => {}
        }
        self.tag(id, is_required)
            .content
            .insert((stands_before, 1 + earlier.len()), vec![before, capture, after]);
    }
}

fn escaped(text: &str) -> String {
    let marks = [("&", "&amp;"), ("<", "&lt;"), ("{", "&#123;"), ("}", "&#125;")];
    marks.iter().fold(text.to_owned(), |text, (mark, reference)| text.replace(mark, reference))
}
