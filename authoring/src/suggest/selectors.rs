//! Lists the selectors that a person might write for an element, each with its cost.

use std::rc::Rc;

use super::labels;
use super::names::{Keywords, Quality, is_plain, lasting_prefix, quality};
use super::page::NodeRef;
use super::selector::{Axis, Compound, Selector, Step, Test};
use super::text::has_digit;

/// How many ancestors are tried as a selector's first step.
const ANCESTORS: usize = 8;
/// How many ways to name each element are tried.
const WAYS: usize = 5;
const MAX_STEPS: usize = 40;
/// Attributes that say what an element is for.
const ROLES: &str = "property name rel role itemtype data-testid data-test data-test-element data-qa data-cy \
    data-field data-label data-role data-component data-name";

pub struct Selectors<'a> {
    pub keywords: &'a Keywords,
    /// All the example values, none of which is a label.
    pub values: &'a [String],
}

impl<'p> Selectors<'_> {
    /// Selectors that lead from `root` to `target`, and perhaps to other elements too.
    /// `hint` is a test that follows from what is read of the target.
    pub fn of(&self, target: NodeRef<'p>, root: NodeRef<'p>, hint: Option<Test>) -> Vec<Selector<'p>> {
        if target == root {
            return vec![Selector::default()];
        }
        let mut own = self.named(target);
        if !matches!(hint, Some(Test::Contains(_))) {
            own.extend(self.labelled(target));
        }
        own.extend(hint.map(|test| {
            let is_data = matches!(&test, Test::HasAttribute(name) if name.starts_with("data-"));
            self.one(target, test, if is_data { 1.5 } else { 2.8 })
        }));
        own.extend(self.after_sibling(target));
        let positions = [self.positioned(target), self.one(target, Test::Last, 7.8)];
        let mut all = own.clone();
        if target.parent() == root && !root.is_document() {
            let record = self.one(root, Test::None, 0.0);
            let record =
                self.named(root).into_iter().next().map_or(record, |best| Selector { cost: 0.0, ..best });
            all.extend(own.iter().chain(&positions).map(|own| then(&record, Axis::Child, own, 0.5)));
            all.extend(positions.clone());
        }
        let ancestors = target.and_ancestors().skip(1).take_while(|&outer| outer != root).take(ANCESTORS);
        for (distance, ancestor) in ancestors.enumerate() {
            let mut outer = self.named(ancestor);
            outer.extend(if distance < 2 { self.labelled(ancestor) } else { Vec::new() });
            outer.extend((distance < 2).then(|| self.after_sibling(ancestor)).flatten());
            outer.extend((distance < 3).then(|| self.positioned(ancestor)));
            for outer in outer {
                // An ancestor narrows the search, which makes up for a step that says little.
                let lead = |axis, own: &Selector<'p>, extra: f32| {
                    let discount =
                        if own.steps[0].compound.test == Test::None { 0.5 * own.cost } else { 0.0 };
                    then(&outer, axis, own, extra + 0.1 * distance as f32 - discount)
                };
                all.extend(own.iter().map(|own| lead(Axis::Descendant, own, 0.5)));
                if distance == 0 {
                    all.extend(own.iter().chain(&positions).map(|own| lead(Axis::Child, own, 0.8)));
                }
            }
        }
        all.extend(self.paths(target, root, 0));
        // The records of a list share one path, and so may the groups that they lie in.
        all.extend([1, MAX_STEPS].into_iter().flat_map(|bare| self.paths(target, root, bare)));
        all
    }

    fn one(&self, element: NodeRef<'p>, test: Test, cost: f32) -> Selector<'p> {
        let is_named = matches!(test, Test::Class(_) | Test::ClassPrefix(_) | Test::Attribute(..));
        let tag = Some(element.tag().into_owned()).filter(|_| !is_named || !element.is("div span p"));
        Selector {
            steps: vec![Step { axis: Axis::Descendant, compound: Rc::new(Compound { tag, test }), element }],
            cost,
        }
    }

    fn positioned(&self, element: NodeRef<'p>) -> Selector<'p> {
        let position = element.position();
        let cost = if element.is("td th") { 5.5 } else { 7.0 };
        self.one(element, Test::Position(position), cost + 0.1 * position.min(20) as f32)
    }

    fn after_sibling(&self, element: NodeRef<'p>) -> Option<Selector<'p>> {
        let previous = self.named(element.previous()?).into_iter().next()?;
        Some(then(&previous, Axis::Next, &self.one(element, Test::None, 0.0), 6.5))
    }

    /// By its tag and attributes, the best first.
    pub fn named(&self, element: NodeRef<'p>) -> Vec<Selector<'p>> {
        let keywords = self.keywords;
        let (plain, bonus) = match &*element.tag() {
            "h1" => (0.2, -1.0),
            "article" | "main" | "time" | "title" | "address" | "h2" | "h3" | "h4" | "item" | "entry" => {
                (2.4, -0.3)
            }
            "div" | "span" | "meta" | "body" | "html" | "script" => (5.0, 0.0),
            tag => (3.8 + keywords.cost_of(tag), 0.0),
        };
        let mut tests = Vec::new();
        for class in
            element.classes().take(30).filter(|class| is_plain(class) && !keywords.is_echoed_by(class))
        {
            let cost = keywords.cost_of(class) + class.len() as f32 / 100.0;
            match quality(class) {
                Quality::Meaningful => tests.push((Test::Class(class.to_owned()), 2.2 + cost)),
                Quality::Style if has_digit(class) => tests.push((Test::Class(class.to_owned()), 9.0)),
                Quality::Style => tests.push((Test::Class(class.to_owned()), 5.2 + cost)),
                Quality::Generated => match lasting_prefix(class) {
                    Some(prefix) => tests.push((Test::ClassPrefix(prefix.to_owned()), 3.0 + cost)),
                    None => tests.push((Test::Class(class.to_owned()), 14.0)),
                },
                Quality::State => tests.push((Test::Class(class.to_owned()), 8.0 + cost)),
            }
        }
        for (name, value) in element.attributes() {
            let (name, value) = (&*name, &*value);
            let cost = match name {
                "itemprop" => 0.5,
                "property" | "name" if element.is("meta") => 2.0,
                "id" if quality(value) == Quality::Meaningful => 2.1,
                "type" if element.is("script") => 3.0,
                "rel" if value.contains("nofollow") || value.contains("noopener") => continue,
                _ if ROLES.split(' ').any(|role| role == name) => 2.1,
                _ => continue,
            };
            let is_simple =
                value.len() < 60 && value.chars().all(|c| c.is_alphanumeric() || " -_:./+".contains(c));
            if is_simple && quality(value) != Quality::Generated && !keywords.is_echoed_by(value) {
                tests.push((Test::Attribute(name.into(), value.into()), cost + keywords.cost_of(value)));
            }
        }
        tests.sort_by(|a, b| a.1.total_cmp(&b.1));
        let tests = tests.into_iter().take(WAYS).map(|(test, cost)| (test, cost + bonus));
        let mut named = Vec::from_iter(
            tests.chain([(Test::None, plain)]).map(|(test, cost)| self.one(element, test, cost)),
        );
        named.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        named
    }

    /// By the words that the page puts before its value.
    fn labelled(&self, element: NodeRef<'p>) -> Vec<Selector<'p>> {
        let is_label = |label: &labels::Label<'_>| {
            let overlaps =
                |value: &String| label.text.contains(value.as_str()) || value.starts_with(&label.text);
            !self.values.iter().any(overlaps)
        };
        let mut found = Vec::new();
        if let Some(label) = labels::beside(element, self.keywords).filter(is_label) {
            let is_pair = labels::is_second_of_two(element);
            let cost = self.keywords.cost_of(&label.text)
                + if label.is_sure {
                    2.6
                } else if is_pair && element.is("td") {
                    4.0
                } else {
                    12.0
                };
            for (test, extra) in [(Test::Contains(label.text.clone()), 0.0), (Test::Says(label.text), 0.3)] {
                let label = label.element.map(|holder| self.one(holder, test, cost + extra));
                found.extend(
                    label.map(|label| then(&label, Axis::Next, &self.one(element, Test::None, 0.0), 0.0)),
                );
            }
        }
        if let Some(label) = labels::within(element, self.keywords).filter(is_label) {
            let cost = 3.0 + self.keywords.cost_of(&label.text);
            found.push(self.one(element, Test::Contains(label.text), cost));
        }
        found
    }

    /// The last resort: child by child, from each ancestor in turn. The last `bare` steps have no position.
    fn paths(&self, target: NodeRef<'p>, root: NodeRef<'p>, bare: usize) -> Vec<Selector<'p>> {
        let step = |element: NodeRef<'p>, level: usize| match element.position() == 1 || level < bare {
            true => self.one(element, Test::None, 1.0),
            false => Selector { cost: 2.0, ..self.positioned(element) },
        };
        let (mut paths, mut path) = (Vec::new(), step(target, 0));
        for ancestor in target.and_ancestors().skip(1).take_while(|&outer| outer != root).take(MAX_STEPS) {
            paths.extend(self.named(ancestor).first().map(|outer| then(outer, Axis::Child, &path, 7.0)));
            path = then(&step(ancestor, path.steps.len()), Axis::Child, &path, 0.0);
        }
        paths.push(Selector { cost: path.cost + 11.0, ..path });
        paths
    }
}

fn then<'p>(first: &Selector<'p>, axis: Axis, second: &Selector<'p>, extra: f32) -> Selector<'p> {
    let mut steps = [first.steps.as_slice(), &second.steps].concat();
    steps[first.steps.len()].axis = axis;
    // However good the first part is, a step more is a thing more that can change.
    let is_whole = first.steps.len() == 1 && axis != Axis::Next;
    Selector { steps, cost: if is_whole { first.cost.max(0.3) } else { first.cost } + second.cost + extra }
}
