//! What the options make of a result: which lines, wrapped in what, and which pages count as failed.

use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::schema::Schema;

use super::json_text::{has_data, items, members, text, visit};
use super::report::Provenance;
use super::{CommonOptions, Extractor, paths, write_json};
use crate::sink::Layout;

/// What lines say about where their page came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sources {
    /// Nothing, except that a table's records always have their source and time.
    Hidden,
    /// All that is known of a document or an archived page.
    Documents,
    /// The URL and its parent. Records and tables also get the time and the status.
    Crawl,
}

/// How results become lines.
#[derive(Clone, Debug)]
pub struct Shape {
    schema: Schema,
    fingerprints: Vec<u64>,
    sources: Sources,
    is_tabular: bool,
    /// The keys that lead to the list of records. There are none if the result is that list.
    pub(super) records: Option<Vec<String>>,
    /// The pattern has no such list, so each of its pages gets one line, with no data.
    lacks_records: bool,
    /// Each field as the user wrote it, and its path from the result.
    pub(super) required: Vec<(String, String)>,
    pub(super) skips_empty: bool,
    pub(super) counts_fields: bool,
    /// The time of a table's rows whose page has none.
    pub(super) now: String,
}

impl Shape {
    /// An error is a mistake on the command line.
    pub fn new(extractor: &dyn Extractor, options: &CommonOptions, sources: Sources) -> Result<Self, String> {
        Shape::of_all(&[extractor], options, sources)
    }

    /// For the results of several patterns, which go to one output.
    pub fn of_all(
        extractors: &[&dyn Extractor],
        options: &CommonOptions,
        sources: Sources,
    ) -> Result<Self, String> {
        let schemas = extractors.iter().map(|extractor| extractor.schema());
        let schema = schemas.reduce(|all, schema| all.merged(&schema)).unwrap_or(Schema::Any);
        let records = options.records.as_ref().map(|field| paths::records(&schema, field.as_deref()));
        let records = records.transpose()?;
        let locate =
            |field: &String| Ok((field.clone(), paths::required(&schema, records.as_deref(), field)?));
        Ok(Shape {
            required: options.require.iter().map(locate).collect::<Result<_, String>>()?,
            schema,
            fingerprints: extractors.iter().map(|extractor| extractor.fingerprint()).collect(),
            sources,
            is_tabular: options.sink.is_tabular(),
            records,
            lacks_records: false,
            skips_empty: options.skip_empty,
            counts_fields: !options.quiet,
            now: format!("{:.0}", options.settings.now.unwrap_or_else(Timestamp::now)),
        })
    }

    /// For the pages of one of several patterns that share this shape. It requires only the fields that
    /// this pattern has.
    pub fn for_pattern(&self, extractor: &dyn Extractor) -> Shape {
        let (mut shape, schema) = (self.clone(), extractor.schema());
        shape.required.retain(|(_, path)| paths::has_field(&schema, path));
        shape.lacks_records =
            self.records.as_ref().is_some_and(|path| !paths::has_field(&schema, &path.join(".")));
        shape
    }

    /// The layout of a table that `run` writes with these `--records` and `--with-source`.
    pub fn table_layout(
        extractor: &dyn Extractor,
        records: Option<Option<String>>,
        with_source: bool,
    ) -> Result<Layout, String> {
        let options = CommonOptions { records, ..CommonOptions::default() };
        let shape =
            Shape::new(extractor, &options, if with_source { Sources::Documents } else { Sources::Hidden })?;
        Ok(Shape { is_tabular: true, ..shape }.layout())
    }

    /// The patterns, and the options that decide a page's lines, for a resumed run to compare.
    pub fn describe(&self) -> (String, String) {
        let Shape { fingerprints, sources, is_tabular, records, required, skips_empty, .. } = self;
        (
            format!("{fingerprints:x?}"),
            format!("{sources:?} {is_tabular} {records:?} {required:?} {skips_empty}"),
        )
    }

    /// What each line is.
    pub fn layout(&self) -> Layout {
        let data = match &self.records {
            Some(path) => {
                let list = path.iter().try_fold(&self.schema, |schema, key| schema.member(key));
                list.and_then(Schema::item).cloned().unwrap_or(Schema::Any)
            }
            None => self.schema.clone(),
        };
        if !self.is_wrapped() {
            return Layout::Bare(data);
        }
        let mut members = vec![("source", Schema::Text), (self.date_key(), Schema::Timestamp)];
        members.extend(match self.sources {
            Sources::Hidden => vec![],
            Sources::Documents => vec![
                ("status", Schema::Int),
                ("archive", Schema::Text),
                ("offset", Schema::Int),
                ("truncated", Schema::Bool),
            ],
            Sources::Crawl => vec![("parent", Schema::Text), ("status", Schema::Int)],
        });
        members.extend(self.page_schema().map(|page| ("page", page)));
        members.push(("data", data));
        Layout::Wrapped(members.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect())
    }

    pub(super) fn is_wrapped(&self) -> bool {
        self.sources != Sources::Hidden || (self.is_tabular && self.records.is_some())
    }

    /// Whether records can be written before the rest of their page is known.
    pub(super) fn allows_streaming(&self) -> bool {
        self.required.is_empty() && !(self.is_tabular && self.page_schema().is_some())
    }

    /// In a table it stands among the pattern's fields, where `date` is a likely name.
    fn date_key(&self) -> &'static str {
        if self.is_tabular { "time" } else { "date" }
    }

    /// The fields beside the records, if there are any.
    fn page_schema(&self) -> Option<Schema> {
        let page = paths::without(&self.schema, self.records.as_deref()?);
        (!page.members().is_empty()).then_some(page)
    }

    /// The first required field that the result lacks.
    pub(super) fn missing_field(&self, result: &[u8]) -> Option<&str> {
        let is_missing = |path: &str| {
            let mut is_filled = false;
            visit(result, path, &mut |value| is_filled |= has_data(value));
            !is_filled
        };
        self.required.iter().find(|(_, path)| is_missing(path)).map(|(field, _)| field.as_str())
    }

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
