//! Some of a page's elements, with what a pattern asks of each, laid out as ScrapeMark.

use std::collections::BTreeMap;

use scrapec::runtime::Node;

use super::draft::List;
use super::page::NodeRef;

/// Parts two texts, so that the page may have anything between them.
pub const SKIP: &str = "{# … #}";

/// Where a text stands in its tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Start,
    Before(Node),
    End,
}

#[derive(Default)]
pub struct Tag {
    pub attributes: BTreeMap<String, String>,
    /// Texts and captures, by where they stand among the tags and then in the text.
    pub content: BTreeMap<(Place, usize), Vec<String>>,
    /// Whether a page or record must have it.
    is_required: bool,
}

pub struct Template<'p> {
    /// All the tags are of this page.
    pub document: NodeRef<'p>,
    pub tags: BTreeMap<Node, Tag>,
}

impl<'p> Template<'p> {
    pub fn tag(&mut self, element: NodeRef<'p>, is_required: bool) -> &mut Tag {
        let tag = self.tags.entry(element.node).or_default();
        tag.is_required |= is_required;
        tag
    }

    pub fn write(&self, list: Option<List<'_, '_>>) -> String {
        self.lines(self.document, list).iter().map(|line| format!("{line}\n")).collect()
    }

    /// The tags that have no other between themselves and `outer`.
    fn children(&self, outer: NodeRef<'p>) -> Vec<NodeRef<'p>> {
        let later = self.tags.range(outer.node..).map(|(&node, _)| NodeRef { node, ..outer });
        let mut inside =
            Vec::from_iter(later.filter(|&one| one != outer).take_while(|&one| outer.contains(one)));
        inside.dedup_by(|later, earlier| earlier.contains(*later));
        inside
    }

    /// The content of a tag, or the whole pattern.
    fn lines(&self, outer: NodeRef<'p>, list: Option<List<'_, '_>>) -> Vec<String> {
        let tag = self.tags.get(&outer.node);
        let mut texts = tag.into_iter().flat_map(|tag| &tag.content).peekable();
        let (mut lines, mut optional, mut record) = (Vec::new(), Vec::new(), None);
        for child in self.children(outer).into_iter().map(Some).chain([None]) {
            let is_due = |((before, _), _): &(&(Place, usize), _)| {
                child.is_none_or(|child| *before <= Place::Before(child.node))
            };
            let text = joined(std::iter::from_fn(|| texts.next_if(is_due)).flat_map(|(_, parts)| parts));
            let is_optional = |child: NodeRef<'p>| {
                !self.tags[&child.node].is_required && tag.is_none_or(|tag| tag.is_required)
            };
            let group = if optional.is_empty() { &mut lines } else { &mut optional };
            group.extend((!text.is_empty()).then_some(text));
            let Some(child) = child else { break };
            if list.is_some_and(|list| list.start == child) {
                record = Some(lines.len());
            }
            if !is_optional(child) {
                lines.append(&mut optional);
                lines.extend(self.element(child, list));
                continue;
            }
            // A label or a skipped cell goes into one repeat with the capture that it leads to.
            optional.extend(self.element(child, list));
            if optional.iter().any(|line| line.contains("{{")) {
                lines.extend(repeated(std::mem::take(&mut optional)));
            }
        }
        lines.append(&mut optional);
        if let Some(start) = record {
            let record = repeated(lines.split_off(start));
            lines.extend(record);
        }
        let has_groups = list.is_some_and(|list| list.has_groups && outer.contains(list.start));
        if outer.is_document() && has_groups && record.is_none() { repeated(lines) } else { lines }
    }

    fn element(&self, element: NodeRef<'p>, list: Option<List<'_, '_>>) -> Vec<String> {
        let name = element.tag();
        let attribute = |(name, value): (&String, &String)| match value.as_str() {
            "" => format!(" {name}"),
            _ => format!(" {name}=\"{}\"", value.replace('"', "&quot;")),
        };
        let mut attributes = Vec::from_iter(self.tags[&element.node].attributes.iter().map(attribute));
        attributes.sort_by_key(|attribute| attribute.contains("{{"));
        let start = format!("<{name}{}", attributes.concat());
        match &self.lines(element, list)[..] {
            [] => vec![format!("{start}/>")],
            [line] if line.len() < 70 => vec![format!("{start}>{line}</{name}>")],
            lines => {
                let content = lines.iter().map(|line| format!("  {line}"));
                [format!("{start}>")].into_iter().chain(content).chain([format!("</{name}>")]).collect()
            }
        }
    }
}

/// Puts labels, delimiters and captures in a row. Two delimiters that overlap are written once.
fn joined<'a>(parts: impl Iterator<Item = &'a String>) -> String {
    let (mut text, mut last) = (String::new(), "");
    for part in parts.filter(|part| !part.is_empty()) {
        if last.is_empty() || part.starts_with("{{") {
            text += part;
        } else if part.contains(last.trim()) {
            text.replace_range(text.len() - last.len().., part);
        } else if last.contains(part.trim()) {
            continue;
        } else {
            text += &format!("{SKIP}{part}");
        }
        last = if part.starts_with("{{") { "" } else { part };
    }
    text
}

fn repeated(mut lines: Vec<String>) -> Vec<String> {
    lines.first_mut().into_iter().for_each(|line| line.insert_str(0, "{* "));
    lines.last_mut().into_iter().for_each(|line| line.push_str(" *}"));
    lines
}
