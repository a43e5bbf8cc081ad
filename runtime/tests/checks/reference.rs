//! Compares the browser rule's tree with html5ever's.

use std::sync::LazyLock;

use regex::RegexSet;
use scrapec_runtime::dom::Namespace;
use scrapec_runtime::{Context, Page, Reading, TreeRule};
use scraper::{Html, Node};

use super::outline::{Notation, Outline, outline};

pub fn reference_outline(html: &Html) -> String {
    let mut outline = Outline::default();
    for node in html.tree.root().descendants() {
        let depth = node.ancestors().filter(|ancestor| ancestor.value().is_element()).count();
        match node.value() {
            Node::Text(text) => outline.line(depth, &format!("\"{}\"", &**text)),
            Node::Comment(comment) => outline.line(depth, &format!("<!-- {} -->", &**comment)),
            Node::Doctype(doctype) => {
                outline.doctype(doctype.name(), doctype.public_id(), doctype.system_id())
            }
            Node::Element(element) => {
                let namespace = match &*element.name.ns {
                    "http://www.w3.org/2000/svg" => Namespace::Svg,
                    "http://www.w3.org/1998/Math/MathML" => Namespace::MathMl,
                    _ => Namespace::Html,
                };
                let attributes = element.attrs.iter().map(|(name, value)| match name.prefix.as_deref() {
                    None | Some("") => (name.local.to_string(), value.to_string()),
                    Some(prefix) => (format!("{prefix}:{}", name.local), value.to_string()),
                });
                outline.element(depth, namespace, element.name(), attributes.collect());
            }
            _ => {}
        }
    }
    outline.0
}

pub fn agrees(html: &str) -> bool {
    let reading = Reading { tree: TreeRule::Browser, always_html: true, ..Reading::default() };
    outline(&Page::open(html.into(), reading, &Context::new()).unwrap(), Notation::Plain)
        == reference_outline(&Html::parse_document(html))
}

/// A short document, made of some of `tokens`, on which the trees differ for no known reason.
pub fn difference(tokens: Vec<String>) -> Option<String> {
    static KNOWN: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new(DEPARTURES.iter().map(|[pattern, ..]| format!("(?is){pattern}"))).unwrap()
    });
    (!agrees(&tokens.concat())).then(|| shrink(tokens)).filter(|html| !KNOWN.is_match(html))
}

/// Drops tokens for as long as the trees still differ.
fn shrink(mut tokens: Vec<String>) -> String {
    loop {
        let length = tokens.len();
        for index in (0..length).rev() {
            let token = tokens.remove(index);
            if agrees(&tokens.concat()) {
                tokens.insert(index, token);
            }
        }
        if tokens.len() == length {
            return tokens.concat();
        }
    }
}

/// Where html5ever departs from the standard: a pattern for the shrunk documents that show it, one
/// such document, and the markup that the standard gives its last element.
pub const DEPARTURES: &[[&str; 3]] = &[
    // It does not count the SVG and MathML elements that may hold HTML as special.
    [
        r"<(svg|math).*<(mi|mtext|desc|title|foreignObject).*<(li|dd|dt|/\w+)\b",
        "<span><math><mi></span>x",
        "<mi>x</mi>",
    ],
    // It does not end a scope at `annotation-xml`, nor stop there when it leaves foreign content.
    [r"<math.*<annotation-xml", "<b><math><annotation-xml></b>x", "<annotation-xml>x</annotation-xml>"],
    // It does not take white space directly in a template for table text.
    [
        r"<template.*<(t[a-df-z]|col|caption).*(\s|&#32;|&#10;)",
        "<body><template><tbody><b></tbody> ",
        "<b></b>",
    ],
    // It does not count a `thead` in a template as a table section in scope.
    [r"<template.*<thead.*<(col|caption|tbody|thead|/table)", "<body><template><thead><col>", "<col/>"],
    // It takes `</>` for a token, and so keeps the line end after it.
    [r"<(pre|listing)[^>]*></>", "<pre></>\nx", "<pre>x</pre>"],
    // It does not count `search` as special.
    [r"<search\b", "<span><search>x</span>y", "<search>xy</search>"],
    // It still counts `isindex` as special.
    [r"<isindex\b", "<span><isindex>x</span>y", "<isindex>x</isindex>"],
    // It does not end table text at a doctype.
    [r"<(table|template).*<!DOCTYPE", "<table>x<!DOCTYPE html> ", "<table> </table>"],
];
