//! Finds unknown keywords that are near misses of real ones.

use super::document::{DATA_KEYWORDS, INTEGER_KEYWORDS, LIST_KEYWORDS, OBJECT_KEYWORDS, TEXT_KEYWORDS};
use super::json::Item;
use super::{KNOWN_PATHS, json, root};
use crate::mistake::Mistake;

const OTHER_ROOT_KEYWORDS: &[&str] = &["enclose-with-html-tag", "url"];
const ENTRY_KEYWORDS: &[&str] = &["key-path", "values", "values2"];
const SORT_KEYWORDS: &[&str] = &["childkeys", "path"];
const NODE_KEYWORDS: &[&str] = &[
    "ascii-replace",
    "attr",
    "attrs",
    "capitalize",
    "childkeys",
    "date-sequence",
    "date-splitter",
    "datetimestring",
    "default",
    "depth",
    "divider",
    "exclude",
    "first",
    "include",
    "index",
    "key",
    "keys",
    "last",
    "link",
    "lower",
    "lstrip",
    "member-off",
    "multiplier",
    "name",
    "node",
    "notattrs",
    "notchildkeys",
    "omit-empty-list-items",
    "path",
    "replace",
    "rstrip",
    "select",
    "split",
    "str-list-splitter",
    "sub",
    "tag",
    "tags",
    "tail",
    "text",
    "time-splitter",
    "time-type",
    "type",
    "upper",
    "value",
];
/// Of an object that stands for a linked value, or for the values that a property must not have.
const OPERAND_KEYWORDS: &[&str] = &["calc", "link", "next", "not", "previous"];
const LINK_DEF_KEYWORDS: &[&str] =
    &["calc", "data", "default", "funcid", "max length", "min length", "regex", "type", "value", "varid"];
const CALC_KEYWORDS: &[&str] = &["divider", "multiplier"];

/// The near misses in the data_def in `text`, or in its root member `section`, in the order written.
pub(crate) fn near_misses(text: &str, section: Option<&str>) -> Vec<Mistake> {
    let Ok(file) = json::parse(text) else { return Vec::new() };
    let mut search = Search { file: &file, found: Vec::new() };
    root(&file, section).into_iter().for_each(|root| search.root(root));
    search.found.sort_by_key(|miss| miss.span.start);
    search.found
}

struct Search<'i, 't> {
    file: &'i Item<'t>,
    found: Vec<Mistake>,
}

/// The items of a member that is a list, or else the member itself.
fn each<'i, 't>(item: &'i Item<'t>, keyword: &str) -> &'i [Item<'t>] {
    item.get(keyword).map_or(&[], Item::one_or_more)
}

fn values<'i, 't>(item: &'i Item<'t>) -> impl Iterator<Item = &'i Item<'t>> {
    item.as_object().unwrap_or_default().iter().map(|(_, value)| value)
}

impl Search<'_, '_> {
    fn root(&mut self, root: &Item<'_>) {
        let keywords =
            [&TEXT_KEYWORDS[..], &LIST_KEYWORDS, &OBJECT_KEYWORDS, &INTEGER_KEYWORDS, OTHER_ROOT_KEYWORDS];
        self.object(root, &keywords.concat());
        root.get("values").into_iter().flat_map(values).for_each(|def| self.link_def(def));
        let Some(data) = root.get("data") else { return };
        self.object(data, &[&DATA_KEYWORDS[..], &KNOWN_PATHS].concat());
        each(data, "sort").iter().for_each(|rule| self.object(rule, SORT_KEYWORDS));
        for entry in each(data, "iter") {
            self.object(entry, ENTRY_KEYWORDS);
            ENTRY_KEYWORDS
                .iter()
                .filter_map(|keyword| entry.get(keyword))
                .for_each(|paths| self.paths(paths));
        }
        for (name, paths) in data.as_object().unwrap_or_default() {
            if !matches!(name.as_str(), "iter" | "sort")
                && !name.starts_with("--")
                && paths.as_list().is_some()
            {
                self.paths(paths);
            }
        }
    }

    /// A node_def, or lists of them.
    fn paths(&mut self, def: &Item<'_>) {
        if let Some(list) = def.as_list() {
            return list.iter().for_each(|inner| self.paths(inner));
        }
        self.object(def, NODE_KEYWORDS);
        def.get("name").into_iter().for_each(|name| self.paths(name));
        let sets = ["attrs", "notattrs", "childkeys", "notchildkeys"]
            .into_iter()
            .flat_map(|keyword| each(def, keyword));
        let others = ["index", "key", "tag", "tags", "text", "tail"]
            .into_iter()
            .filter_map(|keyword| def.get(keyword));
        for operand in sets.flat_map(values).chain(others).flat_map(Item::one_or_more) {
            self.object(operand, OPERAND_KEYWORDS);
        }
    }

    fn link_def(&mut self, def: &Item<'_>) {
        self.object(def, LINK_DEF_KEYWORDS);
        def.get("calc").into_iter().for_each(|calc| self.object(calc, CALC_KEYWORDS));
        // An object whose primary keyword is misspelled would pass for a literal.
        each(def, "data").iter().for_each(|inner| self.link_def(inner));
    }

    fn object(&mut self, item: &Item<'_>, keywords: &[&str]) {
        for (key, value) in item.as_object().unwrap_or_default() {
            // Dashes before a keyword are the usual way to switch it off.
            if keywords.contains(&key.as_str()) || key.starts_with("--") {
                continue;
            }
            if let Some(meant) = closest(key, keywords) {
                let message = format!("`{key}` is no keyword (at {})", self.file.chain_to(&value.span));
                self.found.push(
                    Mistake::new(value.key_span.clone(), message).help(format!("did you mean `{meant}`?")),
                );
            }
        }
    }
}

/// The keyword that differs from `key` in case and separators, and by one slip at most. A short word
/// is one letter from many others, so it may not have one letter for another.
fn closest<'k>(key: &str, keywords: &[&'k str]) -> Option<&'k str> {
    const SHORT: usize = 4;
    const LONG: usize = 12;
    let plain = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
    let key = plain(key);
    let near = keywords.iter().filter_map(|&keyword| {
        let real = plain(keyword);
        let distance = (key.len().abs_diff(real.len()) <= 2).then(|| strsim::osa_distance(&key, &real))?;
        let is_other_word = real.len() <= SHORT && strsim::hamming(&key, &real) == Ok(1);
        (distance <= 1 + usize::from(real.len() >= LONG) && !is_other_word).then_some((distance, keyword))
    });
    near.min().map(|(_, keyword)| keyword)
}
