//! Writes nodes back as markup.

use super::text::pieces;
use super::{
    Kind, Namespace, attributes, children, content_end, kind, markup_name, name, namespace, push_text, text,
    written, written_attribute,
};
use crate::budget;
use crate::html::tape::EntryKind;
use crate::html::tree::browser::state_inside;
use crate::html::tree::nesting::is_void;
use crate::{Name, Node, Page, TextKind, decode};

/// What differs between the ways to write markup.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    /// Quotes and CR are references too, and a line end that a parser would drop is written twice.
    Guarded,
    /// No more is escaped than has to be.
    Plain,
}

/// Appends a node as the tree has it, with double quotes, `<br/>` for void elements and an end tag for
/// all others. An attribute or text node gives its plain value.
pub fn push_markup(node: Node, markup: &mut String, page: &Page<'_>) {
    match kind(node, page) {
        Kind::Attribute | Kind::Text => push_text(node, markup, page),
        _ => push_markup_as(Spelling::Guarded, node, markup, page),
    }
}

/// As [`push_markup`], but a text node is escaped.
pub(crate) fn push_markup_as(spelling: Spelling, node: Node, markup: &mut String, page: &Page<'_>) {
    if kind(node, page) == Kind::Text {
        return push_escaped(spelling, false, &text(node, page), markup);
    }
    if budget::have_run_out() {
        return;
    }
    let known = markup.len();
    // The open elements, and whether the text directly in each is raw.
    let mut open: Vec<(Node, bool)> = Vec::new();
    let last = content_end(node, page);
    for index in node.entry..=last {
        let (node, entry) = (Node::at(index), &page.tape[index]);
        match entry.kind {
            EntryKind::Open => {
                push_start_tag(spelling, node, markup, page);
                if entry.close != index {
                    open.push((
                        node,
                        is_html(node, page) && state_inside(entry.name).text_kind() == TextKind::Raw,
                    ));
                }
            }
            EntryKind::Close => {
                if let Some((element, _)) = open.pop() {
                    push_end_tag(element, markup, page);
                }
            }
            EntryKind::Comment => markup.extend(["<!--", &text(node, page), "-->"]),
            EntryKind::Instruction => markup.push_str(written(node, page)),
            EntryKind::Doctype => markup.extend(["<!DOCTYPE ", &markup_name(node, page), ">"]),
            _ => {}
        }
        for piece in pieces(&page.tape.entries[index as usize..=last.min(index + 1) as usize]) {
            let text = decode(&page.source[piece.range], piece.kind);
            match open.last() {
                Some((_, true)) => markup.push_str(&text),
                _ => push_escaped(spelling, false, &text, markup),
            }
        }
    }
    budget::take_text(markup.len() - known + (last - node.entry) as usize);
}

fn is_html(element: Node, page: &Page<'_>) -> bool {
    !page.is_xml && namespace(element, page) == Namespace::Html
}

/// An element with no `Close` is ended too.
fn push_start_tag(spelling: Spelling, element: Node, markup: &mut String, page: &Page<'_>) {
    markup.extend(["<", &markup_name(element, page)]);
    for attribute in attributes(element, page) {
        markup.extend([" ", &markup_name(attribute, page), "=\""]);
        let value = decode(&page.source[written_attribute(attribute, page).value], page.attribute_kind());
        push_escaped(spelling, true, &value, markup);
        markup.push('"');
    }
    let is_empty = content_end(element, page) == element.entry;
    let is_void = is_empty && !page.is_xml && (spelling == Spelling::Guarded || is_void(name(element, page)));
    markup.push_str(if is_void { "/>" } else { ">" });
    if is_empty && !is_void {
        push_end_tag(element, markup, page);
    }
    // A parser drops the first line end in these.
    if spelling == Spelling::Guarded
        && matches!(name(element, page), Name::PRE | Name::LISTING | Name::TEXTAREA)
        && is_html(element, page)
        && let Some(first) = children(element, page).next()
        && kind(first, page) == Kind::Text
        && text(first, page).starts_with('\n')
    {
        markup.push('\n');
    }
}

fn push_end_tag(element: Node, markup: &mut String, page: &Page<'_>) {
    markup.extend(["</", &markup_name(element, page), ">"]);
}

fn push_escaped(spelling: Spelling, is_value: bool, text: &str, markup: &mut String) {
    let (is_guarded, mut copied) = (spelling == Spelling::Guarded, 0);
    for (at, byte) in text.bytes().enumerate() {
        let reference = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' if is_guarded => "&#34;",
            b'"' if is_value => "&quot;",
            b'\'' if is_guarded => "&#39;",
            b'\r' if is_guarded => "&#13;",
            _ => continue,
        };
        markup.extend([&text[copied..at], reference]);
        copied = at + 1;
    }
    markup.push_str(&text[copied..]);
}
