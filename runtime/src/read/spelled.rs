//! Reads the source tree by names whose case matters in XML, but not in HTML.

use std::borrow::Cow;

use crate::{Context, Document, Error, Node, Page, Reading, TagName, Text, dom};

/// HTML's attributes that stand for their own name when they have no value.
const FLAGS: [&str; 5] = ["checked", "selected", "disabled", "readonly", "multiple"];

/// Opens a page with its tape complete, so that [`dom`] can read it under any tree rule.
#[inline]
pub fn open_whole<'a>(
    document: Document<'a>,
    reading: Reading,
    context: &Context,
) -> Result<Page<'a>, Error> {
    let mut page = Page::open(document, reading, context)?;
    page.reach(u32::MAX);
    Ok(page)
}

/// Whether a node that is called `spelling` in some case has it in a case that counts as the same.
#[inline]
pub fn is_spelled(node: Node, spelling: &str, page: &Page<'_>) -> bool {
    !page.is_xml || dom::markup_name(node, page) == spelling
}

/// Whether an element's name holds `part`.
pub fn name_contains(element: Node, part: &str, page: &Page<'_>) -> bool {
    let name = dom::markup_name(element, page);
    if page.is_xml || !part.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.contains(part)
    } else {
        name.contains(&part.to_ascii_lowercase())
    }
}

/// The decoded value of an element's attribute. In HTML, an empty `checked` or the like gives its name.
#[inline]
pub fn spelled_attribute<'a>(node: Node, name: &str, page: &Page<'a>) -> Option<Text<'a>> {
    if page.is_xml {
        let found = dom::attributes(node, page).find(|&attribute| is_spelled(attribute, name, page));
        return found.map(|attribute| dom::text(attribute, page));
    }
    let value = dom::attribute_value(node, name, page)?;
    let flag = FLAGS.into_iter().find(|flag| value.is_empty() && flag.eq_ignore_ascii_case(name));
    Some(flag.map_or(value, Cow::Borrowed))
}

/// The children of `parent` called `wanted`. If an HTML page leaves that tag out, `parent` itself.
pub fn children_or_self(parent: Node, wanted: TagName<'_>, page: &Page<'_>) -> impl Iterator<Item = Node> {
    let is_wanted =
        move |&child: &Node| dom::has_name(child, wanted, page) && is_spelled(child, wanted.spelling, page);
    let mut children = dom::child_elements(parent, page).filter(is_wanted);
    children.next().or((!page.is_xml).then_some(parent)).into_iter().chain(children)
}

/// A node as markup, with only `& < >` escaped, and `"` in values.
pub fn plain_markup<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    let mut markup = String::new();
    dom::push_markup_as(dom::Spelling::Plain, node, &mut markup, page);
    Cow::Owned(markup)
}
