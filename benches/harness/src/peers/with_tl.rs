//! A query on tl's nodes. Its own selectors are slower than a loop over them, and lack combinators.

use regex::Regex;
use tl::{HTMLTag, Node, Parser};

use super::{Field, List, Lists, Query};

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

fn take(field: &Field, tag: &HTMLTag<'_>, parser: &Parser<'_>, cell: &mut String) {
    match field.attribute {
        None if cell.is_empty() => *cell = tag.inner_text(parser).into_owned(),
        None => cell.push_str(&tag.inner_text(parser)),
        Some(name) if cell.is_empty() => {
            *cell = tag
                .attributes()
                .get(name)
                .flatten()
                .map(tl::Bytes::as_utf8_str)
                .unwrap_or_default()
                .into_owned();
        }
        Some(_) => {}
    }
}

/// `None` if it cannot express the query.
pub fn tl(query: &'static Query) -> Option<impl Fn(&str) -> Lists> {
    let selectors = |list: &List| {
        let places: Option<Vec<_>> = list.fields.iter().map(|field| parse(field.within)).collect();
        parse(list.selector).zip(places).filter(|_| list.refine.is_none())
    };
    let selectors: Vec<_> = query.lists.iter().map(selectors).collect::<Option<_>>()?;
    Some(move |page: &str| {
        let (dom, mut lists) = (tl::parse(page, tl::ParserOptions::default()).unwrap(), Vec::new());
        let parser = dom.parser();
        for (list, (selector, places)) in query.lists.iter().zip(&selectors) {
            let mut texts = Vec::new();
            select(dom.nodes(), selector, parser, &mut |record| {
                if list.takes_first && !texts.is_empty() {
                    return;
                }
                for (field, within) in list.fields.iter().zip(places) {
                    let mut cell = String::new();
                    let mut take = |tag| take(field, tag, parser, &mut cell);
                    match within.is_empty() {
                        true => take(record),
                        false => select(record.children().all(parser), within, parser, &mut take),
                    }
                    texts.push(cell);
                }
            });
            lists.push(texts);
        }
        query.finish(lists, true)
    })
}
