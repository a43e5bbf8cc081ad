//! Turns the grammar's parse into items, and names the mistakes that it finds.

use std::ops::Range;

use scrapec_runtime::case::folded;
use scrapec_runtime::{TextKind, decode};

use super::ast::{Attribute, Item, Special, Tag};
use super::capture;
use super::nest::{Flat, nest};
use crate::frontend::grammar::{self, child, span};
use crate::mistake::Mistake;

#[derive(pest_derive::Parser)]
#[grammar = "frontend/scrapemark/grammar.pest"]
struct Grammar;

type Pair<'t> = pest::iterators::Pair<'t, Rule>;

/// Parses a pattern. A mistake in its structure hides any later ones, which may only follow from it.
pub(super) fn pattern(text: &str) -> (Vec<Item>, Vec<Mistake>) {
    let mut reader = Reader { text, mistakes: Vec::new() };
    let items = grammar::check_depth::<_, Grammar>([Rule::outline, Rule::opener, Rule::stray_closer], text)
        .and_then(|()| reader.block(grammar::parse::<_, Grammar>(Rule::pattern, text, "pattern", |_| "")?));
    let items = items.map_err(|mistake| reader.mistakes.push(mistake)).unwrap_or_default();
    (items, reader.mistakes)
}

/// Checks that something which starts with `opening` has its `end`.
fn closed(pair: &Pair<'_>, end: Rule, opening: &str, closing: &str) -> Result<(), Mistake> {
    let start = span(pair).start;
    child(pair, end).map(drop).ok_or_else(|| {
        Mistake::new(start..start + opening.len(), format!("unclosed `{opening}`"))
            .help(format!("end it with `{closing}`"))
    })
}

/// Text as the runtime's word search takes it, if it has any words.
fn words(text: &str) -> Option<String> {
    let word = |word| folded(&decode(word, TextKind::RawWithReferences)).replace(' ', "\0");
    Some(text.split_ascii_whitespace().map(word).collect::<Vec<_>>().join(" "))
        .filter(|words| !words.is_empty())
}

struct Reader<'t> {
    text: &'t str,
    /// Mistakes after which reading can go on.
    mistakes: Vec<Mistake>,
}

impl Reader<'_> {
    /// The items of a pattern, repeat or follow.
    fn block(&mut self, block: Pair<'_>) -> Result<Vec<Item>, Mistake> {
        let mut parts = Vec::new();
        for pair in block.into_inner() {
            parts.extend(self.part(pair)?);
        }
        nest(parts)
    }

    fn part(&mut self, pair: Pair<'_>) -> Result<Option<Flat>, Mistake> {
        let special = match pair.as_rule() {
            Rule::text => {
                let written = capture::trimmed(pair.as_str(), span(&pair).start);
                return Ok(words(pair.as_str()).map(|words| Flat::Complete(Item::Words(words, written))));
            }
            Rule::tag => return self.tag(pair).map(Some),
            Rule::capture => {
                closed(&pair, Rule::capture_end, "{{", "}}")?;
                let body = child(&pair, Rule::capture_body).map_or("", |body| body.as_str());
                self.noting(capture::capture(body, span(&pair))).map(Special::Capture)
            }
            Rule::repeat => {
                let body = self.block(pair.clone())?;
                closed(&pair, Rule::repeat_end, "{*", "*}")?;
                Some(Special::Repeat { id: span(&pair).start, body })
            }
            Rule::follow => {
                let chain = child(&pair, Rule::follow_filters);
                let filters = chain.and_then(|chain| {
                    self.noting(capture::filters(chain.as_str(), span(&chain).start, true))
                });
                let body = self.block(pair.clone())?;
                closed(&pair, Rule::follow_end, "{@", "@}")?;
                Some(Special::Follow { filters: filters.unwrap_or_default(), body })
            }
            Rule::comment => return closed(&pair, Rule::comment_end, "{#", "#}").map(|()| None),
            Rule::declaration => return declaration(&pair).map(|()| None),
            Rule::stray_closer => return Err(stray_closer(pair.as_str(), span(&pair).start)),
            Rule::stray_bracket => {
                return Err(Mistake::new(span(&pair), "this `<` starts no tag")
                    .help("to match it as text, write `&lt;`"));
            }
            _ => None,
        };
        Ok(special.map(|special| Flat::Complete(Item::Special(special))))
    }

    fn noting<T>(&mut self, result: Result<T, Mistake>) -> Option<T> {
        result.map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    fn tag(&mut self, pair: Pair<'_>) -> Result<Flat, Mistake> {
        let mut tag =
            Tag { name: String::new(), attributes: Vec::new(), content: Vec::new(), span: span(&pair) };
        for part in pair.clone().into_inner() {
            match part.as_rule() {
                Rule::tag_name => tag.name = tag_name(&part)?,
                Rule::attribute => {
                    let attribute = self.attribute(part)?;
                    tag.attributes.retain(|earlier| earlier.name != attribute.name);
                    tag.attributes.push(attribute);
                }
                _ => {}
            }
        }
        let end = child(&pair, Rule::tag_end).ok_or_else(|| self.unfinished(&tag))?;
        if child(&pair, Rule::slash).is_none() {
            return Ok(if end.as_str() == ">" { Flat::Start(tag) } else { Flat::Complete(Item::Tag(tag)) });
        }
        if tag
            .attributes
            .iter()
            .flat_map(|attribute| &attribute.value)
            .any(|item| matches!(item, Item::Special(_)))
        {
            return Err(
                Mistake::new(tag.span, "special markup in an end tag").help("move it to the start tag")
            );
        }
        Ok(Flat::End(tag.name))
    }

    fn attribute(&mut self, pair: Pair<'_>) -> Result<Attribute, Mistake> {
        let (whole, mut parts) = (span(&pair), pair.into_inner());
        let name = parts.next().map_or(String::new(), |name| folded(name.as_str()));
        let Some(written) = parts.next() else {
            return Ok(Attribute { name, value: Vec::new(), span: whole });
        };
        let value = self.value(written.clone())?;
        if written.as_rule() != Rule::unquoted && child(&written, Rule::quote_end).is_none() {
            let Range { start, end } = span(&written);
            let stopped_by = match self.text.get(end..end + 2) {
                Some(closer @ ("*}" | "@}" | "#}")) => format!(" before `{closer}`"),
                _ => "; a `<` inside a value is written `&lt;`".to_owned(),
            };
            return Err(Mistake::new(start..start + 1, format!("unclosed quote in the value of `{name}`"))
                .help(format!("end the value with `{}`{stopped_by}", &written.as_str()[..1])));
        }
        Ok(Attribute { name, value, span: whole })
    }

    /// The items of an attribute's value, in which a comment leaves no gap.
    fn value(&mut self, value: Pair<'_>) -> Result<Vec<Item>, Mistake> {
        let (mut items, mut text) = (Vec::new(), String::new());
        let whole = span(&value);
        let item_of = |text: &str| words(text).map(|words| Item::Words(words, whole.clone()));
        for pair in value.into_inner() {
            if matches!(pair.as_rule(), Rule::double_text | Rule::single_text | Rule::bare_text) {
                text += pair.as_str();
            } else if let Some(Flat::Complete(special)) = self.part(pair)? {
                items.extend(item_of(&std::mem::take(&mut text)).into_iter().chain([special]));
            }
        }
        items.extend(item_of(&text));
        Ok(items)
    }

    /// What keeps a tag from reaching its `>`.
    fn unfinished(&self, tag: &Tag) -> Mistake {
        let at = tag.span.end;
        match self.text.as_bytes()[at..] {
            [b'{', ..] => Mistake::new(
                at..at + 2,
                format!("special markup inside `<{}>` but outside a value", tag.name),
            )
            .help("it can stand in an attribute's value or between tags"),
            [b'"' | b'\'', ..] => Mistake::new(at..at + 1, format!("unclosed quote in `<{}>`", tag.name))
                .help("a quote belongs at each end of a value, after `name=`"),
            [b'=', ..] => Mistake::new(at..at + 1, format!("`=` without a name in `<{}>`", tag.name))
                .help("write attributes as `name=\"value\"`"),
            _ => Mistake::new(tag.span.start..tag.span.start + 1, format!("unclosed tag `<{}`", tag.name))
                .help("end it with `>`; to match a `<` as text, write `&lt;`"),
        }
    }
}

fn tag_name(pair: &Pair<'_>) -> Result<String, Mistake> {
    let name = pair.as_str();
    if name.chars().all(|c| c.is_alphanumeric() || "_-:.".contains(c)) {
        return Ok(folded(name));
    }
    Err(Mistake::new(span(pair), format!("bad tag name `{name}`")).help(
        "a name has only letters, digits and `_ - : .`; to skip an element, write it empty, as in `<td/>`",
    ))
}

fn declaration(pair: &Pair<'_>) -> Result<(), Mistake> {
    let (opening, closing) = match pair.as_str() {
        text if text.starts_with("<!--") => ("<!--", "-->"),
        text if text.starts_with("<!") => ("<!", ">"),
        _ => ("<?", "?>"),
    };
    closed(pair, Rule::declaration_end, opening, closing)?;
    let Some(offset) = pair.as_str().find("{{") else { return Ok(()) };
    let at = span(pair).start + offset;
    let help = if pair.as_str().starts_with("<![CDATA[") {
        "leave out the CDATA marks: their content is ordinary text"
    } else {
        "comments and declarations are never matched; to disable part of a pattern, use `{# #}`"
    };
    Err(Mistake::new(at..at + 2, format!("a capture inside `{opening} {closing}`")).help(help))
}

fn stray_closer(closer: &str, at: usize) -> Mistake {
    let mark = &closer[..1];
    Mistake::new(at..at + 2, format!("`{closer}` has nothing to close"))
        .help(format!("open it with `{{{mark}`; to match it as text, write `{mark}&#125;`"))
}
