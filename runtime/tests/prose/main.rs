//! The types `text`, `lines` and `markdown`.

mod areas;
mod lines;
mod markdown;
mod rendered;
mod text;

use scrapec_runtime::{Area, Context, Node, Page, Reading, TagName, Text, TreeRule, dom, read};

fn open(html: &str) -> Page<'_> {
    open_in(html, TreeRule::Browser, &Context::default())
}

fn open_in<'a>(html: &'a str, tree: TreeRule, context: &Context) -> Page<'a> {
    Page::open(html.into(), Reading { tree, ..Reading::default() }, context).unwrap()
}

fn first(name: &str, page: &Page<'_>) -> Node {
    let mut elements = dom::descendant_elements(dom::document(page), page);
    elements.find(|&element| dom::has_name(element, TagName::new(name), page)).unwrap()
}

fn area_markdown<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    read::area_markdown(area, &read::base_at(area, page), page)
}
