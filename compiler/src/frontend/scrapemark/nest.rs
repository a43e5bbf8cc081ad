//! Nests the tags of one block, forgiving the sloppy end tags that real patterns have.

use std::collections::HashMap;

use scrapec_runtime::Name;
use scrapec_runtime::html::tree::nesting::{closes, is_void};

use super::ast::{Item, Tag};
use crate::limits;
use crate::mistake::Mistake;

/// A part of a block, before tags are nested. Names are in lower case.
pub(super) enum Flat {
    Start(Tag),
    End(String),
    Complete(Item),
}

struct Open {
    tag: Tag,
    /// The index of its end tag.
    partner: Option<usize>,
}

struct Tree {
    top: Vec<Item>,
    open: Vec<Open>,
}

pub(super) fn nest(parts: Vec<Flat>) -> Result<Vec<Item>, Mistake> {
    let partners = partners(&parts);
    let mut tree = Tree { top: Vec::new(), open: Vec::new() };
    for (index, part) in parts.into_iter().enumerate() {
        match part {
            Flat::Start(tag) => {
                tree.close_omitted(&tag);
                let partner = partners.get(&index).copied();
                if partner.is_none() && is_void(name_of(&tag.name)) {
                    tree.push(Item::Tag(tag));
                } else if tree.open.len() == limits::depth() {
                    return Err(limits::too_deep(tag.span));
                } else {
                    tree.open.push(Open { tag, partner });
                }
            }
            Flat::End(name) => match tree.open.iter().rposition(|open| open.partner == Some(index)) {
                Some(depth) => tree.close_down_to(depth),
                None if is_void(name_of(&name)) => {}
                None => tree.close_down_to(tree.open.len().saturating_sub(1)),
            },
            Flat::Complete(item) => {
                if let Item::Tag(tag) = &item {
                    tree.close_omitted(tag);
                }
                tree.push(item);
            }
        }
    }
    tree.close_down_to(0);
    Ok(tree.top)
}

/// Maps start tags to end tags. Each end tag takes the nearest earlier start tag of its name that is free.
fn partners(parts: &[Flat]) -> HashMap<usize, usize> {
    let mut free: HashMap<&str, Vec<usize>> = HashMap::new();
    let mut partners = HashMap::new();
    for (index, part) in parts.iter().enumerate() {
        match part {
            Flat::Start(tag) => free.entry(&tag.name).or_default().push(index),
            Flat::End(name) => {
                partners.extend(free.entry(name).or_default().pop().map(|start| (start, index)))
            }
            Flat::Complete(_) => {}
        }
    }
    partners
}

fn name_of(spelling: &str) -> Name {
    Name::of(spelling.as_bytes())
}

impl Tree {
    fn push(&mut self, item: Item) {
        self.open.last_mut().map_or(&mut self.top, |open| &mut open.tag.content).push(item);
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(open) = self.open.pop()
        {
            self.push(Item::Tag(open.tag));
        }
    }

    fn close_omitted(&mut self, start: &Tag) {
        let stays =
            |open: &Open| open.partner.is_some() || !closes(name_of(&start.name), name_of(&open.tag.name));
        self.close_down_to(self.open.iter().rposition(stays).map_or(0, |depth| depth + 1));
    }
}
