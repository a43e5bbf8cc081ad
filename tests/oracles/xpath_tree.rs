//! Scraper's tree in XPath's data model, for xpath-eval.

use std::cmp::Ordering;

use scraper::{Html, Node};
use xpath_eval::{ExpandedName, NodeKind};

/// The nodes in document order.
pub struct Tree(Vec<Entry>);

struct Entry {
    kind: NodeKind,
    parent: Option<usize>,
    name: Option<String>,
    value: String,
}

#[derive(Clone, Copy)]
pub struct Handle<'t>(&'t Tree, usize);

impl Tree {
    pub fn parse(page: &str) -> Tree {
        let html = Html::parse_document(page);
        let (mut entries, mut pending) = (Vec::new(), vec![(html.tree.root(), None)]);
        while let Some((node, parent)) = pending.pop() {
            let text = node.descendants().filter_map(|inner| Some(&**inner.value().as_text()?)).collect();
            let (kind, name, value) = match node.value() {
                Node::Document => (NodeKind::Root, None, text),
                Node::Element(element) => (NodeKind::Element, Some(element.name().to_owned()), text),
                Node::Text(_) => (NodeKind::Text, None, text),
                Node::Comment(comment) => (NodeKind::Comment, None, comment.to_string()),
                _ => continue,
            };
            let own = Some(entries.len());
            entries.push(Entry { kind, parent, name, value });
            for (name, value) in node.value().as_element().into_iter().flat_map(|element| element.attrs()) {
                let (name, value) = (Some(name.to_owned()), value.to_owned());
                entries.push(Entry { kind: NodeKind::Attribute, parent: own, name, value });
            }
            pending.extend(node.children().rev().map(|child| (child, own)));
        }
        Tree(entries)
    }

    pub fn root(&self) -> Handle<'_> {
        Handle(self, 0)
    }
}

impl<'t> Handle<'t> {
    fn entry(self) -> &'t Entry {
        &self.0.0[self.1]
    }

    fn held(self) -> impl Iterator<Item = Self> {
        let later = (self.1..self.0.0.len()).map(move |index| Handle(self.0, index));
        later.filter(move |other| other.entry().parent == Some(self.1))
    }
}

impl PartialEq for Handle<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.1 == other.1
    }
}

impl Eq for Handle<'_> {}

impl<'t> xpath_eval::Node<'t> for Handle<'t> {
    fn kind(self) -> NodeKind {
        self.entry().kind
    }

    fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| Handle(self.0, index))
    }

    fn children(self) -> impl Iterator<Item = Self> + 't {
        self.held().filter(|node| node.kind() != NodeKind::Attribute)
    }

    fn attributes(self) -> impl Iterator<Item = Self> + 't {
        self.held().filter(|node| node.kind() == NodeKind::Attribute)
    }

    fn namespaces(self) -> impl Iterator<Item = Self> + 't {
        std::iter::empty()
    }

    fn expanded_name(self) -> Option<ExpandedName> {
        self.entry().name.clone().map(|local_name| ExpandedName { namespace_uri: None, local_name })
    }

    fn string_value(self) -> String {
        self.entry().value.clone()
    }

    fn document_order(self, other: Self) -> Ordering {
        self.1.cmp(&other.1)
    }

    fn is_id_attribute(self) -> bool {
        self.entry().name.as_deref() == Some("id")
    }
}
