//! The list of active formatting elements. Links between its items spare every search.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Index, IndexMut};

use crate::html::tokenizer::Attributes;
use crate::{Name, TextKind, decode};

/// How many elements with the same name and attributes the list holds after a marker.
const MOST_TWINS: usize = 3;

/// Besides the list itself, items form chains from later to earlier: by name, and by whole tag.
const NAMESAKES: usize = 0;
const TWINS: usize = 1;

/// A formatting element, or a marker if it has no name.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub name: Name,
    /// Where its start tag is written.
    pub tag: u32,
    /// Where on the stack it is, or last was.
    pub depth: u32,
    /// How often the adoption agency has replaced it by a copy.
    pub copies: u32,
    pub previous: u32,
    pub next: u32,
    is_listed: bool,
    /// Which chain of each kind it is in, or 0.
    chains: [u32; 2],
    earlier: [u32; 2],
}

/// Items are numbered in the order of their making. Item 0 is a marker that joins the two ends.
pub(super) struct FormattingList {
    items: Vec<Item>,
    markers: Vec<u32>,
    /// The latest item of each chain. A name's chain is its index.
    latest: Vec<u32>,
    twin_chains: HashMap<(Name, BTreeMap<String, String>), u32>,
}

impl Item {
    fn new(name: Name, tag: u32, depth: u32) -> Item {
        let (chains, earlier) = ([0; 2], [0; 2]);
        Item { name, tag, depth, copies: 0, previous: 0, next: 0, is_listed: true, chains, earlier }
    }

    pub fn is_marker(&self) -> bool {
        self.name == Name::NONE
    }
}

impl FormattingList {
    pub fn new() -> Self {
        let items = vec![Item::new(Name::NONE, 0, 0)];
        FormattingList { items, markers: Vec::new(), latest: Vec::new(), twin_chains: HashMap::new() }
    }

    #[inline]
    pub fn last(&self) -> u32 {
        self[0].previous
    }

    /// Whether it may hold more than markers.
    pub fn has_elements(&self) -> bool {
        self.items.len() > self.markers.len() + 1
    }

    /// The item, unless it has left the list.
    pub fn get(&self, id: u32) -> Option<&Item> {
        self.items.get(id as usize).filter(|item| item.is_listed)
    }

    pub fn push_marker(&mut self) {
        let id = self.append(Item::new(Name::NONE, 0, 0));
        self.markers.push(id);
    }

    pub fn clear_to_marker(&mut self) {
        let marker = self.markers.pop().unwrap_or(0);
        while self.last() >= marker.max(1) {
            self.remove(self.last());
        }
    }

    /// Appends an element. Gives its item, and that of the twin which must now be removed.
    pub fn push(&mut self, name: Name, tag: u32, depth: usize, source: &str) -> (u32, Option<u32>) {
        let id = self.append(Item::new(name, tag, depth as u32));
        self.join(id, NAMESAKES, name.index() as u32);
        if self.nth_earlier(id, NAMESAKES, MOST_TWINS).is_none() {
            return (id, None);
        }
        // Attributes are read only now that there are enough namesakes for them to matter.
        let (mut unread, mut next) = (Vec::new(), Some(id));
        while let Some(id) = next.filter(|&id| self[id].chains[TWINS] == 0) {
            unread.push(id);
            next = self.nth_earlier(id, NAMESAKES, 1);
        }
        for &id in unread.iter().rev() {
            let unused = (Name::KNOWN + self.twin_chains.len()) as u32;
            let chain = *self.twin_chains.entry((name, attributes(source, self[id].tag))).or_insert(unused);
            self.join(id, TWINS, chain);
        }
        (id, self.nth_earlier(id, TWINS, MOST_TWINS))
    }

    /// The last element called `name` after the last marker.
    pub fn last_named(&mut self, name: Name) -> Option<u32> {
        let id = self.first_listed(*self.latest.get(name.index())?, NAMESAKES);
        self.latest[name.index()] = id;
        self.after_marker(id)
    }

    pub fn remove(&mut self, id: u32) {
        self.unlink(id);
        self[id].is_listed = false;
        while let Some(item) = self.items.pop_if(|item| !item.is_listed) {
            for (chain, earlier) in item.chains.into_iter().zip(item.earlier) {
                if chain != 0 && self.latest[chain as usize] == self.items.len() as u32 {
                    self.latest[chain as usize] = earlier;
                }
            }
        }
    }

    /// Moves an item to just after another. It must pass no namesake and no marker.
    pub fn move_after(&mut self, id: u32, previous: u32) {
        self.unlink(id);
        self.link(id, previous);
    }

    fn append(&mut self, item: Item) -> u32 {
        let id = self.items.len() as u32;
        self.items.push(item);
        self.link(id, self.last());
        id
    }

    fn link(&mut self, id: u32, previous: u32) {
        let next = std::mem::replace(&mut self[previous].next, id);
        self[next].previous = id;
        (self[id].previous, self[id].next) = (previous, next);
    }

    fn unlink(&mut self, id: u32) {
        let Item { previous, next, .. } = self[id];
        self[previous].next = next;
        self[next].previous = previous;
    }

    fn join(&mut self, id: u32, kind: usize, chain: u32) {
        self.latest.resize(Name::KNOWN + self.twin_chains.len(), 0);
        self[id].chains[kind] = chain;
        self[id].earlier[kind] = std::mem::replace(&mut self.latest[chain as usize], id);
    }

    fn nth_earlier(&mut self, id: u32, kind: usize, steps: usize) -> Option<u32> {
        (0..steps).try_fold(id, |id, _| {
            let earlier = self.first_listed(self[id].earlier[kind], kind);
            self[id].earlier[kind] = earlier;
            self.after_marker(earlier)
        })
    }

    fn first_listed(&self, mut id: u32, kind: usize) -> u32 {
        while !self[id].is_listed {
            id = self[id].earlier[kind];
        }
        id
    }

    fn after_marker(&self, id: u32) -> Option<u32> {
        (id > self.markers.last().copied().unwrap_or(0)).then_some(id)
    }
}

fn attributes(source: &str, tag: u32) -> BTreeMap<String, String> {
    let mut values = BTreeMap::new();
    for attribute in Attributes::of_tag(source.as_bytes(), tag as usize) {
        let name = decode(&source[attribute.name], TextKind::Raw).to_ascii_lowercase();
        values.entry(name).or_insert_with(|| decode(&source[attribute.value], TextKind::Attribute).into());
    }
    values
}

impl Index<u32> for FormattingList {
    type Output = Item;

    #[inline]
    fn index(&self, id: u32) -> &Item {
        &self.items[id as usize]
    }
}

impl IndexMut<u32> for FormattingList {
    #[inline]
    fn index_mut(&mut self, id: u32) -> &mut Item {
        &mut self.items[id as usize]
    }
}
