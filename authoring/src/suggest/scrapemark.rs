//! Writes a draft as ScrapeMark: a template of just those elements that its selectors name.

use std::collections::BTreeMap;

use super::draft::{Field, List, Locator};
use super::occurrence::{Occurrence, Part};
use super::page::NodeRef;
use super::selector::{Selector, Test};
use super::template::{Place, SKIP, Template};
use super::value_type::ValueType;

/// A position is reached by skipping at most this many siblings.
const MAX_SKIPS: usize = 30;
/// Takes any text in an attribute, and keeps none of it.
const ANYTHING: &str = "{* *}";

pub fn write<'p>(list: Option<List<'_, 'p>>, fields: &[Field<'p>]) -> Vec<String> {
    let prefix = if list.is_some() { "[]." } else { "" };
    let all = Vec::from_iter(
        fields.iter().flat_map(|field| field.locators.iter().map(move |locator| (field, locator))),
    );
    let template_of = |locators: &[(&Field<'p>, &Locator<'p>)], is_apart: bool| {
        let mut template = Template { document: locators[0].1.root.page.document(), tags: BTreeMap::new() };
        list.iter().for_each(|list| template.add_selector(list.selector, true));
        for (field, locator) in locators {
            let is_required = !field.is_optional && !is_apart;
            if let Some(list) = list.filter(|list| list.start != locator.root) {
                match list.class_of(locator.root) {
                    Some(class) => {
                        _ = template
                            .tag(locator.root, is_required)
                            .attributes
                            .insert("class".into(), class.into())
                    }
                    None => template.add_skips(locator.root, list.start, is_required),
                }
            }
            let capture =
                format!("{{{{ {prefix}{}{} }}}}", field.name, filters(locator.occurrence, field.ty));
            template.add(locator, capture, is_required);
        }
        template.write(list)
    };
    let mut ways = Vec::new();
    if all.len() == fields.len()
        && all.iter().all(|(_, locator)| std::ptr::eq(locator.root.page, all[0].1.root.page))
    {
        ways.push(template_of(&all, false));
    }
    // Repeats that stand side by side each search the whole area, so their order does not matter.
    match list {
        Some(_) => ways.push(template_of(&all, true)),
        None => ways.push(all.chunks(1).map(|one| template_of(one, true)).collect()),
    }
    // Labelled values come in any order.
    let is_labelled =
        |locator: &Locator<'_>| locator.selector.steps.iter().any(|step| step.compound.test.is_label());
    if list.is_none() && all.len() > 1 && all.iter().any(|(_, locator)| is_labelled(locator)) {
        ways.reverse();
    }
    ways
}

impl<'p> Template<'p> {
    /// Adds the siblings from `first` that have the tag of `element`, to be skipped.
    fn add_skips(&mut self, element: NodeRef<'p>, first: NodeRef<'p>, is_required: bool) {
        let earlier = element.and_earlier_siblings().take_while(|&other| other >= first);
        for other in earlier.filter(|other| other.tag() == element.tag()).take(MAX_SKIPS) {
            self.tag(other, is_required);
        }
    }

    fn add_selector(&mut self, selector: &Selector<'p>, is_required: bool) {
        for step in &selector.steps {
            let element = step.element;
            let tag = self.tag(element, is_required);
            let (name, value) = match &step.compound.test {
                Test::None | Test::Has(_) => continue,
                Test::Class(class) => ("class", class.clone()),
                Test::ClassPrefix(prefix) => ("class", format!("{prefix}{ANYTHING}")),
                Test::Attribute(name, value) => (name.as_str(), escaped(value)),
                Test::HasAttribute(name) => (name.as_str(), String::new()),
                Test::Position(_) | Test::Last => {
                    self.add_skips(element, self.document, is_required);
                    continue;
                }
                Test::Contains(label) | Test::Says(label) => {
                    let holder =
                        element.descendants().find(|inner| inner.text().trim() == label).unwrap_or(element);
                    self.tag(holder, is_required).content.insert((Place::Start, 0), vec![escaped(label)]);
                    continue;
                }
            };
            tag.attributes.entry(name.to_owned()).or_insert(value);
        }
    }

    fn add(&mut self, locator: &Locator<'p>, capture: String, is_required: bool) {
        let element = locator.occurrence.element;
        self.add_selector(&locator.selector, is_required);
        let substring = locator.substring.as_deref().cloned().unwrap_or_default();
        let delimiter = |text: &str| {
            if substring.is_spaced { escaped(text).replace(' ', "&#32;") } else { escaped(text) }
        };
        let (before, after) =
            (vec![delimiter(&substring.before); substring.skips + 1].join(SKIP), delimiter(&substring.after));
        let (earlier, later) = locator.occurrence.surroundings.clone().unwrap_or_default();
        let mut place = Place::Start;
        match &locator.occurrence.part {
            Part::Attribute(attribute) | Part::Link(attribute) => {
                let rest = |all: &str, delimiter: &str| if all == delimiter { "" } else { ANYTHING };
                let before = before.replace(SKIP, ANYTHING);
                let value = format!(
                    "{}{before}{capture}{after}{}",
                    rest(&earlier, &substring.before),
                    rest(&later, &substring.after)
                );
                self.tag(element, is_required).attributes.insert(attribute.clone(), value);
                return;
            }
            Part::TextNode(node, label) => {
                if let Some(previous) = node.previous().filter(|_| label.is_none()) {
                    self.add_skips(previous, self.document, is_required);
                }
                node.next().into_iter().for_each(|next| _ = self.tag(next, is_required));
                place = node.next().map_or(Place::End, |next| Place::Before(next.node));
            }
            _ => {}
        }
        self.tag(element, is_required)
            .content
            .insert((place, 1 + earlier.len()), vec![before, capture, after]);
    }
}

fn filters(occurrence: &Occurrence<'_>, ty: Option<ValueType>) -> String {
    match (ty, &occurrence.part) {
        (Some(ValueType::Number), _) if !occurrence.argument.is_empty() => {
            format!("|number:{}", occurrence.argument)
        }
        // Alone, `int` takes neither a unit nor grouped digits.
        (Some(ValueType::Int), _) => "|number|int".to_owned(),
        (Some(ValueType::Url), Part::Code) => "|unescape|abs".to_owned(),
        (Some(ValueType::Url), _) | (_, Part::Link(_)) => "|abs".to_owned(),
        (Some(ty), _) if ty != ValueType::Text => format!("|{}", ty.name()),
        (_, Part::Code) => "|unescape".to_owned(),
        _ => String::new(),
    }
}

fn escaped(text: &str) -> String {
    let marks = [("&", "&amp;"), ("<", "&lt;"), ("{", "&#123;"), ("}", "&#125;")];
    marks.iter().fold(text.to_owned(), |text, (mark, reference)| text.replace(mark, reference))
}
