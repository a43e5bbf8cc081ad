//! Chooses how to get one field: the cheapest locator that gives the right values when it is run.

use std::collections::HashSet;
use std::rc::Rc;

use super::draft::{Field, List, Locator, Spacing};
use super::examples::Example;
use super::names::Keywords;
use super::occurrence::{Occurrence, Part};
use super::page::NodeRef;
use super::records::Records;
use super::selector::{Selector, Test};
use super::selectors::Selectors;
use super::substring::substrings;
use super::syntax::Syntax;
use super::text::{has_digit, is_figure};
use super::trial::{self, Fit};
use super::value_type::ValueType;

/// These bound the work for a field to a fixed number of passes over the pages.
const MAX_OCCURRENCES: usize = 24;
const MAX_SELECTIONS: usize = 3000;
const MAX_RUNS: usize = 200;
/// How many records a selector is looked at in.
const SAMPLE: usize = 30;
/// The cost of a selector that finds the value only because it comes first.
const AMBIGUOUS: f32 = 3.5;

/// One field's value in one page.
pub struct Target<'a> {
    pub name: &'a str,
    pub ty: Option<ValueType>,
    pub field: usize,
    pub value: &'a str,
    pub keywords: Keywords,
    pub occurrences: &'a [Occurrence<'a>],
    pub page: &'a Example<'a>,
    pub syntax: Syntax,
}

pub struct Choice<'a> {
    pub locator: Locator<'a>,
    /// For each page that it was run on.
    pub fits: Vec<Fit>,
    /// Whether some page or record gives nothing.
    pub has_gaps: bool,
    cost: f32,
}

/// What a locator is asked to do.
pub struct Requirements<'t, 'a> {
    pub pages: &'t [&'a Example<'a>],
    pub list: Option<(List<'t, 'a>, &'t Records<'a>)>,
    /// Whether it may find nothing in some pages, which another locator is to serve.
    pub may_skip: bool,
}

impl<'a> Target<'a> {
    pub fn choose(&self, requirements: &Requirements<'_, 'a>) -> Option<Choice<'a>> {
        let (mut best, mut tried) = (None::<Choice<'a>>, HashSet::new());
        for mut locator in self.locators(requirements).into_iter().take(MAX_SELECTIONS) {
            let bound = best.as_ref().map_or(f32::INFINITY, |best| best.cost);
            // Trying a locator only adds to its cost, so none of the later ones can beat the best.
            if locator.cost >= bound || tried.len() >= MAX_RUNS {
                break;
            }
            if !matches!(locator.occurrence.part, Part::LinkedData { .. } | Part::Code) {
                match locator.selector.select(locator.root, locator.root)[..] {
                    [only] if only == locator.occurrence.element.node => {
                        locator.cost += self.ambiguity(&locator, requirements)
                    }
                    [first, ..] if first == locator.occurrence.element.node => locator.cost += AMBIGUOUS,
                    _ => continue,
                }
            }
            if locator.cost < bound {
                best = self
                    .best_spacing(locator, requirements, &mut tried)
                    .filter(|new| new.cost < bound)
                    .or(best);
            }
        }
        best
    }

    /// The cost of finding several elements in other records than the example.
    fn ambiguity(&self, locator: &Locator<'_>, requirements: &Requirements<'_, 'a>) -> f32 {
        let Some((_, records)) = requirements.list.filter(|(list, _)| list.start == locator.root) else {
            return 0.0;
        };
        let sample = &records.members[..records.members.len().min(SAMPLE)];
        let several =
            sample.iter().filter(|member| locator.selector.select(locator.root, member.first).len() > 1);
        AMBIGUOUS * (3.0 * several.count() as f32 / sample.len() as f32).min(1.0)
    }

    /// All the locators, the cheapest first.
    fn locators(&self, requirements: &Requirements<'_, 'a>) -> Vec<Locator<'a>> {
        let values = self.page.values.concat();
        let values = Vec::from_iter(values.into_iter().filter(|value| value.len() > 1));
        let candidates = Selectors { keywords: &self.keywords, values: &values };
        let is_usable = |occurrence: &&Occurrence<'_>| match (&requirements.list, &occurrence.part) {
            (Some((_, records)), _) => {
                records.example.contains(occurrence.element) && !occurrence.is_in_script()
            }
            (None, Part::LinkedData { .. } | Part::Json { .. }) => self.syntax == Syntax::GraphQuery,
            (None, _) => true,
        };
        let mut locators = Vec::new();
        for occurrence in self.occurrences.iter().filter(is_usable).take(MAX_OCCURRENCES) {
            let holds = |part: &NodeRef<'_>| part.contains(occurrence.element);
            let root = requirements.list.and_then(|(list, _)| list.start.and_later_siblings().find(holds));
            let root = root.unwrap_or(self.page.tree.document());
            let selectors = match &occurrence.part {
                Part::LinkedData { .. } => vec![Selector::default()],
                Part::Code => candidates.named(occurrence.element),
                Part::Attribute(name) | Part::Link(name) => {
                    candidates.of(occurrence.element, root, Some(Test::HasAttribute(name.clone())))
                }
                Part::TextNode(_, label) => {
                    candidates.of(occurrence.element, root, label.clone().map(Test::Contains))
                }
                _ => candidates.of(occurrence.element, root, None),
            };
            let substrings = occurrence.surroundings.as_ref().map_or(vec![None], |(before, after)| {
                substrings(before, &occurrence.spelling, after, self.syntax)
                    .into_iter()
                    .map(Rc::new)
                    .map(Some)
                    .collect()
            });
            for selector in selectors.into_iter().map(Rc::new) {
                locators.extend(substrings.iter().cloned().map(|substring| {
                    let cost = occurrence.cost
                        + selector.cost
                        + substring.as_ref().map_or(0.0, |substring| substring.cost);
                    Locator {
                        occurrence,
                        root,
                        selector: selector.clone(),
                        substring,
                        spacing: Spacing::Trim,
                        cost,
                    }
                }));
            }
        }
        locators.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        locators
    }

    fn best_spacing(
        &self,
        locator: Locator<'a>,
        requirements: &Requirements<'_, 'a>,
        tried: &mut HashSet<String>,
    ) -> Option<Choice<'a>> {
        let mut best = None::<Choice<'a>>;
        for spacing in [Spacing::Trim, Spacing::Collapse, Spacing::Unicode, Spacing::Join] {
            let field = [Field {
                name: self.name,
                ty: self.ty,
                locators: vec![Locator { spacing, ..locator.clone() }],
                is_optional: false,
            }];
            let text = trial::write(requirements.list.as_ref().map(|list| list.0), &field, self.syntax)
                .swap_remove(0);
            if !tried.insert(text.clone()) {
                continue;
            }
            match self.run(&text, field[0].locators[0].clone(), requirements) {
                Some(choice) if choice.cost == locator.cost => return Some(choice),
                Some(choice) if best.as_ref().is_none_or(|best| choice.cost < best.cost) => {
                    best = Some(choice)
                }
                // Other spacing changes nothing but spaces, unless a regex depends on them.
                None if locator.substring.is_none() => break,
                _ => {}
            }
        }
        best
    }

    fn run(
        &self,
        text: &str,
        locator: Locator<'a>,
        requirements: &Requirements<'_, 'a>,
    ) -> Option<Choice<'a>> {
        let pattern = trial::compile(text, self.syntax)?;
        let mut choice = Choice { cost: locator.cost, locator, fits: Vec::new(), has_gaps: false };
        for &page in requirements.pages {
            let rows = trial::run(&pattern, page, &[self.name]);
            let found = Vec::from_iter(rows.iter().map(|row| row[0].as_str()));
            let fit = trial::judge(&found, &page.values[self.field], self.value);
            choice.cost += match fit {
                Fit::Right(cost) => cost,
                Fit::Blank if requirements.may_skip => 1.0,
                _ => return None,
            };
            let count = match &requirements.list {
                Some((list, _)) if std::ptr::eq(page, self.page) => list.count.max(found.len()),
                _ => found.len().max(1),
            };
            let filled = found.iter().filter(|value| !value.is_empty()).count();
            let unlike = found
                .iter()
                .filter(|value| is_figure(self.value) && !value.is_empty() && !has_digit(value))
                .count();
            choice.has_gaps |= filled < count;
            if requirements.list.is_some() {
                choice.cost += (10.0 * (count - filled) as f32 + 15.0 * unlike as f32) / count as f32;
            }
            choice.fits.push(fit);
        }
        choice.fits.iter().any(|fit| *fit != Fit::Blank).then_some(choice)
    }
}
