//! Writes a result's lines, in the layout that its [`Shape`] gives.

use super::json_text::{items, members, text};
use super::{Provenance, Shape, Sources, write_json};

impl Shape {
    /// Appends a result's lines. `opening` is scratch space.
    pub(super) fn write_lines(
        &self,
        result: &[u8],
        from: &Provenance<'_>,
        opening: &mut Vec<u8>,
        lines: &mut Vec<u8>,
    ) {
        self.write_opening(from, result, opening);
        let mut write = |data| Shape::write_line(opening, lines, |lines| lines.extend_from_slice(data));
        let Some(path) = &self.records else { return write(result) };
        if self.lacks_records {
            return write(b"null");
        }
        let list = path.iter().try_fold(result, |object, name| {
            members(object).find(|(key, _)| is_named(key, name)).map(|(_, value)| value)
        });
        list.into_iter().flat_map(items).for_each(write);
    }

    pub(super) fn write_line(opening: &[u8], lines: &mut Vec<u8>, write_data: impl FnOnce(&mut Vec<u8>)) {
        lines.extend_from_slice(opening);
        write_data(lines);
        lines.extend_from_slice(if opening.is_empty() { b"\n" } else { b"}\n" });
    }

    /// Overwrites `out` with what precedes the data in each of a page's lines.
    pub(super) fn write_opening(&self, from: &Provenance<'_>, result: &[u8], out: &mut Vec<u8>) {
        out.clear();
        if !self.is_wrapped() {
            return;
        }
        out.push(b'{');
        write_member("source", Some(from.source), out);
        write_member("parent", from.parent, out);
        if self.sources != Sources::Crawl || self.is_tabular || self.records.is_some() {
            write_member(self.date_key(), from.date.or(self.is_tabular.then_some(&self.now)), out);
            write_member("status", from.status, out);
        }
        write_member("archive", from.archive, out);
        write_member("offset", from.offset, out);
        write_member("truncated", from.truncated, out);
        // A plain document's records may be streamed, and then its other fields come too late.
        let has_page = self.is_tabular || from.archive.is_some() || self.sources == Sources::Crawl;
        if let Some(path) = self.records.as_deref().filter(|path| has_page && !path.is_empty()) {
            let start = out.len();
            out.extend_from_slice(b"\"page\":");
            if write_without(result, path, out) { out.push(b',') } else { out.truncate(start) }
        }
        out.extend_from_slice(b"\"data\":");
    }
}

fn is_named(key: &[u8], name: &str) -> bool {
    text(key).is_some_and(|key| key == name)
}

fn write_member(name: &str, value: Option<impl serde::Serialize>, out: &mut Vec<u8>) {
    if let Some(value) = value {
        write_json(&name, out);
        out.push(b':');
        write_json(&value, out);
        out.push(b',');
    }
}

/// Appends an object less the member at the end of `path`, and says whether anything is left of it.
fn write_without(object: &[u8], path: &[String], out: &mut Vec<u8>) -> bool {
    let start = out.len();
    for (key, value) in members(object) {
        let member_start = out.len();
        out.push(if member_start == start { b'{' } else { b',' });
        out.extend_from_slice(key);
        out.push(b':');
        if !is_named(key, &path[0]) {
            out.extend_from_slice(value);
        } else if path.len() == 1 || !write_without(value, &path[1..], out) {
            out.truncate(member_start);
        }
    }
    let has_members = out.len() > start;
    out.extend(has_members.then_some(b'}'));
    has_members
}
