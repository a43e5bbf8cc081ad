//! Turns a result into its rows, in the layout that its [`Shape`] gives.

use scrapec_runtime::extractor::Event;

use super::report::Provenance;
use super::shape::{Encoding, Shape, Sources};
use crate::rows::{Data, JsonWriter, RowBatch, Value, Values};

impl Shape {
    /// Adds the rows of the only value in `result`, which it may take.
    pub(super) fn add_rows(&self, result: &mut Values, from: &Provenance<'_>, batch: &mut RowBatch) {
        let whole = result.at(0);
        let list = self.records.as_deref().filter(|_| !self.lacks_records).map(|path| whole.get(path));
        if list.is_some_and(|list| list.items().next().is_none()) {
            return;
        }
        match (self.encoding, list) {
            (Encoding::Typed, _) => {
                let single = if self.lacks_records { Data::Missing } else { Data::Whole };
                let data = list.and_then(|list| whole.offset_of(list)).map_or(single, Data::Records);
                batch.add_page(result, data, self.provenance(from));
            }
            (Encoding::Json, Some(list)) => self.write_lines(whole, list.items(), from, &mut batch.lines),
            (Encoding::Json, None) => {
                let data = if self.lacks_records { Value::NULL } else { whole };
                self.write_lines(whole, [data].into_iter(), from, &mut batch.lines);
            }
            (Encoding::Text, _) => {
                batch
                    .lines
                    .extend_from_slice(whole.to_text().unwrap_or_default().trim_end_matches('\n').as_bytes());
                batch.lines.push(b'\n');
            }
        }
    }

    fn write_lines<'v>(
        &self,
        result: Value<'_>,
        data: impl Iterator<Item = Value<'v>>,
        from: &Provenance<'_>,
        lines: &mut Vec<u8>,
    ) {
        let start = lines.len();
        self.start_line(result, from, lines);
        let opening = start..lines.len();
        for (index, data) in data.enumerate() {
            if index > 0 {
                lines.extend_from_within(opening.clone());
            }
            data.write_json(lines);
            self.end_line(lines);
        }
    }

    /// Appends what precedes the data in each of a page's lines.
    pub(super) fn start_line(&self, result: Value<'_>, from: &Provenance<'_>, lines: &mut Vec<u8>) {
        if !self.is_wrapped() {
            return;
        }
        let mut writer = JsonWriter::new(lines);
        let out = &mut |event: Event<'_>| writer.push(event);
        out(Event::StartObject);
        self.provenance(from).for_each(&mut *out);
        // A plain document's records may be streamed, and then its other fields come too late.
        let has_page = self.is_tabular || from.archive.is_some() || self.sources == Sources::Crawl;
        if let Some(path) = self.records.as_deref().filter(|_| has_page) {
            emit_without("page", result, path, out);
        }
        out(Event::Key("data"));
    }

    pub(super) fn end_line(&self, lines: &mut Vec<u8>) {
        lines.extend_from_slice(if self.is_wrapped() { b"}\n" } else { b"\n" });
    }

    /// The members that say where a page came from.
    fn provenance<'a>(&'a self, from: &Provenance<'a>) -> impl Iterator<Item = Event<'a>> {
        let has_time = self.sources != Sources::Crawl || self.is_tabular || self.records.is_some();
        let date = from.date.or(self.is_tabular.then_some(&self.now));
        let members = [
            ("source", Some(Event::Text(from.source))),
            ("parent", from.parent.map(Event::Text)),
            (self.date_key(), date.filter(|_| has_time).map(Event::Text)),
            ("status", from.status.filter(|_| has_time).map(|status| Event::Int(status.into()))),
            ("archive", from.archive.map(Event::Text)),
            ("offset", from.offset.map(|offset| Event::Int(offset.cast_signed()))),
            ("truncated", from.truncated.map(Event::Bool)),
        ];
        members.into_iter().filter_map(|(key, value)| Some([Event::Key(key), value?])).flatten()
    }
}

/// Emits an object under `key`, less the member at the end of `path`, unless nothing is left of it.
fn emit_without(key: &str, object: Value<'_>, path: &[String], out: &mut impl FnMut(Event<'_>)) {
    if !has_more_than(object, path) {
        return;
    }
    out(Event::Key(key));
    out(Event::StartObject);
    for member in object.members() {
        if member.key() == path[0] {
            emit_without(member.key(), member, &path[1..], out);
        } else {
            out(Event::Key(member.key()));
            member.emit(out);
        }
    }
    out(Event::EndObject);
}

fn has_more_than(object: Value<'_>, path: &[String]) -> bool {
    let [key, rest @ ..] = path else { return false };
    object.members().any(|member| member.key() != key || has_more_than(member, rest))
}
