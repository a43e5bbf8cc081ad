//! Finds text that looks like an attribute. It is legal, since a script can hold it, but it never
//! matches inside a tag.

use std::ops::Range;

use super::ast::{Item, Special};
use crate::mistake::Mistake;

/// Adds a slip for each such text in `items`, which are parsed from `pattern`.
pub(super) fn find(items: &[Item], pattern: &str, slips: &mut Vec<Mistake>) {
    for item in items {
        match item {
            Item::Words(_, span) => slips.extend(attribute_in(pattern, span.clone()).map(|span| {
                let name = &pattern[span.start..span.end - "='".len()];
                Mistake::new(
                    span,
                    format!("`{name}` looks like an attribute, but text never matches inside a tag"),
                )
                .help(format!("write the tag around it, as in `<a {name}=\"…\">`"))
            })),
            Item::Tag(tag) if !tag.name.eq_ignore_ascii_case("script") => find(&tag.content, pattern, slips),
            Item::Special(Special::Repeat { body, .. } | Special::Follow { body, .. }) => {
                find(body, pattern, slips)
            }
            _ => {}
        }
    }
}

/// The first name with `=` and a quote straight after it.
fn attribute_in(pattern: &str, span: Range<usize>) -> Option<Range<usize>> {
    let text = &pattern[span.clone()];
    text.match_indices('=').find_map(|(at, _)| {
        let start =
            text[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-:".contains(c)).len();
        let is_attribute =
            text[start..at].contains(char::is_alphabetic) && text[at + 1..].starts_with(['"', '\'']);
        is_attribute.then_some(span.start + start..span.start + at + "='".len())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_text_outside_scripts_is_a_slip() {
        let pattern = r#"<p id="a='b'">x = "1" ="2" {* data-x='{{ [x] }}' *}</p>
            <script>{* y="{{ [y] }}" *}</script> action="{{ z }}""#;
        let slips = Vec::from_iter(
            crate::frontend::scrapemark::slips(pattern).into_iter().map(|slip| &pattern[slip.span]),
        );
        assert_eq!(slips, ["data-x='", "action=\""]);
    }
}
