//! A page's elements in a list, with the facts that are asked of them again and again.

use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;

use scrapec::runtime::dom::{self, Kind};
use scrapec::runtime::navigate;
use scrapec::runtime::value::filter::resolve_link;
use scrapec::runtime::{Node, Page, Reading, TreeRule};
use scrapec::{Context, Error};

use super::text::letters;

/// An element's place in document order.
pub type Id = usize;

/// The document, which stands before its elements.
pub const ROOT: Id = 0;

#[derive(Default)]
pub struct Element {
    pub tag: String,
    pub is_html: bool,
    pub attributes: Vec<(String, String)>,
    /// The attributes that hold links, each with what `absolute()` makes of it.
    pub links: Vec<(String, String)>,
    pub parent: Id,
    /// The first element after its descendants.
    pub end: Id,
    pub previous: Option<Id>,
    pub next: Option<Id>,
    /// From 1, among the siblings with its tag.
    pub position: usize,
    /// Equal for elements that have the same tags on their way from the root.
    pub path: usize,
    pub span: Span,
}

/// A stretch of the page's text.
#[derive(Clone, Default)]
pub struct Span {
    pub text: Range<usize>,
    pub letters: Range<usize>,
}

/// A text node that is not blank.
pub struct Run {
    pub parent: Id,
    /// From 0, among its parent's.
    pub index: usize,
    pub previous: Option<Id>,
    pub span: Span,
}

#[derive(Default)]
pub struct Tree {
    pub elements: Vec<Element>,
    pub runs: Vec<Run>,
    pub scripts: Vec<(Id, String)>,
    /// All text but that of scripts and styles.
    pub text: String,
    /// The same without spaces.
    pub letters: String,
    /// Selectors ignore the case of classes and ids.
    pub is_quirky: bool,
}

/// An element whose content is being read.
struct Open {
    node: Node,
    id: Id,
    last_child: Option<Id>,
    runs: usize,
}

fn links(attributes: &[(String, String)], element: Node, page: &Page<'_>) -> Vec<(String, String)> {
    let links = attributes.iter().filter(|(name, _)| name.ends_with("href") || name.ends_with("src"));
    let resolved = |(name, link): &(String, String)| {
        Some((name.clone(), resolve_link(link, Some(&page.base_url_at(element)?), page.charset())))
    };
    links.filter_map(resolved).collect()
}

impl Tree {
    /// Reads a page as GraphQuery does.
    pub fn read(document: scrapec::runtime::Document<'_>, context: &Context) -> Result<Tree, Error> {
        let reading =
            Reading { tree: TreeRule::Browser, table_parts_imply_table: true, ..Reading::default() };
        let page = Page::open(document, reading, context)?;
        let is_quirky = navigate::is_in_quirks_mode(dom::document(&page), &page);
        let mut tree = Tree { elements: vec![Element::default()], is_quirky, ..Tree::default() };
        let mut open = vec![Open { node: dom::document(&page), id: ROOT, last_child: None, runs: 0 }];
        let (mut paths, mut positions) = (HashMap::new(), HashMap::new());
        for node in dom::descendants(dom::document(&page), &page) {
            while let Some(done) = open.pop_if(|last| Some(last.node) != dom::parent(node, &page)) {
                tree.close(done.id);
            }
            let parent = open.last_mut().expect("every node is in the document");
            match dom::kind(node, &page) {
                Kind::Text => tree.push_text(&dom::text(node, &page), parent),
                Kind::Element => {
                    let (id, tag) = (tree.elements.len(), dom::markup_name(node, &page).into_owned());
                    let path = *paths.entry((tree[parent.id].path, tag.clone())).or_insert(id);
                    let position = *positions.entry((parent.id, path)).and_modify(|n| *n += 1).or_insert(1);
                    let previous = parent.last_child.replace(id);
                    previous.into_iter().for_each(|previous| tree.elements[previous].next = Some(id));
                    let pair = |one| (dom::markup_name(one, &page).into(), dom::text(one, &page).into());
                    let attributes = Vec::from_iter(dom::attributes(node, &page).map(pair));
                    let links = links(&attributes, node, &page);
                    let (parent, span) = (parent.id, tree.span_from(None));
                    let element = Element {
                        tag,
                        is_html: navigate::is_html(node, &page),
                        attributes,
                        links,
                        parent,
                        end: id,
                        previous,
                        next: None,
                        position,
                        path,
                        span,
                    };
                    tree.elements.push(element);
                    open.push(Open { node, id, last_child: None, runs: 0 });
                }
                _ => {}
            }
        }
        open.iter().for_each(|open| tree.close(open.id));
        Ok(tree)
    }

    /// The text since the start of `earlier`, or an empty one here.
    fn span_from(&self, earlier: Option<&Span>) -> Span {
        let (text, letters) = (self.text.len(), self.letters.len());
        let from = earlier.map_or((text, letters), |span| (span.text.start, span.letters.start));
        Span { text: from.0..text, letters: from.1..letters }
    }

    fn close(&mut self, id: Id) {
        self.elements[id].span = self.span_from(Some(&self[id].span));
        self.elements[id].end = self.elements.len();
    }

    fn push_text(&mut self, text: &str, parent: &mut Open) {
        match self[parent.id].tag.as_str() {
            "script" => self.scripts.push((parent.id, text.to_owned())),
            "style" | "noscript" | "iframe" => {}
            _ => {
                let start = self.span_from(None);
                self.text.push_str(text);
                self.letters.push_str(&letters(text));
                if !text.trim_ascii().is_empty() {
                    let span = self.span_from(Some(&start));
                    self.runs.push(Run {
                        parent: parent.id,
                        index: parent.runs,
                        previous: parent.last_child,
                        span,
                    });
                    parent.runs += 1;
                }
            }
        }
    }

    pub fn text_of(&self, id: Id) -> &str {
        &self.text[self[id].span.text.clone()]
    }

    pub fn letters_of(&self, id: Id) -> &str {
        &self.letters[self[id].span.letters.clone()]
    }

    /// The element and its descendants.
    pub fn subtree(&self, id: Id) -> Range<Id> {
        id..self[id].end
    }

    /// The element and its ancestors, nearest first.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(Some(id), |&id| Some(self[id].parent)).take_while(|&id| id != ROOT)
    }

    /// The element and its later siblings.
    pub fn onwards(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(Some(id), |&id| self[id].next)
    }

    /// The element and its earlier siblings, nearest first.
    pub fn backwards(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(Some(id), |&id| self[id].previous)
    }
}

impl std::ops::Index<Id> for Tree {
    type Output = Element;

    fn index(&self, id: Id) -> &Element {
        &self.elements[id]
    }
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(found, _)| found == name).map(|(_, value)| value.as_str())
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_ascii_whitespace()
    }

    /// Whether its tag is one of these, which spaces separate.
    pub fn is(&self, tags: &str) -> bool {
        tags.split(' ').any(|tag| tag == self.tag)
    }
}
