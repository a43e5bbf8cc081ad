//! Makes a new document from nodes of another.

use super::{Base, Node, Page};
use crate::dom::{self, Kind, Namespace};
use crate::tape::{Entry, EntryKind, Tape};
use crate::{Error, Limit, Name, Nodes, TextKind, steps};

/// Nested nodes are each copied whole, so their total can be quadratic in the page. For the limit
/// on nodes, the page counts as this much longer.
const FREE_BYTES: usize = 4 << 20;
const MOST_ENTRIES: usize = 1 << 31;

impl<'a> Page<'a> {
    /// A document that holds copies of `nodes`, in order, and shares the source and URLs of `page`.
    ///
    /// In HTML they are the children of `body` in `html > (head, body)`, and an `html`, `head` or
    /// `body` among them takes that wrapper's place. In XML they are the document's children.
    /// An attribute becomes text. The error is [`Error::TooTangled`] or [`Error::TooManySteps`].
    pub fn of_subtrees(nodes: impl IntoIterator<Item = Node>, page: &Page<'a>) -> Result<Page<'a>, Error> {
        let nodes: &[Node] = &nodes.into_iter().collect::<Nodes>();
        let entries = nodes.iter().map(|&node| (dom::last_entry(node, page) - node.entry) as usize + 4);
        let entries = entries.fold(0, usize::saturating_add);
        if entries
            > (page.source.len() + FREE_BYTES).saturating_mul(Limit::NodesPerByte.current()).min(MOST_ENTRIES)
        {
            return Err(Error::TooTangled);
        }
        if !steps::take(entries) {
            return Err(Error::TooManySteps);
        }
        let mut tape = Tape::new(0);
        tape.entries.reserve(entries + 8);
        if page.is_xml {
            nodes.iter().for_each(|&node| copy(node, &mut tape, page));
        } else {
            copy_into_outline(nodes, &mut tape, page);
        }
        push_implied(EntryKind::End, Name::NONE, &mut tape);
        Ok(Page::new(page.source.clone(), tape, page.is_xml, Base::inherited_from(page), page.instructions))
    }
}

fn copy_into_outline(nodes: &[Node], tape: &mut Tape, page: &Page<'_>) {
    let old = &page.tape;
    let role = |node: Node| match dom::name(node, page) {
        _ if node == dom::document(page) => Name::HTML,
        name @ (Name::HTML | Name::HEAD | Name::BODY) if dom::namespace(node, page) == Namespace::Html => {
            name
        }
        _ => Name::NONE,
    };
    let selected = |name: Name| nodes.iter().copied().find(|&node| role(node) == name);
    let body_in = |root: Node| {
        let html = if root.entry == 0 { dom::child_elements(root, page).next()? } else { root };
        dom::child_elements(html, page)
            .find(|&child| matches!(dom::name(child, page), Name::BODY | Name::FRAMESET))
    };
    let whole = selected(Name::HTML).and_then(|root| Some((root, body_in(root)?)));
    let body = whole.map(|(_, body)| body).or_else(|| selected(Name::BODY));
    // Amendments stay directly after their element.
    let start_tag_end = |element: Node| {
        (element.entry + 1..old.len())
            .find(|&index| old[index].kind != EntryKind::Amendment)
            .unwrap_or(old.len())
    };

    if let Some((root, body)) = whole {
        tape.copy(old, root.entry.max(1)..start_tag_end(body));
    } else {
        push_implied(EntryKind::Open, Name::HTML, tape);
        match selected(Name::HEAD) {
            Some(head) => copy(head, tape, page),
            None => [EntryKind::Open, EntryKind::Close]
                .into_iter()
                .for_each(|kind| push_implied(kind, Name::HEAD, tape)),
        }
        match body {
            Some(body) => tape.copy(old, body.entry..start_tag_end(body)),
            None => push_implied(EntryKind::Open, Name::BODY, tape),
        }
    }
    let mut uncopied_body = body;
    for &node in nodes {
        if role(node) == Name::NONE {
            copy(node, tape, page);
        } else if let Some(body) = uncopied_body.take_if(|_| role(node) != Name::HEAD) {
            tape.copy_between(old, start_tag_end(body) - 1, old[body.entry].close);
        }
    }
    match whole {
        Some((root, body)) => {
            tape.copy(old, old[body.entry].close..(dom::last_entry(root, page) + 1).min(old.len() - 1));
        }
        None => {
            [Name::BODY, Name::HTML].into_iter().for_each(|name| push_implied(EntryKind::Close, name, tape))
        }
    }
    tape.link_elements();
}

fn copy(node: Node, tape: &mut Tape, page: &Page<'_>) {
    let last = dom::last_entry(node, page);
    match dom::kind(node, page) {
        Kind::Document => tape.copy_between(&page.tape, 0, last),
        Kind::Text => tape.copy_between(&page.tape, node.entry, last + 1),
        Kind::Attribute => {
            let value = dom::written_attribute(node, page).value;
            tape.push_text(value.start as u32..value.end as u32, TextKind::Attribute);
        }
        _ => tape.copy(&page.tape, node.entry..last + 1),
    }
}

fn push_implied(kind: EntryKind, name: Name, tape: &mut Tape) {
    let at = tape[tape.len() - 1].end;
    tape.entries.push(Entry::new(kind, name, at, at));
}
