//! Judges the names in a page: which say what an element is, and which will differ on the next page.

use super::page::NodeRef;
use super::text::has_digit;

/// Words that say where an element stands or what state it is in.
const STATES: &str = "active alt current disabled even featured first has highlight highlighted is last \
    latest new odd on out promoted sale selected sold sticky";
/// Words that start a class which goes on with this page's own data, as in `tag-larch`.
const TAXONOMIES: &str = "category format status tag";
/// Words that start a class which only sets a style.
const STYLES: &str = "align bg block bold delimiter center clear clearfix col color d flex float font fs fw \
    gap grid h hidden inline items justify large leading left lg m mb md medium ml mr mt mx my p pb pl pr \
    pt pull px py relative right rounded row shadow sm small text tracking u uppercase w xl xs";
/// Each line holds words that pages use for the same thing.
const SYNONYMS: [&str; 7] = [
    "title headline heading name",
    "date published publish pubdate time datetime posted",
    "author byline creator writer",
    "price amount cost",
    "url link href",
    "image img photo src",
    "description summary excerpt",
];

/// What a class, id or other name is good for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    Meaningful,
    Style,
    /// Made by a build tool or from a database key.
    Generated,
    /// True of this element today.
    State,
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

/// The words of `datePublished` or `entry-title`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

pub fn quality(name: &str) -> Quality {
    let words = words(name);
    let Some(first) = words.first() else { return Quality::Generated };
    let is_state = |word: &String| is_among(word, STATES);
    let is_numbered_row =
        words.len() == 1 && has_digit(first) && first.trim_end_matches(['0', '1', '2']) == "row";
    let names_a_part = words[1..].iter().any(|word| SYNONYMS.iter().any(|line| is_among(word, line)));
    if is_numbered_row || name.contains("--") || words.iter().all(is_state) {
        Quality::State
    } else if is_among(first, "css sc jsx svelte ng astro") || name.split(['-', '_']).any(is_hash) {
        Quality::Generated
    } else if words.len() > 1 && !names_a_part && (is_state(first) || is_among(first, TAXONOMIES)) {
        Quality::State
    } else if has_digit(name) || (is_among(first, STYLES) && !names_a_part && name != "text") {
        Quality::Style
    } else {
        Quality::Meaningful
    }
}

/// Whether a part of a name is a number or random letters.
fn is_hash(part: &str) -> bool {
    let (length, digits) = (part.len(), part.bytes().filter(u8::is_ascii_digit).count());
    let has_inner_digit = has_digit(part.trim_end_matches(|c: char| c.is_ascii_digit()));
    let capitals = part.bytes().skip(1).filter(u8::is_ascii_uppercase).count();
    let is_jumbled = part.contains(char::is_lowercase) && 4 * capitals > length;
    let lacks_vowels = part.is_ascii() && !part.to_lowercase().contains(['a', 'e', 'i', 'o', 'u', 'y']);
    digits >= 2 || (length >= 4 && has_inner_digit) || (length >= 5 && (is_jumbled || lacks_vowels))
}

/// The part of `Card_title__3xK9a` that outlasts a new build of the site.
pub fn lasting_prefix(class: &str) -> Option<&str> {
    let prefix = &class[..=class.rfind(['_', '-'])?];
    let stem = prefix.trim_end_matches(['_', '-']);
    (stem.len() > 3
        && quality(stem) == Quality::Meaningful
        && !class[prefix.len()..].bytes().all(|b| b.is_ascii_digit()))
    .then_some(prefix)
}

/// Whether an element's class or id has one of these words, which spaces separate.
pub fn is_called(element: NodeRef<'_>, list: &str) -> bool {
    let names = ["class", "id"].into_iter().filter_map(|name| element.attribute(name));
    names.flat_map(|name| words(&name)).any(|word| is_among(&word, list))
}

pub fn is_navigation(element: NodeRef<'_>) -> bool {
    element.is("nav select") || is_called(element, "breadcrumb breadcrumbs crumbs menu")
}

/// Whether a selector can hold the name as it is.
pub fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}

/// What the user calls a field, and what it holds on the example page.
#[derive(Clone, Default)]
pub struct Keywords {
    name: Vec<String>,
    value: Vec<String>,
}

impl Keywords {
    pub fn new(name: &str, value: &str) -> Keywords {
        Keywords { name: words(name), value: words(value) }
    }

    /// Whether a name in the page says the same as the field's.
    pub fn is_named_by(&self, name: &str) -> bool {
        let agree =
            |a: &str, b: &str| a == b || SYNONYMS.iter().any(|line| is_among(a, line) && is_among(b, line));
        words(name).iter().any(|word| self.name.iter().any(|own| agree(word, own)))
    }

    /// Whether a name was made from the value, as `in-stock` is, and so changes with it.
    pub fn is_echoed_by(&self, name: &str) -> bool {
        let value = self.value.concat();
        value.len() > 2 && words(name).concat().ends_with(&value) && !self.is_named_by(&value)
    }

    /// How much a name in the page speaks against it, or for it if negative.
    pub fn cost_of(&self, name: &str) -> f32 {
        // These equal the field on many pages, but not on all.
        let is_rival = |word: &String| {
            is_among(
                word,
                "created modified updated old regular was low high alternative breadcrumb breadcrumbs",
            ) && !self.name.contains(word)
        };
        match words(name) {
            words if words.iter().any(is_rival) => 2.5,
            words if words.iter().any(|word| self.name.contains(word)) => {
                if words.iter().any(|word| is_among(word, "now current final")) { -1.8 } else { -1.5 }
            }
            _ if self.is_named_by(name) => -1.2,
            _ => 0.0,
        }
    }
}
