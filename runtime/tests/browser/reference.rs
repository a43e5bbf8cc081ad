//! The tree is the one that html5ever builds.

use regex::RegexSet;
use scrapec_runtime::charset;
use scrapec_runtime::dom::{self, Namespace};
use scraper::{Html, Node};

use crate::outline::{Notation, Outline, outline};
use crate::soup::Soup;
use crate::{files, markup, open};

fn reference_outline(html: &str) -> String {
    let mut outline = Outline::default();
    for node in Html::parse_document(html).tree.root().descendants() {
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

fn agrees(html: &str) -> bool {
    outline(&open(html), Notation::Plain) == reference_outline(html)
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn on_real_pages() {
    let mut pages = files("SCRAPEC_CORPUS", "html", "html");
    assert!(pages.len() >= 291, "only {} pages were found", pages.len());
    pages.retain(|path| !agrees(&charset::decode(&std::fs::read(path).unwrap(), None)));
    assert!(pages.is_empty(), "the trees differ on {pages:?}");
}

#[test]
fn on_formatting_reopened_before_a_template_has_its_mode() {
    assert!(agrees("<template><template><a><object></template>x<td><template></template><col>"));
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
const DEPARTURES: &[[&str; 3]] = &[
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
    // It does not end table text at a doctype.
    [r"<(table|template).*<!DOCTYPE", "<table>x<!DOCTYPE html> ", "<table> </table>"],
];

#[test]
fn the_standard_holds_where_html5ever_departs_from_it() {
    for [_, html, expected] in DEPARTURES {
        let page = open(html);
        let last = dom::descendant_elements(dom::document(&page), &page).last().unwrap();
        assert_eq!(markup(last, &page), *expected);
        assert!(!agrees(html), "html5ever now agrees on {html:?}");
    }
}

/// `SCRAPEC_SOUP_CASES` asks for a longer run.
#[test]
fn on_tag_soup() {
    let cases = std::env::var("SCRAPEC_SOUP_CASES").map_or(3000, |cases| cases.parse().unwrap());
    let departures = RegexSet::new(DEPARTURES.iter().map(|[pattern, ..]| format!("(?s){pattern}"))).unwrap();
    let documents = (0..cases).map(|seed| Soup::new(seed).tokens());
    let differing = documents.filter(|tokens| !agrees(&tokens.concat())).map(shrink);
    let mut differing: Vec<String> = differing.filter(|html| !departures.is_match(html)).take(100).collect();
    differing.sort_by_key(|html| (html.len(), html.clone()));
    differing.dedup();
    assert!(differing.is_empty(), "the trees differ on {differing:#?}");
}
