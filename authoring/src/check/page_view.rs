//! Shows a page in the report.
//!
//! None of a page's markup is copied. Its text is escaped and set in `div`s and `span`s, whose only
//! attribute is a class from the lists below. So it has no way to run a script or to fetch anything.

use std::fmt::Write;

use scrapec::Context;
use scrapec::runtime::dom::{self, Kind};
use scrapec::runtime::{Format, Node, TextKind, decode};

use super::marks::{Marks, escaped};

const BLOCKS: [&str; 36] = [
    "address",
    "article",
    "aside",
    "blockquote",
    "br",
    "caption",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "figure",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "main",
    "nav",
    "ol",
    "option",
    "p",
    "pre",
    "section",
    "table",
    "tbody",
    "td",
    "th",
    "tr",
    "ul",
];
const STYLED: [&str; 6] = ["a", "b", "code", "em", "i", "strong"];
/// Their text is no part of what a browser shows, so it is shown as source, and only if it is captured.
const HIDDEN: [&str; 8] =
    ["iframe", "noembed", "noframes", "noscript", "script", "style", "template", "title"];

/// Appends a page's content: as it reads if it is HTML, and otherwise its source.
pub fn write(text: &str, mut marks: Marks<'_>, html: &mut String) {
    let is_html = Format::of(text, None) == Format::Html && text.contains('<');
    let Some(page) = is_html.then(|| crate::tree::open(text.into(), &Context::new()).ok()).flatten() else {
        return write_source(text, 0..text.len(), "pre", &mut marks, html);
    };
    // Each open element, and the tag that stands for it if any does.
    let (mut open, mut hidden): (Vec<(Node, Option<&str>)>, Option<Node>) = (Vec::new(), None);
    for node in dom::descendants(dom::document(&page), &page) {
        if hidden.is_some_and(|hidden| dom::contains(hidden, node, &page)) {
            continue;
        }
        while let Some((_, tag)) = open.pop_if(|(element, _)| !dom::contains(*element, node, &page)) {
            close(tag, html);
        }
        let (whole, name) = (page.range_of(node), dom::name(node, &page).spelling());
        match dom::kind(node, &page) {
            Kind::Text if marks.touch(&whole) => {
                marks.write(text, whole, |piece| decode(piece, TextKind::Data).into_owned(), html)
            }
            Kind::Text => html.push_str(&escaped(&dom::text(node, &page))),
            Kind::Element if !HIDDEN.contains(&name) => {
                let is_block = BLOCKS.contains(&name);
                let tag =
                    (is_block || STYLED.contains(&name)).then_some(if is_block { "div" } else { "span" });
                let _ = tag.map(|tag| write!(html, r#"<{tag} class="t-{name}">"#));
                open.push((node, tag));
                if marks.lie_in(&page.opening_of(node)) {
                    write_source(text, page.opening_of(node), "code", &mut marks, html);
                }
            }
            _ => {
                hidden = Some(node);
                if marks.lie_in(&whole) {
                    write_source(text, whole, "pre", &mut marks, html);
                }
            }
        }
    }
    open.into_iter().rev().for_each(|(_, tag)| close(tag, html));
}

fn close(tag: Option<&str>, html: &mut String) {
    let _ = tag.map(|tag| write!(html, "</{tag}>"));
}

fn write_source(
    text: &str,
    range: std::ops::Range<usize>,
    tag: &str,
    marks: &mut Marks<'_>,
    html: &mut String,
) {
    let _ = write!(html, "<{tag}>");
    marks.write(text, range, str::to_owned, html);
    close(Some(tag), html);
}
