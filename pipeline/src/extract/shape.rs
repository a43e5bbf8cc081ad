//! What the options make of a result: which lines, wrapped in what, and which pages count as failed.

use scrapec_runtime::extractor::Extractor;
use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::schema::Schema;
use scrapec_runtime::stream::{Extent, Want};

use super::paths;
use crate::error::RunError;
use crate::options::CommonOptions;
use crate::rows::Value;
use crate::sink::Layout;

/// What lines say about where their page came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sources {
    /// Nothing, except that a table's records always have their source and time.
    Hidden,
    /// All that is known of a document or an archived page.
    Documents,
    /// The URL and its parent. Records and tables also get the time and the status.
    Crawl,
}

/// What a worker makes of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// Lines of JSON, for a JSON output or a spool.
    Json,
    /// They stay as they are, for an output that has columns.
    Typed,
    /// The result is text, which is printed as it is.
    Text,
}

/// How results become rows.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    schema: Schema,
    fingerprints: Vec<u64>,
    pub(crate) sources: Sources,
    pub(super) is_tabular: bool,
    pub(crate) encoding: Encoding,
    /// The keys that lead to the list of records. There are none if the result is that list.
    pub(crate) records: Option<Vec<String>>,
    /// The pattern has no such list, so each of its pages gets one line, with no data.
    pub(super) lacks_records: bool,
    /// Each field as the user wrote it, and its path from the result.
    pub(super) required: Vec<(String, String)>,
    pub(super) skips_empty: bool,
    pub(super) counts_fields: bool,
    /// The time of a table's rows whose page has none.
    pub(crate) now: String,
}

impl Shape {
    pub(crate) fn new(
        extractor: &dyn Extractor,
        options: &CommonOptions,
        sources: Sources,
    ) -> Result<Self, RunError> {
        Shape::of_all(&[extractor], options, sources)
    }

    /// For the results of several patterns, which go to one output.
    pub(crate) fn of_all(
        extractors: &[&dyn Extractor],
        options: &CommonOptions,
        sources: Sources,
    ) -> Result<Self, RunError> {
        let schemas = extractors.iter().map(|extractor| extractor.schema());
        let schema = schemas.reduce(|all, schema| all.merged(&schema)).unwrap_or(Schema::Any);
        let records = options.records.as_ref().map(|field| paths::records(&schema, field.as_deref()));
        let records = records.transpose()?;
        let locate =
            |field: &String| Ok((field.clone(), paths::required(&schema, records.as_deref(), field)?));
        Ok(Shape {
            required: options.require.iter().map(locate).collect::<Result<_, RunError>>()?,
            schema,
            fingerprints: extractors.iter().map(|extractor| extractor.fingerprint()).collect(),
            sources,
            is_tabular: options.sink.is_tabular(),
            encoding: if options.sink.is_tabular() { Encoding::Typed } else { Encoding::Json },
            records,
            lacks_records: false,
            skips_empty: options.skip_empty,
            counts_fields: !options.quiet,
            now: format!("{:.0}", options.settings.now.unwrap_or_else(Timestamp::now)),
        })
    }

    /// For the pages of one of several patterns that share this shape. It requires only the fields that
    /// this pattern has.
    pub(crate) fn for_pattern(&self, extractor: &dyn Extractor) -> Shape {
        let (mut shape, schema) = (self.clone(), extractor.schema());
        shape.required.retain(|(_, path)| paths::has_field(&schema, path));
        shape.lacks_records =
            self.records.as_ref().is_some_and(|path| !paths::has_field(&schema, &path.join(".")));
        shape
    }

    /// The patterns, and the options that decide a page's lines, for a resumed run to compare.
    pub(crate) fn describe(&self) -> (String, String) {
        let Shape { fingerprints, sources, is_tabular, records, required, skips_empty, .. } = self;
        (
            format!("{fingerprints:x?}"),
            format!("{sources:?} {is_tabular} {records:?} {required:?} {skips_empty}"),
        )
    }

    /// What each line is.
    pub(crate) fn layout(&self) -> Layout {
        let data = match &self.records {
            Some(path) => self.schema.item_at(path).cloned().unwrap_or(Schema::Any),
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

    /// What a stream can give of the result of a pattern with this extent, if anything.
    pub(super) fn streamed_want(&self, extent: &Extent) -> Option<Want> {
        let Some(path) = &self.records else { return extent.can_exit_early().then_some(Want::Result) };
        let list = extent
            .parts
            .iter()
            .position(|part| part.is_list && part.path == *path && part.reach.is_some())?;
        // Records are written before the rest of their page is known.
        let needs_page = !self.required.is_empty() || (self.is_tabular && self.page_schema().is_some());
        (!needs_page).then(|| Want::Records { lists: vec![list], fields: false })
    }

    /// Whether a result's line can be written while the result is emitted, as nothing has to look into it first.
    pub(super) fn allows_direct_json(&self) -> bool {
        self.encoding == Encoding::Json
            && self.records.is_none()
            && self.required.is_empty()
            && !self.skips_empty
    }

    /// In a table it stands among the pattern's fields, where `date` is a likely name.
    pub(super) fn date_key(&self) -> &'static str {
        if self.is_tabular { "time" } else { "date" }
    }

    /// The fields beside the records, if there are any.
    fn page_schema(&self) -> Option<Schema> {
        let page = paths::without(&self.schema, self.records.as_deref()?);
        (!page.members().is_empty()).then_some(page)
    }

    /// The first required field that the result lacks.
    pub(super) fn missing_field(&self, result: Value<'_>) -> Option<&str> {
        let is_missing = |path: &str| {
            let mut is_filled = false;
            result.visit(path, &mut |value| is_filled |= value.has_data());
            !is_filled
        };
        self.required.iter().find(|(_, path)| is_missing(path)).map(|(field, _)| field.as_str())
    }
}

/// The layout of a table that a run writes with these `--records` and `--with-source`.
pub fn table_layout(
    extractor: &dyn Extractor,
    records: Option<Option<String>>,
    with_source: bool,
) -> Result<Layout, RunError> {
    let options = CommonOptions { records, ..CommonOptions::default() };
    let shape =
        Shape::new(extractor, &options, if with_source { Sources::Documents } else { Sources::Hidden })?;
    Ok(Shape { is_tabular: true, ..shape }.layout())
}
