//! Finds the objects in a page's JSON-LD scripts.

use std::sync::Arc;

use super::children::{elements, next_element, next_member};
use super::graph::Graph;
use super::token::{Kind, Token, after_trivia};
use super::value::{Json, is_string};
use super::walk::Walk;
use crate::budget;
use crate::html::decode::{TextKind, decode};
use crate::simd::with_lanes;
use crate::{Context, Instructions, Text};

/// All the JSON-LD `scripts` of a page, as a null that [`linked_object`] looks references up in.
pub fn linked_graph<'a, 's>(scripts: impl IntoIterator<Item = Text<'s>>, context: &Context) -> Json<'a> {
    let scripts = scripts.into_iter().map(|script| decoded(script).into_owned()).collect();
    let null = Token { kind: Kind::Null, start: 0, end: "null".len() };
    Json::of("null".into(), null, Some(Arc::new(Graph::new(scripts))), context.instructions)
}

/// The object in `scripts` whose `@type`, a string or a list, is one of `types`: the shallowest, and
/// then the first. Arrays and `@graph` add no depth. `graph` is the page's [`linked_graph`].
pub fn linked_object<'a>(
    scripts: impl IntoIterator<Item = Text<'a>>,
    types: &str,
    graph: &Json<'_>,
) -> Json<'a> {
    let is_among_types = type_test(types);
    let is_wanted = |name: Json<'_>| is_string(&name) && is_among_types(&name.decoded());
    let (mut found, mut least_depth) = (Json::MISSING, usize::MAX);
    for script in scripts {
        let (script, mut best) = (decoded(script), None);
        let cursor = Json::of(Text::Borrowed(&script), Token::MISSING, None, graph.instructions);
        visit(&cursor, "@type", least_depth, |object| {
            let declared = cursor.at(object.label);
            let place = (object.depth, object.token.start);
            if best.is_none_or(|(depth, token): (_, Token)| place < (depth, token.start))
                && elements(&declared).chain([declared.clone()]).any(is_wanted)
            {
                (best, least_depth) = (Some((object.depth, object.token)), object.depth);
            }
            least_depth
        });
        drop(cursor);
        if let Some((_, token)) = best {
            found = Json::of(script, token, graph.graph().cloned(), graph.instructions);
        }
        if least_depth == 0 {
            break;
        }
    }
    found
}

/// An object from elsewhere than a script, to be read as JSON-LD is.
pub(crate) fn as_linked<'a>(object: String, instructions: Instructions) -> Json<'a> {
    let token = Token { end: object.len(), ..Token::container(b'{', 0) };
    Json::of(object.into(), token, Some(Arc::new(Graph::of_text())), instructions)
}

/// Tests whether a name is one of `types`, which have commas between them.
pub(crate) fn type_test(types: &str) -> impl Fn(&str) -> bool {
    let types = Vec::from_iter(types.split(',').map(short_name).filter(|name| !name.is_empty()));
    move |name| types.iter().any(|wanted| wanted.eq_ignore_ascii_case(short_name(name)))
}

/// A type's name without a schema.org prefix.
fn short_name(name: &str) -> &str {
    let without = |name, prefixes: &[&str]| prefixes.iter().find_map(|prefix| without_prefix(name, prefix));
    let name = name.trim();
    let host = without(name, &["https://", "http://", "//"]).unwrap_or(name);
    without(host, &["schema.org/", "www.schema.org/", "schema:"]).unwrap_or(name)
}

fn without_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Some templates escape a script as if it were text, and its first quote is then a reference.
fn decoded(script: Text<'_>) -> Text<'_> {
    let before_quote = &script[..script.find(['"', '\'']).unwrap_or(script.len())];
    let is_escaped = ["&quot;", "&#34;", "&#034;", "&#x22;"].iter().any(|quote| before_quote.contains(quote));
    if is_escaped { decode(&script, TextKind::Attribute).into_owned().into() } else { script }
}

/// An object that has the member asked for.
pub(super) struct Labelled {
    /// Its end is unknown if the script is cut off inside it.
    pub token: Token,
    pub depth: usize,
    /// The first value of that member.
    pub label: Token,
    pub has_other_members: bool,
}

struct Level {
    walk: Walk,
    object: Labelled,
}

/// Shows each object of `script` that has `key` to `visitor`, inner ones first, in one pass. Objects at
/// `depth_limit` or deeper are passed over, and `visitor` gives the limit from then on.
pub(super) fn visit(
    script: &Json<'_>,
    key: &str,
    mut depth_limit: usize,
    mut visitor: impl FnMut(&Labelled) -> usize,
) {
    let text = script.text();
    let level = |token: Token, depth| Level {
        walk: Walk::inside(token.start),
        object: Labelled { token, depth, label: Token::MISSING, has_other_members: false },
    };
    let (mut open, mut at) = (Vec::new(), 0);
    budget::take_search(text.len());
    while let Some(start) = next_bracket(text.as_bytes(), at) {
        open.push(level(Token::container(text.as_bytes()[start], start), 0));
        while let Some(Level { walk, object }) = open.last_mut() {
            let child = if object.token.kind == Kind::Array {
                with_lanes!(script.instructions, lanes => next_element(lanes, script, walk))
                    .map(|element| (element, object.depth))
            } else {
                with_lanes!(script.instructions, lanes => next_member(lanes, script, walk, None)).map(
                    |(name, value)| {
                        if !name.is(text, key) {
                            object.has_other_members = true;
                        } else if object.label.kind == Kind::Missing {
                            object.label = value;
                        }
                        (value, object.depth + usize::from(!name.is(text, "@graph")))
                    },
                )
            };
            match child {
                Some((child, depth)) if child.is_container() && depth < depth_limit => {
                    open.push(level(child, depth))
                }
                Some(_) => {}
                None => {
                    (at, object.token.end) = (walk.offset(), walk.end().unwrap_or(0));
                    if object.label.kind != Kind::Missing {
                        depth_limit = visitor(object);
                    }
                    open.pop();
                    open.last_mut().into_iter().for_each(|outer| outer.walk.resume_at(at));
                }
            }
        }
    }
}

/// The next array or object at the top of a script. Pages wrap theirs in `<!--` or CDATA marks, and
/// write several one after another.
fn next_bracket(bytes: &[u8], mut at: usize) -> Option<usize> {
    const CDATA: &[u8] = b"<![CDATA[";
    loop {
        let rest = bytes[at..].trim_ascii_start();
        // A minifier may have joined the line of this comment to the next.
        match rest.strip_prefix(b"//").unwrap_or(rest).trim_ascii_start().strip_prefix(CDATA) {
            Some(after) => at = bytes.len() - after.len(),
            None => match after_trivia(bytes, at) {
                next if next > at => at = next,
                _ if matches!(bytes.get(at)?, b'{' | b'[') => return Some(at),
                _ => at += 1,
            },
        }
    }
}
