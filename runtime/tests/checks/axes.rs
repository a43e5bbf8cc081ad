//! Every axis agrees with what follows from the children of each node.

use scrapec_runtime::dom::{self, Kind};
use scrapec_runtime::{Node, Page};

/// Each node in document order, with its ancestors, nearest first.
fn walk(node: Node, ancestors: Vec<Node>, nodes: &mut Vec<(Node, Vec<Node>)>, page: &Page<'_>) {
    nodes.push((node, ancestors.clone()));
    for child in dom::attributes(node, page).chain(dom::children(node, page)) {
        walk(child, [&[node], &ancestors[..]].concat(), nodes, page);
    }
}

pub fn check(page: &Page<'_>) {
    let mut nodes = Vec::new();
    walk(dom::document(page), Vec::new(), &mut nodes, page);
    assert!(nodes.is_sorted_by(|a, b| a.0 < b.0));
    let is = |kind: Kind, node: Node| dom::kind(node, page) == kind;
    let elements =
        |nodes: &[Node]| nodes.iter().copied().filter(|&node| is(Kind::Element, node)).collect::<Vec<_>>();
    for (node, ancestors) in &nodes {
        let node = *node;
        let those = |test: &dyn Fn(Node, &[Node]) -> bool| -> Vec<Node> {
            let found =
                nodes.iter().filter(|(other, around)| !is(Kind::Attribute, *other) && test(*other, around));
            found.map(|(other, _)| *other).collect()
        };
        let is_sibling = |around: &[Node]| around == ancestors && !is(Kind::Attribute, node);
        let inside = those(&|_, around| around.contains(&node));
        let later = those(&|other, around| other > node && is_sibling(around));
        let earlier = those(&|other, around| other < node && is_sibling(around));
        let before = those(&|other, _| other < node && !ancestors.contains(&other));

        assert!(dom::ancestors(node, page).eq(ancestors.iter().copied()));
        assert!(dom::ancestor_elements(node, page).eq(elements(ancestors)));
        assert!(dom::descendants_or_self(node, page).eq(std::iter::once(node).chain(inside.clone())));
        assert!(dom::descendant_elements(node, page).eq(elements(&inside)));
        assert!(
            dom::child_elements(node, page).eq(elements(&those(&|_, around| around.first() == Some(&node))))
        );
        assert!(dom::following_siblings(node, page).eq(later.clone()));
        assert!(dom::preceding_siblings(node, page).eq(earlier.iter().rev().copied()));
        assert_eq!(dom::next_element_sibling(node, page), elements(&later).first().copied());
        assert_eq!(dom::previous_element_sibling(node, page), elements(&earlier).last().copied());
        assert!(
            dom::following(node, page).eq(those(&|other, around| other > node && !around.contains(&node)))
        );
        assert!(dom::preceding(node, page).eq(before.into_iter().rev()));
        for (other, around) in &nodes {
            assert_eq!(dom::contains(node, *other, page), around.contains(&node));
        }
        if is(Kind::Element, node) {
            let texts = inside.iter().filter(|&&inner| is(Kind::Text, inner));
            assert_eq!(dom::text(node, page), texts.map(|&text| dom::text(text, page)).collect::<String>());
        }
        assert!(!is(Kind::Text, node) || !dom::text(node, page).is_empty());
    }
}
