//! Exporters and styles.

use scrapec_job::{Export, Style, parse_template, split_sql_names};

use super::lowering::Lowering;
use super::sections::{Section, Setting};
use crate::mistake::Mistake;

const EXPORTERS: [&str; 3] = ["FileExporter", "OneFilePerRowExporter", "JdbcExporter"];
const STYLES: [&str; 4] = ["CsvExportStyle", "HtmlExportStyle", "JsonLinesExportStyle", "SqlExportStyle"];
const ROW_MARKER: &str = "%row%";

impl<'s> Lowering<'s> {
    /// `knows_elements` says that no further element can turn up when the job runs.
    pub fn export(
        &mut self,
        exporter: Option<&Section<'s>>,
        style: Option<&Section<'s>>,
        knows_elements: bool,
    ) -> Option<Export> {
        let kinds = (
            exporter.and_then(|one| self.kind(one, &EXPORTERS)),
            style.and_then(|one| self.kind(one, &STYLES)),
        );
        let (exporter, style, kinds) = (exporter?, style?, [kinds.0?, kinds.1?]);
        self.check_pair(kinds, ["JdbcExporter", "SqlExportStyle"])?;
        let style = match kinds[1].value {
            "CsvExportStyle" => self.csv_style(style),
            "HtmlExportStyle" => self.html_style(style, knows_elements),
            "JsonLinesExportStyle" => Some(Style::JsonLines { elements: self.listed(style, "mapping_") }),
            _ => return self.table(exporter, style),
        };
        if kinds[0].value == "FileExporter" {
            return Some(Export::File { path: self.text(exporter, "target"), style: style? });
        }
        let [prefix, postfix] =
            ["filename prefix", "filename postfix"].map(|key| self.text_or_empty(exporter, key));
        let name = self.text(exporter, "filename data element");
        Some(Export::FilePerRow { prefix, element: self.element(&name), postfix, style: style? })
    }

    fn table(&mut self, exporter: &Section<'s>, style: &Section<'s>) -> Option<Export> {
        let (table, fields) = (self.text(style, "tableName"), self.text(style, "fieldNames"));
        let elements: Vec<_> = match style.get("mapping").filter(|_| style.numbered("mapping_").is_empty()) {
            Some(list) => {
                let names = list
                    .value
                    .split(',')
                    .map(|name| Setting { value: name.trim_matches(|c| c <= ' '), ..list });
                names.filter_map(|name| self.filled(name).map(|name| self.element(name.value))).collect()
            }
            None => {
                self.check_listed(style, "mapping_");
                self.listed(style, "mapping_")
            }
        };
        let (named, mapped) = (split_sql_names(&fields, ',').len(), elements.len());
        if let Some(setting) =
            style.get("fieldNames").filter(|_| !fields.is_empty() && mapped > 0 && named != mapped)
        {
            self.mistakes
                .push(setting.mistake(format!("it names {named} fields, but {mapped} elements are mapped")));
        }
        Some(Export::Table { database: self.database(exporter)?, table, fields, elements })
    }

    fn csv_style(&mut self, section: &Section<'s>) -> Option<Style> {
        self.check_listed(section, "mapping_");
        let (elements, escapes) = (self.listed(section, "mapping_"), self.escapes(section));
        let separator = match self.separator(section)?.value {
            r"\t" => "\t",
            r"\x20" => " ",
            other => other,
        };
        Some(Style::Csv { separator: separator.to_owned(), elements, escapes })
    }

    fn html_style(&mut self, section: &Section<'s>, knows_elements: bool) -> Option<Style> {
        let [frame, row] =
            ["GlobalStyleDefinition", "RowStyleDefinition"].map(|key| self.present(section, key));
        let escapes = self.escapes(section);
        if let Some(row) = row.filter(|_| knows_elements)
            && let Err(span) = parse_template(row.value, |name| self.produced(name))
        {
            let name = &row.value[span.clone()];
            let mistake = row.place(Mistake::new(span, format!("the job has no element `{name}`")));
            let produced = self.elements.iter().filter(|element| element.is_produced);
            self.mistakes
                .push(mistake.suggest(name, &Vec::from_iter(produced.map(|element| element.name.as_str()))));
        }
        let (frame, row) = (frame?, row?);
        let (before, after) = self.checked(match frame.value.to_ascii_lowercase().find(ROW_MARKER) {
            Some(at) => Ok((&frame.value[..at], &frame.value[at + ROW_MARKER.len()..])),
            None if frame.value.contains('%') => {
                Err(frame.mistake("it has a `%`, but no `%ROW%` for the rows"))
            }
            None => Ok((frame.value, "")),
        })?;
        let place = self.source.place_of(row.start);
        Some(Style::Html {
            before: before.to_owned(),
            row: row.value.to_owned(),
            after: after.to_owned(),
            place,
            escapes,
        })
    }

    fn escapes(&mut self, section: &Section<'s>) -> bool {
        let setting = section.get("escape").filter(|setting| !setting.value.eq_ignore_ascii_case("yes"));
        let wrong = setting.filter(|setting| !setting.value.eq_ignore_ascii_case("no"));
        self.mistakes.extend(wrong.map(|setting| setting.mistake("it is `yes` or `no`")));
        setting.is_none()
    }
}
