//! A query on tl's nodes. Its own selectors are slower than a loop over them, and lack combinators.

use regex::Regex;
use tl::{HTMLTag, Node, Parser};

use super::{Field, List, Query, Sink, Text, append};

/// The test of one element in a selector.
#[derive(Default)]
struct Compound {
    is_child: bool,
    name: Option<&'static str>,
    class: Option<&'static str>,
    /// Each with the value that it must have, if any.
    attributes: Vec<(&'static str, Option<&'static str>)>,
}

/// `None` for more than names, a class, an id, `[a]`, `[a='b']`, and the combinators space and `>`.
fn parse(selector: &'static str) -> Option<Vec<Compound>> {
    let whole = Regex::new(r"^(\w+)?(?:#([\w-]+))?(?:\.([\w-]+))?((?:\[[\w-]+(?:='[^']*')?\])*)$").unwrap();
    let attribute = Regex::new(r"\[([\w-]+)(?:='([^']*)')?\]").unwrap();
    let (mut compounds, mut is_child) = (Vec::new(), false);
    for word in selector.split_whitespace() {
        if word != ">" {
            let parts = whole.captures(word)?;
            let [name, id, class, tests] =
                [1, 2, 3, 4].map(|group| parts.get(group).map(|part| part.as_str()));
            let test = |parts: regex::Captures<'static>| {
                Some((parts.get(1)?.as_str(), parts.get(2).map(|value| value.as_str())))
            };
            let tests = attribute.captures_iter(tests?).filter_map(test);
            let attributes = id.map(|id| ("id", Some(id))).into_iter().chain(tests).collect();
            compounds.push(Compound { is_child, name, class, attributes });
        }
        is_child = word == ">";
    }
    Some(compounds)
}

impl Compound {
    fn matches(&self, tag: &HTMLTag<'_>) -> bool {
        let has = |&(name, wanted): &(&'static str, Option<&str>)| match (tag.attributes().get(name), wanted)
        {
            (Some(Some(value)), Some(wanted)) => value == wanted,
            (value, wanted) => value.is_some() && wanted.is_none(),
        };
        self.name.is_none_or(|name| tag.name() == name)
            && self.class.is_none_or(|class| tag.attributes().is_class_member(class))
            && self.attributes.iter().all(has)
    }
}

/// Calls `each` with the matches among `nodes`, which are whole subtrees in document order.
fn select<'d, 'a>(
    mut nodes: &'d [Node<'a>],
    selector: &[Compound],
    parser: &'d Parser<'a>,
    each: &mut impl FnMut(&'d HTMLTag<'a>),
) {
    let [first, rest @ ..] = selector else { return };
    while let Some(node) = nodes.split_off_first() {
        let Some(tag) = node.as_tag() else { continue };
        let mut skips_subtree = first.is_child;
        if first.matches(tag) {
            match rest.first() {
                None => each(tag),
                Some(next) => {
                    select(tag.children().all(parser), rest, parser, each);
                    skips_subtree |= !next.is_child;
                }
            }
        }
        if skips_subtree {
            nodes = nodes.get(tag.children().all(parser).len()..).unwrap_or_default();
        }
    }
}

fn take<'d>(field: &Field, tag: &'d HTMLTag<'_>, parser: &'d Parser<'_>, cell: &mut Text<'d>) {
    match field.attribute {
        None => append(cell, tag.inner_text(parser)),
        Some(name) if cell.is_empty() => {
            *cell = tag.attributes().get(name).flatten().map(tl::Bytes::as_utf8_str).unwrap_or_default();
        }
        Some(_) => {}
    }
}

/// Fills a record's cells. The fields whose selector is one test of an element share one pass.
fn fill<'d, 'a>(
    cells: &mut [Text<'d>],
    fields: &[(Field, Vec<Compound>)],
    record: &'d HTMLTag<'a>,
    parser: &'d Parser<'a>,
) {
    let is_simple = |within: &[Compound]| matches!(within, [only] if !only.is_child);
    for (cell, (field, within)) in cells.iter_mut().zip(fields) {
        if within.is_empty() {
            take(field, record, parser, cell);
        } else if !is_simple(within) {
            select(record.children().all(parser), within, parser, &mut |tag| take(field, tag, parser, cell));
        }
    }
    if fields.iter().any(|(_, within)| is_simple(within)) {
        for tag in record.children().all(parser).iter().filter_map(Node::as_tag) {
            for (cell, (field, within)) in cells.iter_mut().zip(fields) {
                if is_simple(within) && within[0].matches(tag) {
                    take(field, tag, parser, cell);
                }
            }
        }
    }
}

/// `None` if it cannot express the query.
pub fn tl(query: &'static Query) -> Option<impl Fn(&str, Sink<'_>)> {
    let selectors = |list: &List| {
        let fields: Option<Vec<_>> =
            list.fields.iter().map(|&field| Some((field, parse(field.within)?))).collect();
        parse(list.selector).zip(fields).filter(|_| list.refine.is_none())
    };
    let selectors: Vec<_> = query.lists.iter().map(selectors).collect::<Option<_>>()?;
    Some(move |page: &str, sink: Sink<'_>| {
        let (dom, mut lists) = (tl::parse(page, tl::ParserOptions::default()).unwrap(), Vec::new());
        let parser = dom.parser();
        for (list, (selector, fields)) in query.lists.iter().zip(&selectors) {
            let mut texts = Vec::new();
            select(dom.nodes(), selector, parser, &mut |record| {
                let first = texts.len();
                if first == 0 || !list.takes_first {
                    texts.resize(first + fields.len(), Text::default());
                    fill(&mut texts[first..], fields, record, parser);
                }
            });
            lists.push(texts);
        }
        sink(query.finish(lists, true));
    })
}
