//! Reads the name and the filters of a capture.

use std::ops::Range;

use super::ast::{Capture, Filter, Key};
use crate::limits;
use crate::mistake::Mistake;

const FILTERS: [(&str, Filter); 12] = [
    ("abs", Filter::Abs),
    ("bool", Filter::Bool),
    ("date", Filter::Date),
    ("datetime", Filter::Datetime),
    ("duration", Filter::Duration),
    ("float", Filter::Float),
    ("html", Filter::Html),
    ("int", Filter::Int),
    ("lines", Filter::Lines),
    ("markdown", Filter::Markdown),
    ("number", Filter::Number { decimal_mark: "." }),
    ("unescape", Filter::Unescape),
];

/// Reads the `body` of the capture at `span`.
pub(super) fn capture(body: &str, span: Range<usize>) -> Result<Capture, Mistake> {
    let (name, chain) = body.split_at(body.find('|').unwrap_or(body.len()));
    let start = span.start + "{{".len();
    let path = path(name.trim()).map_err(|help| {
        Mistake::new(trimmed(name, start), format!("malformed name `{}`", name.trim())).help(help)
    })?;
    if path.len() > limits::depth() {
        return Err(limits::too_deep(span));
    }
    let filters = filters(chain, start + name.len(), false)?;
    Ok(Capture { path, filters, span })
}

fn path(name: &str) -> Result<Vec<Key>, &'static str> {
    let key = |step: &str| {
        let listed = step.strip_prefix('[').and_then(|step| step.strip_suffix(']'));
        let key = listed.unwrap_or(step).trim();
        if key.contains(['[', ']']) {
            Err("brackets go around one step, as in `[people].name`")
        } else if key.contains(['{', '}', '<', '>']) {
            Err("a name cannot hold `{ } < >`; is a `}}` missing?")
        } else if step.is_empty() && !name.is_empty() {
            Err("a `.` needs a key on each side")
        } else {
            Ok(Key { name: key.to_owned(), is_list: listed.is_some() })
        }
    };
    name.split('.').map(str::trim).map(key).collect()
}

/// Reads a `chain` such as `|html|abs`, which starts at offset `start`.
pub(super) fn filters(chain: &str, mut start: usize, on_link: bool) -> Result<Vec<Filter>, Mistake> {
    let mut filters = Vec::new();
    for written in chain.split('|').skip(1) {
        start += 1;
        let span = trimmed(written, start);
        start += written.len();
        if filters.len() == limits::depth() {
            return Err(limits::too_deep(span));
        }
        let filter = filter(written.trim(), span.clone())?;
        if on_link && (filter.converts_to().is_some() || filter.stands_alone()) {
            let message = format!("the filter `{}` cannot be used on a link to follow", written.trim());
            return Err(Mistake::new(span, message).help("a link is text: use `unescape`, `html` or `abs`"));
        }
        if filter.stands_alone() && chain.matches('|').count() > 1 {
            let message = format!("`{}` must be a capture's only filter", written.trim());
            return Err(Mistake::new(span, message).help("leave out the others"));
        }
        filters.push(filter);
    }
    Ok(filters)
}

fn filter(written: &str, span: Range<usize>) -> Result<Filter, Mistake> {
    if let Some((name, mark)) = written.split_once(':')
        && name.trim() == "number"
    {
        let known = [",", "."].into_iter().find(|&known| known == mark.trim());
        return known.map(|decimal_mark| Filter::Number { decimal_mark }).ok_or_else(|| {
            Mistake::new(span, format!("`{}` is not a decimal mark for `number`", mark.trim()))
                .help("write `number:,` or `number:.`")
        });
    }
    FILTERS.iter().find(|(name, _)| *name == written).map(|&(_, filter)| filter).ok_or_else(|| {
        let message = match written {
            "" => "a filter is missing after `|`".to_owned(),
            _ => format!("unknown filter `{written}`"),
        };
        Mistake::new(span, message).suggest(written, &FILTERS.map(|(name, _)| name))
    })
}

/// The span of `text`, which starts at `start`, without the spaces around it.
pub(super) fn trimmed(text: &str, start: usize) -> Range<usize> {
    let start = start + text.len() - text.trim_start().len();
    start..start + text.trim().len()
}
