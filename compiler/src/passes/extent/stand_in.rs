//! Writes markup that matches the anchors after a repeat, so that a window matches before they have come.

use super::Obstacle;
use crate::ir::{AttributeStyle, Expr, Function, Search, Step, Var};

/// A document has one of each, so a candidate that fails leaves no other.
const UNIQUE: [&str; 8] = ["html", "body", "main", "rss", "channel", "feed", "urlset", "sitemapindex"];
/// An enclosing element's end tag is written this often, since elements of its name may be open inside it.
const END_TAGS: usize = 8;

/// Ends the value, comment, CDATA or raw text that a window may end inside, which would swallow the rest.
const BREAK_OUT: &str = "\"'?>-->]]></script></style></title></textarea></xmp></iframe></noembed></noframes>";

/// The anchors after a repeat, at every level around it.
#[derive(Default)]
pub(super) struct Trail<'p> {
    pub anchors: Vec<&'p Step>,
    pub stand_in: String,
    /// The end tags that are to come before the next anchor.
    pending: String,
}

/// The variable for the place of an anchor, if the step finds one.
pub(super) fn span_of(step: &Step) -> Option<Var> {
    match step {
        Step::Search(search) => Some(search.span),
        Step::Expect(span, Expr::Call { function: Function::FindWords, .. }) => Some(*span),
        _ => None,
    }
}

/// The trail of a gap in the area `gap_area` that ends at the anchor `next`, if that lies in `steps`,
/// which search `area`.
pub(super) fn trail<'p>(
    steps: &'p [Step],
    area: Var,
    gap_area: Var,
    next: Option<Var>,
) -> Option<Result<Trail<'p>, Obstacle>> {
    let (mut trail, later) = if area == gap_area {
        (
            Trail::default(),
            steps.iter().position(|step| next.is_some() && span_of(step) == next).unwrap_or(steps.len()),
        )
    } else {
        let (index, search, inner) = steps.iter().enumerate().find_map(|(index, step)| match step {
            Step::Search(search) => {
                Some((index, search, trail(&search.inside, search.content, gap_area, next)?))
            }
            _ => None,
        })?;
        let Ok(mut inner) = inner else { return Some(inner) };
        if !inner.anchors.is_empty() && !is_unique(search) {
            return Some(Err("the tag around it matches only if what follows the repeat is inside it too"));
        }
        inner.pending += &format!("</{}>", search.spelling).repeat(END_TAGS);
        (inner, index + 1)
    };
    for anchor in steps[later..].iter().filter(|step| span_of(step).is_some()) {
        if trail.anchors.is_empty() {
            trail.stand_in += BREAK_OUT;
        }
        trail.stand_in += &std::mem::take(&mut trail.pending);
        write(anchor, &mut trail.stand_in);
        trail.anchors.push(anchor);
    }
    Some(Ok(trail))
}

fn is_unique(search: &Search) -> bool {
    let has_id = attributes(search).iter().any(|(name, words)| {
        name.eq_ignore_ascii_case("id") && matches!(words[..], [(Function::WholeWords, _)])
    });
    has_id || UNIQUE.iter().any(|name| name.eq_ignore_ascii_case(&search.spelling))
}

/// Each attribute that a search tests, with the words that it must have, in the order of the tests.
fn attributes(search: &Search) -> Vec<(&str, Vec<(Function, &str)>)> {
    let mut attributes: Vec<(&str, Vec<_>)> = Vec::new();
    for test in &search.tests {
        let Step::Expect(_, found) = test else { continue };
        if let Some(name) = found.attribute_of(search.element, AttributeStyle::Source) {
            attributes.push((name.as_text().unwrap_or_default(), Vec::new()));
        } else if let (Expr::Call { function, arguments, .. }, Some((_, words))) =
            (found, attributes.last_mut())
        {
            words.push((*function, arguments[0].as_text().unwrap_or_default()));
        }
    }
    attributes
}

fn write(anchor: &Step, markup: &mut String) {
    let escaped = |words: &str| {
        words.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\0', " ")
    };
    match anchor {
        Step::Search(search) => {
            *markup += &format!("<{}", search.spelling);
            for (name, mut words) in attributes(search) {
                // All but the words that start a value are tested from right to left.
                let leading = usize::from(matches!(
                    words[..],
                    [(Function::WholeWords | Function::FirstAtWordStart, _), ..]
                ));
                words[leading..].reverse();
                *markup += &format!(
                    " {name}=\"{}\"",
                    Vec::from_iter(words.iter().map(|(_, words)| escaped(words))).join(" ")
                );
            }
            markup.push('>');
            search.inside.iter().for_each(|inner| write(inner, markup));
            *markup += &format!("</{}>", search.spelling);
        }
        Step::Expect(_, Expr::Call { arguments, .. }) => {
            *markup += &format!(" {} ", escaped(arguments[0].as_text().unwrap_or_default()))
        }
        _ => {}
    }
}
