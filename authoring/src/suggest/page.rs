//! An example page: the runtime's tree, and an index for finding text in it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;
use std::rc::Rc;

use scrapec::runtime::dom::{self, Kind};
use scrapec::runtime::value::filter::resolve_link;
use scrapec::runtime::{Node, Page, dynamic, read};

use super::text::letters;

/// What a selector selects, by its text and the node that it starts from.
type Selections = HashMap<(String, Node), Rc<[Node]>>;

pub struct IndexedPage<'a> {
    page: Page<'a>,
    /// In document order: the document, each element, and each text node that is shown and not blank.
    entries: Vec<Entry>,
    /// All text but that of scripts and styles.
    text: String,
    /// The same without spaces.
    pub letters: String,
    selections: RefCell<Selections>,
}

/// What would take a walk of the tree to work out about a node.
struct Entry {
    node: Node,
    text: Range<usize>,
    letters: Range<usize>,
    /// Equal for nodes that have the same tags on their way from the root.
    path: usize,
    /// From 1, among the siblings with its path.
    position: usize,
    class: String,
}

/// The document, an element, or one of [`IndexedPage::text_nodes`]. They compare in document order.
#[derive(Clone, Copy)]
pub struct NodeRef<'p> {
    pub node: Node,
    pub page: &'p IndexedPage<'p>,
}

impl<'a> IndexedPage<'a> {
    /// The page must have been read by the browser's rule, so that its tape is complete.
    pub fn new(page: Page<'a>) -> IndexedPage<'a> {
        let (mut text, mut unspaced, document) = (String::new(), String::new(), dom::document(&page));
        let (mut paths, mut positions) = (HashMap::new(), HashMap::new());
        let mut entries = vec![Entry {
            node: document,
            text: 0..0,
            letters: 0..0,
            path: 0,
            position: 0,
            class: String::new(),
        }];
        let mut open = vec![0];
        for node in dom::descendants(document, &page).map(Some).chain([None]) {
            let parent = node.and_then(|node| dom::parent(node, &page));
            while let Some(done) = open.pop_if(|last| Some(entries[*last].node) != parent) {
                (entries[done].text.end, entries[done].letters.end) = (text.len(), unspaced.len());
            }
            let (Some(node), Some(&parent)) = (node, open.last()) else { break };
            let starts = (text.len(), unspaced.len());
            match dom::kind(node, &page) {
                Kind::Element => open.push(entries.len()),
                Kind::Text if !is_hidden(&dom::markup_name(entries[parent].node, &page)) => {
                    let own = dom::text(node, &page);
                    text.push_str(&own);
                    unspaced.push_str(&letters(&own));
                    if own.trim_ascii().is_empty() {
                        continue;
                    }
                }
                _ => continue,
            }
            let path =
                *paths.entry((entries[parent].path, dom::markup_name(node, &page))).or_insert(entries.len());
            entries.push(Entry {
                node,
                text: starts.0..text.len(),
                letters: starts.1..unspaced.len(),
                path,
                position: *positions.entry((parent, path)).and_modify(|count| *count += 1).or_insert(1),
                class: dom::attribute_value(node, "class", &page).unwrap_or_default().into_owned(),
            });
        }
        IndexedPage { page, entries, text, letters: unspaced, selections: RefCell::default() }
    }

    pub fn document(&self) -> NodeRef<'_> {
        NodeRef { node: dom::document(&self.page), page: self }
    }

    pub fn elements(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.document().descendants()
    }

    /// Those that are shown and not blank, in order.
    pub fn text_nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        let nodes = self.entries.iter().map(|entry| NodeRef { node: entry.node, page: self });
        nodes.filter(|one| dom::kind(one.node, &self.page) == Kind::Text)
    }
}

fn is_hidden(tag: &str) -> bool {
    matches!(tag, "script" | "style" | "noscript" | "iframe")
}

impl<'p> NodeRef<'p> {
    fn at(self, node: Node) -> Self {
        NodeRef { node, ..self }
    }

    fn entry(self) -> &'p Entry {
        let entries = &self.page.entries;
        &entries[entries.partition_point(|entry| entry.node < self.node)]
    }

    pub fn tag(self) -> Cow<'p, str> {
        dom::markup_name(self.node, &self.page.page)
    }

    /// Whether its tag is one of these, which spaces separate.
    pub fn is(self, tags: &str) -> bool {
        let own = self.tag();
        tags.split(' ').any(|tag| tag == own)
    }

    pub fn is_document(self) -> bool {
        self == self.page.document()
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'p, str>> {
        dom::attribute_value(self.node, name, &self.page.page)
    }

    /// The name and the value of each.
    pub fn attributes(self) -> impl Iterator<Item = (Cow<'p, str>, Cow<'p, str>)> {
        let page = &self.page.page;
        dom::attributes(self.node, page).map(|one| (dom::markup_name(one, page), dom::text(one, page)))
    }

    pub fn classes(self) -> impl Iterator<Item = &'p str> {
        self.entry().class.split_ascii_whitespace()
    }

    /// What `absolute()` makes of a link in this element, if the page has an address.
    pub fn resolve(self, link: &str) -> Option<String> {
        let page = &self.page.page;
        Some(resolve_link(link, Some(&page.base_url_at(self.node)?), page.charset()))
    }

    /// Without that of scripts and styles.
    pub fn text(self) -> &'p str {
        &self.page.text[self.entry().text.clone()]
    }

    /// The text that a typed field converts. That of a number has its superscripts marked.
    pub fn visible_text(self, is_number: bool) -> Cow<'p, str> {
        let read = if is_number { read::visible_numeral } else { read::visible_text };
        read(self.node, &self.page.page)
    }

    /// The text of a script.
    pub fn code(self) -> Cow<'p, str> {
        dom::text(self.node, &self.page.page)
    }

    /// Its text without spaces.
    pub fn letters(self) -> &'p str {
        &self.page.letters[self.letter_range()]
    }

    /// Where it is in [`IndexedPage::letters`].
    pub fn letter_range(self) -> Range<usize> {
        self.entry().letters.clone()
    }

    /// From 1: an element's among the siblings with its tag, and a text's among those that are not blank.
    pub fn position(self) -> usize {
        self.entry().position
    }

    /// Whether the two have the same tags on their way from the root.
    pub fn has_path_of(self, other: Self) -> bool {
        self.entry().path == other.entry().path
    }

    /// The document is its own.
    pub fn parent(self) -> Self {
        dom::parent(self.node, &self.page.page).map_or(self, |parent| self.at(parent))
    }

    /// The nearest earlier sibling that is an element.
    pub fn previous(self) -> Option<Self> {
        dom::previous_element_sibling(self.node, &self.page.page).map(|node| self.at(node))
    }

    /// The nearest later sibling that is an element.
    pub fn next(self) -> Option<Self> {
        dom::next_element_sibling(self.node, &self.page.page).map(|node| self.at(node))
    }

    /// The elements inside it, in order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        dom::descendant_elements(self.node, &self.page.page).map(move |node| self.at(node))
    }

    /// The element and those around it, nearest first.
    pub fn and_ancestors(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |one| Some(one.parent())).take_while(|one| !one.is_document())
    }

    pub fn and_later_siblings(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |one| one.next())
    }

    /// Nearest first.
    pub fn and_earlier_siblings(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |one| one.previous())
    }

    /// All the page's elements that have its tag, in order.
    pub fn all_with_its_tag(self) -> impl Iterator<Item = Self> {
        let (page, tag) = (&self.page.page, self.tag());
        let name = dom::name(self.node, page);
        let named = dom::named_descendants(dom::document(page), page).filter(move |one| one.1 == name);
        named.map(move |(node, _)| self.at(node)).filter(move |one| one.tag() == tag)
    }

    /// Whether `other` is this node or lies inside it.
    pub fn contains(self, other: Self) -> bool {
        self.node == other.node || dom::contains(self.node, other.node, &self.page.page)
    }

    /// What a CSS selector selects inside it, in order. Many candidates share a selector, so answers are kept.
    pub fn select(self, css: String) -> Rc<[Node]> {
        let run =
            |(css, _): &(String, Node)| dynamic::css(css, [self.node], false, &self.page.page).collect();
        self.page.selections.borrow_mut().entry((css, self.node)).or_insert_with_key(run).clone()
    }
}

impl PartialEq for NodeRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

/// The nodes of two pages have no order.
impl PartialOrd for NodeRef<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        std::ptr::eq(self.page, other.page).then(|| self.node.cmp(&other.node))
    }
}
