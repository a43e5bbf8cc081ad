//! Microdata items, in the shape of JSON-LD.

mod items;

use std::collections::{HashMap, HashSet};

use items::{is_item, properties, shallowest, word_list};

use super::writer::Writer;
use crate::json::{self, Json};
use crate::read::{absolute_url, visible_text, xml_base};
use crate::{Name, Node, Origin, Page, TagName, Text, budget, dom};

/// About what a value takes in memory until it is written.
const BYTES_PER_VALUE: usize = 64;

/// The shallowest item that has one of `types`, and of those the first, as [`json::linked_object`] would give it.
///
/// A repeated property is an array. URLs are resolved against `base`, unless that is empty. An `itemref` may name
/// any element of the page, and an item is left out where it would be inside itself.
pub fn microdata<'a>(
    nodes: impl IntoIterator<Item = Node>,
    types: &str,
    base: &str,
    page: &Page<'a>,
) -> Json<'a> {
    let is_among_types = json::type_test(types);
    let is_wanted = |item| {
        let urls = word_list(item, "itemtype", page);
        urls.split_ascii_whitespace().any(|url| is_among_types(url) || is_among_types(last_part(url)))
    };
    let spelling = shallowest(nodes, is_wanted, page).and_then(|item| spelling(item, base, page));
    spelling.map_or(Json::MISSING, |spelling| json::as_linked(spelling, page.instructions))
}

fn last_part(url: &str) -> &str {
    url.rsplit(['/', '#']).find(|part| !part.is_empty()).unwrap_or(url)
}

/// What is still to be written.
#[derive(PartialEq)]
enum Part {
    Key(String),
    Type(String),
    Value(Node),
    StartOfList,
    EndOfList,
    EndOfItem(Node),
}

fn spelling(item: Node, base: &str, page: &Page<'_>) -> Option<String> {
    let (mut json, mut open, mut pending) = (Writer::default(), HashSet::new(), vec![Part::Value(item)]);
    while let Some(part) = pending.pop().filter(|_| !budget::have_run_out()) {
        match part {
            Part::Key(name) => json.key(&name),
            Part::Type(name) => json.string(&name),
            Part::Value(item) if is_item(item, page) => {
                json.open('{');
                open.insert(item);
                pending.push(Part::EndOfItem(item));
                for (name, values) in members(item, &open, page).into_iter().rev() {
                    let is_list = values.len() > 1;
                    pending.extend(is_list.then_some(Part::EndOfList));
                    pending.extend(values.into_iter().rev());
                    pending.extend(is_list.then_some(Part::StartOfList));
                    pending.push(Part::Key(name));
                }
            }
            Part::Value(element) => json.string(&value(element, base, page)),
            Part::StartOfList => json.open('['),
            Part::EndOfList => json.close(']'),
            Part::EndOfItem(item) => {
                json.close('}');
                open.remove(&item);
            }
        }
    }
    json.into_spelling()
}

/// An item's values by name, in the order of each name's first use. The `open` items are not among them.
fn members(item: Node, open: &HashSet<Node>, page: &Page<'_>) -> Vec<(String, Vec<Part>)> {
    let (mut members, mut places) = (Vec::<(String, Vec<Part>)>::new(), HashMap::new());
    let mut add = |name: &str, value: Part| {
        if !budget::take_text(BYTES_PER_VALUE) {
            return;
        }
        let place = *places.entry(name.to_owned()).or_insert(members.len());
        match members.get_mut(place) {
            None => members.push((name.to_owned(), vec![value])),
            // An element may list a name twice.
            Some((_, values)) if values.last() == Some(&value) => {}
            Some((_, values)) => values.push(value),
        }
    };
    for url in word_list(item, "itemtype", page).split_ascii_whitespace() {
        add("@type", Part::Type(last_part(url).to_owned()));
    }
    for element in properties(item, page).into_iter().filter(|element| !open.contains(element)) {
        word_list(element, "itemprop", page)
            .split_ascii_whitespace()
            .for_each(|name| add(name, Part::Value(element)));
    }
    members
}

/// The value of a property that is no item. The standard reads `content` only on `meta`, but pages put it anywhere.
fn value<'a>(element: Node, base: &str, page: &Page<'a>) -> Text<'a> {
    let attribute = |name| dom::attribute_value(element, name, page);
    let url = |name| {
        let origin = Origin::of_input(page.charset(), page.is_xml);
        attribute(name).map(|link| absolute_url(link, &xml_base(element, page), base, &origin))
    };
    let by_name = || match dom::name(element, page) {
        Name::AUDIO | Name::EMBED | Name::IFRAME | Name::IMG | Name::SOURCE | Name::TRACK | Name::VIDEO => {
            url("src")
        }
        Name::A | Name::AREA | Name::LINK => url("href"),
        Name::OBJECT => url("data"),
        Name::DATA => attribute("value"),
        _ if dom::has_name(element, const { TagName::new("meter") }, page) => attribute("value"),
        Name::TIME => attribute("datetime").or_else(|| Some(visible_text(element, page))),
        _ => Some(visible_text(element, page)),
    };
    attribute("content").or_else(by_name).unwrap_or_default()
}
