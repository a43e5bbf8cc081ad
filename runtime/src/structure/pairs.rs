//! Labelled values, from description lists and rows of two cells.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::writer::Writer;
use super::{cells, elements};
use crate::json::Json;
use crate::read::visible_text;
use crate::{Name, NameSet, Node, Nodes, Page, budget, dom};

static PARTS: NameSet = NameSet::of(&[Name::DL, Name::DT, Name::DD, Name::TR]);

/// An object with a member for each `dt` that has a `dd`, and for each row of two cells.
///
/// Several `dd` make an array. A key loses its last colon, and only its first use counts.
pub fn pairs<'a>(nodes: impl IntoIterator<Item = Node>, page: &Page<'a>) -> Json<'a> {
    let Groups { labels, values } = Groups::of(nodes, page);
    let (mut json, mut keys) = (Writer::default(), HashSet::new());
    // Any number of labels can share a group.
    let texts = vec![OnceCell::new(); values.len()];
    json.open('{');
    for (label, group) in budget::paid(labels.into_iter()) {
        let label = visible_text(label, page);
        let key = label.strip_suffix(':').unwrap_or(&label).trim();
        if values[group].is_empty() || !keys.insert(key.to_owned()) {
            continue;
        }
        json.key(key);
        if let [only] = *values[group] {
            json.string(&visible_text(only, page));
        } else {
            json.open('[');
            let texts = texts[group]
                .get_or_init(|| Vec::from_iter(values[group].iter().map(|&value| visible_text(value, page))));
            budget::paid(texts.iter()).for_each(|text| json.string(text));
            json.close(']');
        }
    }
    json.close('}');
    json.into_json(page)
}

#[derive(Default)]
struct Groups {
    /// Each label in document order, with the index of the values that it shares with its group.
    labels: Vec<(Node, usize)>,
    values: Vec<Nodes>,
}

impl Groups {
    fn of(nodes: impl IntoIterator<Item = Node>, page: &Page<'_>) -> Groups {
        let (mut groups, mut current) = (Groups::default(), None::<usize>);
        // The open lists, each with the group that goes on after it.
        let mut lists: Vec<(Node, Option<usize>)> = Vec::new();
        for element in elements(nodes, &PARTS, page) {
            while let Some((_, outer)) = lists.pop_if(|(list, _)| !dom::contains(*list, element, page)) {
                current = outer;
            }
            match (dom::name(element, page), current) {
                (Name::DL, _) => lists.push((element, current.take())),
                (Name::DT, Some(group)) if groups.values[group].is_empty() => {
                    groups.labels.push((element, group))
                }
                (Name::DT, _) => current = Some(groups.start(element, &[])),
                (Name::DD, Some(group)) => groups.values[group].push(element),
                (Name::TR, _) => {
                    if let [label, value] = *Nodes::from_iter(cells(element, page).take(3)) {
                        groups.start(label, &[value]);
                    }
                }
                _ => {}
            }
        }
        groups
    }

    fn start(&mut self, label: Node, values: &[Node]) -> usize {
        let group = self.values.len();
        self.labels.push((label, group));
        self.values.push(values.into());
        group
    }
}
