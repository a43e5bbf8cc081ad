//! Copies the content of each select's chosen option into its `selectedcontent`.

use super::elements::attribute;
use crate::Name;
use crate::html::tape::{EntryKind, Namespace, Tape};

/// Gives a finished tape with the copies made.
pub(super) fn fill(tape: Tape, source: &str) -> Tape {
    let mut filled = Tape::new(tape[0].end);
    let mut copied = 1;
    for select in outermost(&tape, 0, &[Name::SELECT]) {
        if let Some((target, option)) = target_and_option(&tape, select, source) {
            filled.copy(&tape, copied..target + 1);
            filled.copy_between(&tape, option, tape[option].close);
            copied = tape[target].close;
        }
    }
    filled.copy(&tape, copied..tape.len());
    filled.link_elements();
    filled
}

fn target_and_option(tape: &Tape, select: u32, source: &str) -> Option<(u32, u32)> {
    let has = |element: u32, name: &str| attribute(source, tape[element].start as usize, name).is_some();
    let parts = |name: Name| {
        const PARTS: &[Name] =
            &[Name::OPTION, Name::SELECTEDCONTENT, Name::SELECT, Name::DATALIST, Name::TEMPLATE];
        outermost(tape, select, PARTS).filter(move |&part| tape[part].name == name)
    };
    let target = parts(Name::SELECTEDCONTENT).next().filter(|_| !has(select, "multiple"))?;
    let chosen = parts(Name::OPTION).filter(|&option| has(option, "selected")).last();
    let option = chosen.or_else(|| parts(Name::OPTION).find(|&option| !has(option, "disabled")))?;
    Some((target, option))
}

/// The HTML elements with one of `names` that are inside `parent` and not inside each other.
fn outermost(tape: &Tape, parent: u32, names: &[Name]) -> impl Iterator<Item = u32> {
    let (mut next, end) = (parent + 1, tape[parent].close.min(tape.len()));
    std::iter::from_fn(move || {
        let found = (next..end).find(|&index| {
            let entry = &tape[index];
            entry.kind == EntryKind::Open
                && names.contains(&entry.name)
                && tape[entry.close].namespace() == Namespace::Html
        })?;
        next = tape[found].close + 1;
        Some(found)
    })
}
