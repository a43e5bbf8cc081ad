//! Chooses how to get one field: the cheapest recipe that gives the right values when it is run.

use std::collections::HashSet;
use std::rc::Rc;

use super::cut::cuts;
use super::draft::{Field, List, Recipe, Spacing};
use super::examples::Example;
use super::matcher::Matcher;
use super::names::Topic;
use super::records::Records;
use super::selector::{Selector, Test};
use super::selectors::Selectors;
use super::spots::{Part, Spot};
use super::syntax::Syntax;
use super::text::{has_digit, is_figure, tidy};
use super::tree::ROOT;
use super::trial::{self, Fit};

/// These bound the work for a field to a fixed number of passes over the pages.
const MAX_SPOTS: usize = 24;
const MAX_LOOKS: usize = 3000;
const MAX_RUNS: usize = 200;
/// How many records a selector is looked at in.
const SAMPLE: usize = 30;
/// The cost of a selector that finds the value only because it comes first.
const AMBIGUOUS: f32 = 3.5;

/// One field's value in one page.
pub struct Lead<'a> {
    pub name: &'a str,
    pub field: usize,
    pub value: &'a str,
    pub topic: Topic,
    pub spots: &'a [Spot],
    pub page: &'a Example<'a>,
    pub matcher: &'a Matcher<'a>,
    pub syntax: Syntax,
}

pub struct Choice<'a> {
    pub recipe: Recipe<'a>,
    /// For each page that it was run on.
    pub fits: Vec<Fit>,
    /// Whether some page or record gives nothing.
    pub has_gaps: bool,
    cost: f32,
}

/// What a recipe is asked to do.
pub struct Task<'a> {
    pub pages: &'a [&'a Example<'a>],
    pub list: Option<(List<'a>, &'a Records<'a>)>,
    /// Whether it may find nothing in some pages, which another recipe is to serve.
    pub may_skip: bool,
}

impl<'a> Lead<'a> {
    pub fn choose(&self, task: &Task<'_>) -> Option<Choice<'a>> {
        let (mut best, mut tried) = (None::<Choice<'a>>, HashSet::new());
        for mut recipe in self.recipes(task).into_iter().take(MAX_LOOKS) {
            let bound = best.as_ref().map_or(f32::INFINITY, |best| best.cost);
            if recipe.cost >= bound || tried.len() >= MAX_RUNS {
                break;
            }
            if !matches!(recipe.spot.part, Part::LinkedData { .. } | Part::Code) {
                match self.matcher.select(&recipe.selector, recipe.root)[..] {
                    [only] if only == recipe.spot.element => recipe.cost += self.ambiguity(&recipe, task),
                    [first, ..] if first == recipe.spot.element => recipe.cost += AMBIGUOUS,
                    _ => continue,
                }
            }
            if recipe.cost < bound {
                best = self.best_spacing(recipe, task, &mut tried).filter(|new| new.cost < bound).or(best);
            }
        }
        best
    }

    /// The cost of finding several elements in other records than the example.
    fn ambiguity(&self, recipe: &Recipe<'_>, task: &Task<'_>) -> f32 {
        let Some((_, records)) = task.list.filter(|(list, _)| list.start == recipe.root) else { return 0.0 };
        let mut selector = (*recipe.selector).clone();
        selector.steps.retain(|step| step.element != recipe.root);
        let sample = &records.members[..records.members.len().min(SAMPLE)];
        let several = sample.iter().filter(|member| self.matcher.select(&selector, member.start).len() > 1);
        AMBIGUOUS * (3.0 * several.count() as f32 / sample.len() as f32).min(1.0)
    }

    /// All the recipes, the cheapest first.
    fn recipes(&self, task: &Task<'_>) -> Vec<Recipe<'a>> {
        let (tree, values) = (self.matcher.tree, self.page.values.concat());
        let values = Vec::from_iter(values.into_iter().filter(|value| value.len() > 1));
        let lister = Selectors { tree, topic: &self.topic, values: &values };
        let is_usable = |spot: &&Spot| match (&task.list, &spot.part) {
            (Some((_, records)), _) => records.example.contains(&spot.element) && !spot.is_in_script(),
            (None, Part::LinkedData { .. } | Part::Json { .. }) => self.syntax == Syntax::GraphQuery,
            (None, _) => true,
        };
        let mut recipes = Vec::new();
        for spot in self.spots.iter().filter(is_usable).take(MAX_SPOTS) {
            let root = task
                .list
                .as_ref()
                .and_then(|(list, _)| tree.onwards(list.start).find(|&id| spot.element < tree[id].end));
            let root = root.unwrap_or(ROOT);
            let selectors = match &spot.part {
                Part::LinkedData { .. } => vec![Selector::default()],
                Part::Code => lister.named(spot.element),
                Part::Attribute(name) | Part::Link(name) => {
                    lister.of(spot.element, root, Some(Test::HasAttribute(name.clone())))
                }
                Part::Run(_, label) => lister.of(spot.element, root, label.clone().map(Test::Contains)),
                _ => lister.of(spot.element, root, None),
            };
            let cuts = spot.surroundings.as_ref().map_or(vec![None], |(before, after)| {
                cuts(before, &tidy(self.value), after, self.syntax)
                    .into_iter()
                    .map(Rc::new)
                    .map(Some)
                    .collect()
            });
            for selector in selectors.into_iter().map(Rc::new) {
                recipes.extend(cuts.iter().cloned().map(|cut| {
                    let cost = spot.cost + selector.cost + cut.as_ref().map_or(0.0, |cut| cut.cost);
                    Recipe { tree, spot, root, selector: selector.clone(), cut, spacing: Spacing::Trim, cost }
                }));
            }
        }
        recipes.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        recipes
    }

    fn best_spacing(
        &self,
        recipe: Recipe<'a>,
        task: &Task<'_>,
        tried: &mut HashSet<String>,
    ) -> Option<Choice<'a>> {
        let mut best = None::<Choice<'a>>;
        for spacing in [Spacing::Trim, Spacing::Collapse, Spacing::Unicode, Spacing::Join] {
            let field = [Field {
                name: self.name,
                recipes: vec![Recipe { spacing, ..recipe.clone() }],
                is_optional: false,
            }];
            let text =
                trial::write(task.list.as_ref().map(|list| list.0), &field, self.syntax).swap_remove(0);
            if !tried.insert(text.clone()) {
                continue;
            }
            match self.run(&text, field[0].recipes[0].clone(), task) {
                Some(choice) if choice.cost == recipe.cost => return Some(choice),
                Some(choice) if best.as_ref().is_none_or(|best| choice.cost < best.cost) => {
                    best = Some(choice)
                }
                // Other spacing changes nothing but spaces, unless a regex depends on them.
                None if recipe.cut.is_none() => break,
                _ => {}
            }
        }
        best
    }

    fn run(&self, text: &str, recipe: Recipe<'a>, task: &Task<'_>) -> Option<Choice<'a>> {
        let pattern = trial::compile(text, self.syntax)?;
        let mut choice = Choice { cost: recipe.cost, recipe, fits: Vec::new(), has_gaps: false };
        for &page in task.pages {
            let rows = trial::run(&pattern, page, &[self.name]);
            let found = Vec::from_iter(rows.iter().map(|row| row[0].as_str()));
            let fit = trial::judge(&found, &page.values[self.field], self.value);
            choice.cost += match fit {
                Fit::Right(cost) => cost,
                Fit::Blank if task.may_skip => 1.0,
                _ => return None,
            };
            let count = match &task.list {
                Some((list, _)) if std::ptr::eq(page, self.page) => list.count.max(found.len()),
                _ => found.len().max(1),
            };
            let filled = found.iter().filter(|value| !value.is_empty()).count();
            let unlike = found
                .iter()
                .filter(|value| is_figure(self.value) && !value.is_empty() && !has_digit(value))
                .count();
            choice.has_gaps |= filled < count;
            if task.list.is_some() {
                choice.cost += (10.0 * (count - filled) as f32 + 15.0 * unlike as f32) / count as f32;
            }
            choice.fits.push(fit);
        }
        choice.fits.iter().any(|fit| *fit != Fit::Blank).then_some(choice)
    }
}
