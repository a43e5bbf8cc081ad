//! Row templates. What is a placeholder depends on the elements, which a query tells only when it runs.

use std::ops::Range;

/// A piece of a template.
#[derive(Debug, PartialEq)]
pub enum Part {
    /// Text to write as it is.
    Text(String),
    /// The value of this element.
    Element(usize),
}

/// Splits `template` at each `%name%` that `element` knows. The error is where it has a name that
/// looks like a placeholder's and is none.
pub fn parse_template(
    template: &str,
    mut element: impl FnMut(&str) -> Option<usize>,
) -> Result<Vec<Part>, Range<usize>> {
    let (mut parts, mut text_start, mut at) = (Vec::new(), 0, 0);
    while let Some((before, rest)) = template[at..].split_once('%')
        && let Some((name, _)) = rest.split_once('%')
    {
        let start = at + before.len() + 1;
        at = start;
        if let Some(element) = element(name) {
            parts.extend([Part::Text(template[text_start..start - 1].to_owned()), Part::Element(element)]);
            at += name.len() + 1;
            text_start = at;
        } else if name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        {
            return Err(start..start + name.len());
        }
    }
    parts.push(Part::Text(template[text_start..].to_owned()));
    Ok(parts)
}
