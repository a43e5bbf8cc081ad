//! Finds where a window of markup can be cut, and writes what stands for the input before that.

use super::tracker::{Role, Tracker, key};
use crate::html::tape::{Entry, EntryKind, Namespace};
use crate::html::tokenizer::name_range;

impl Tracker {
    /// The last element to start by `limit` that has only open elements around it.
    pub(crate) fn cut_before(&self, limit: u32) -> Option<u32> {
        let mut cut = None;
        for parent in [0].into_iter().chain(self.open.iter().copied()) {
            if parent > 0 && (cut != Some(parent) || self.entries[parent as usize].start >= limit) {
                break;
            }
            let mut index = parent + 1;
            while let Some(entry) =
                self.entries.get(index as usize).filter(|entry| entry.kind != EntryKind::Close)
            {
                if entry.kind == EntryKind::Open {
                    if entry.start <= limit && entry.end <= self.length && entry.start < self.length {
                        cut = Some(index);
                    }
                    index = entry.close;
                }
                index += 1;
            }
        }
        cut
    }

    /// Writes markup that, followed by `text` from the element at `cut` on, gives the matcher all that it
    /// has noted and every element that is open there. False if no markup can do that.
    pub(crate) fn write_skeleton(&mut self, text: &str, cut: u32, skeleton: &mut String) -> bool {
        self.marks.sort_by_key(|&(index, _)| index);
        let is_needed = |role: Role| matches!(role, Role::Kept | Role::Counted | Role::Chosen(_));
        let (entries, cut_entry) = (&self.entries, &self.entries[cut as usize]);
        let mut writer = Writer { text, entries, skeleton };
        // Start tags restore only the stack of open elements, so the parser must have no other state at the cut.
        let mut is_exact = !self.hazards.touch(cut_entry.start..key(cut_entry) + 1);
        let (mut index, mut marks) = (1, &self.marks[..]);
        // All before a repeat stays, since its anchors and captures may be anywhere there.
        if let Some(first) = self.repeat_start {
            let is_tag =
                |&index: &u32| matches!(entries[index as usize].kind, EntryKind::Open | EntryKind::Close);
            let Some(tag) = (first..cut).find(is_tag) else { return false };
            let kept = entries[tag as usize].start;
            writer.skeleton.push_str(&text[..kept as usize]);
            index = entries.partition_point(|entry| entry.start < kept).max(1) as u32;
        }
        while index < cut && is_exact {
            let entry = &entries[index as usize];
            match entry.kind {
                EntryKind::Doctype => {
                    writer.skeleton.push_str(&text[entry.start as usize..entry.end as usize])
                }
                EntryKind::Amendment if entry.close < cut_entry.start => {
                    let amendments = &self.hazards.amendments;
                    if let Ok(found) = amendments.binary_search_by_key(&entry.close, |tag| tag.start) {
                        writer.skeleton.push_str(&text[entry.close as usize..amendments[found].end as usize]);
                    }
                }
                EntryKind::Close => writer.end_tag(index),
                EntryKind::Open => {
                    marks = &marks[marks.iter().take_while(|&&(marked, _)| marked < index).count()..];
                    let has = |wanted: Role| {
                        marks.iter().take_while(|mark| mark.0 == index).any(|mark| mark.1 == wanted)
                    };
                    let is_open = entry.close > cut;
                    let holds_needed = || {
                        marks.iter().take_while(|mark| mark.0 <= entry.close).any(|mark| is_needed(mark.1))
                    };
                    // An element is kept whole if its content counts, as bare tags if only its place does,
                    // and otherwise not at all.
                    if !is_open
                        && (has(Role::Kept)
                            || (has(Role::Tested) && (has(Role::CountedChild) || holds_needed())))
                    {
                        // An implied element has no width.
                        let end = entries[entry.close as usize].end.max(entry.start + 1);
                        is_exact = key(entry) < cut_entry.start
                            && !self.hazards.change_content(entry.end.min(end - 1)..end)
                            && writer.whole(index);
                        index = entry.close;
                    } else if is_open || has(Role::CountedChild) || holds_needed() {
                        // One that was moved here from after the cut would come twice.
                        is_exact = is_open || key(entry) < cut_entry.start;
                        writer.start_tag(entry);
                    } else {
                        index = entry.close;
                    }
                }
                _ => {}
            }
            index += 1;
        }
        is_exact
    }
}

struct Writer<'w> {
    text: &'w str,
    entries: &'w [Entry],
    skeleton: &'w mut String,
}

impl Writer<'_> {
    fn start_tag(&mut self, open: &Entry) {
        if open.start == open.end {
            self.skeleton.extend(["<", open.name.spelling(), ">"]);
            return;
        }
        // A copy that the browser rule made ends elsewhere than its original's tag.
        let tag =
            crate::html::tokenizer::Attributes::of_tag(self.text.as_bytes(), open.start as usize).finish();
        self.skeleton.push_str(&self.text[open.start as usize..tag.map_or(open.end as usize, |tag| tag.end)]);
    }

    fn end_tag(&mut self, close: u32) {
        let is_its_start = |entry: &&Entry| entry.kind == EntryKind::Open && entry.close == close;
        let Some(open) = self.entries[..close as usize].iter().rfind(is_its_start) else { return };
        let is_foreign = self.entries[close as usize].namespace() != Namespace::Html;
        if is_foreign
            && self.text[..open.end as usize].ends_with("/>")
            && self.entries[close as usize].start == open.end
        {
            return;
        }
        let name = match open.name.spelling() {
            known if open.start == open.end => known,
            _ => &self.text[name_range(self.text.as_bytes(), open.start as usize)],
        };
        self.skeleton.extend(["</", name, ">"]);
    }

    /// Copies an element, with the end tags that whatever followed it had implied.
    fn whole(&mut self, index: u32) -> bool {
        let open = &self.entries[index as usize];
        self.start_tag(open);
        if open.close == index {
            return true;
        }
        let end = self.entries[open.close as usize].start;
        let Some(content) = self.text.get(open.end as usize..end as usize) else { return false };
        self.skeleton.push_str(content);
        let ends_there = |&inner: &u32| {
            let entry = &self.entries[inner as usize];
            entry.kind == EntryKind::Close && entry.start == end
        };
        let implied = (index..open.close).rev().take_while(ends_there).count() as u32;
        (open.close - implied..=open.close).for_each(|close| self.end_tag(close));
        true
    }
}
