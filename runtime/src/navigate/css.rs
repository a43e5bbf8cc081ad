//! What CSS asks about an element that its name and attributes do not tell.

use super::{Memo, relatives};
use crate::dom::{self, FoundValue, Namespace};
use crate::html::tables::LONG;
use crate::html::tape::EntryKind;
use crate::html::tree::browser;
use crate::simd::near;
use crate::{Node, Page};

/// The attributes of HTML elements whose values ignore case, as the HTML standard lists them.
const CASELESS: &str = "accept accept-charset align alink axis bgcolor charset checked clear codetype color \
    compact declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link \
    media method multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling selected \
    shape target text type valign valuetype vlink";

/// Whether a selector ignores ASCII case in the value of this attribute of an [HTML element](is_html).
pub fn is_caseless_attribute(name: &str) -> bool {
    CASELESS.split(' ').any(|other| other.eq_ignore_ascii_case(name))
}

/// Whether an element is in a page in quirks mode, where classes and ids ignore ASCII case.
#[inline]
pub fn is_in_quirks_mode(_element: Node, page: &Page<'_>) -> bool {
    *page.tape.tables.is_quirky.get_or_init(|| !page.is_xml && has_quirky_doctype(page))
}

#[cold]
fn has_quirky_doctype(page: &Page<'_>) -> bool {
    let mut prolog = page.tape.entries.iter().take_while(|entry| entry.kind != EntryKind::Open);
    let doctype = prolog.position(|entry| entry.kind == EntryKind::Doctype);
    doctype
        .and_then(|index| dom::doctype(Node::at(index as u32), page))
        .is_none_or(|found| browser::is_quirky(&found))
}

/// Whether `class` is a word of an element's `class`, ignoring ASCII case in quirks mode.
pub fn has_class(element: Node, class: &str, page: &Page<'_>) -> bool {
    let Some(value) = dom::class_that_may_hold(element, class, page) else { return false };
    let (source, written, word) = (page.source.as_bytes(), value.range(), class.as_bytes());
    let (Some(&first), ..=LONG) = (word.first(), written.len()) else {
        return has_decoded_class(element, value, class, page);
    };
    let is_edge = |at: usize| !written.contains(&at) || source[at].is_ascii_whitespace();
    let stops = |near: near::Bytes| near.equal(first) | near.equal(b'&') | near.equal(0);
    for at in near::places::<32>(source, written.clone(), stops) {
        if matches!(source[at], b'&' | 0) {
            return has_decoded_class(element, value, class, page);
        }
        let is_same = |(&byte, &wanted): (&u8, &u8)| {
            byte == wanted && !byte.is_ascii_whitespace() && byte != b'&' && byte != 0
        };
        let end = at + word.len();
        if end <= written.end
            && is_edge(at - 1)
            && is_edge(end)
            && source[at..end].iter().zip(word).all(is_same)
        {
            return true;
        }
    }
    is_in_quirks_mode(element, page)
        && (dom::may_mention(element, class, page) || !class.is_ascii())
        && has_decoded_class(element, value, class, page)
}

#[inline(never)]
fn has_decoded_class(element: Node, value: FoundValue, class: &str, page: &Page<'_>) -> bool {
    let is_caseless = is_in_quirks_mode(element, page);
    let is_class = |word: &str| if is_caseless { word.eq_ignore_ascii_case(class) } else { word == class };
    dom::found_value(Some(value), page).is_some_and(|value| value.split_ascii_whitespace().any(is_class))
}

/// Whether an element is one of HTML's, in an HTML page.
#[inline]
pub fn is_html(element: Node, page: &Page<'_>) -> bool {
    !page.is_xml && dom::namespace(element, page) == Namespace::Html
}

/// Whether `element` is `root`, or the root element if that is the document.
#[inline]
pub fn is_scope(element: Node, root: Node, page: &Page<'_>) -> bool {
    element == root
        || root.entry == 0 && root.part == Node::ITSELF && dom::parent_element(element, page).is_none()
}

/// Whether the nearest `lang` on or around an element is `code`, or starts with it and `-`, in any case.
pub fn has_language(element: Node, code: &str, memo: &Memo, page: &Page<'_>) -> bool {
    let verdict = |node: Node| {
        let in_xml = page.is_xml.then(|| dom::attribute_value(node, "xml:lang", page)).flatten();
        let language = in_xml.or_else(|| dom::attribute_value(node, "lang", page))?;
        Some(language.split_at_checked(code.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(code) && (rest.is_empty() || rest.starts_with('-'))
        }))
    };
    relatives::first_verdict(
        Some(element),
        |node| dom::parent_element(node, page),
        memo.answers(page),
        verdict,
    )
}
