//! Importers and selectors.

use scrapec_job::{Column, DocumentSource, Import, Mapping, Selector, Separator};

use super::location::{self, Location};
use super::lowering::{Lowering, Selection};
use super::plan::Presence;
use super::sections::Section;
use crate::passes;
use crate::regex::java;

const IMPORTERS: [&str; 5] =
    ["FileImporter", "UrlImporter", "UrlListImporter", "PagedUrlImporter", "JdbcImporter"];
const SELECTORS: [&str; 4] =
    ["CsvImportSelector", "TreeImportSelector", "PatternImportSelector", "SqlImportSelector"];

impl<'s> Lowering<'s> {
    pub fn import(
        &mut self,
        importer: Option<&Section<'s>>,
        selector: Option<&Section<'s>>,
    ) -> Option<Import> {
        let kinds = (
            importer.and_then(|one| self.kind(one, &IMPORTERS)),
            selector.and_then(|one| self.kind(one, &SELECTORS)),
        );
        let (section, selector) = (
            selector,
            selector.zip(kinds.1).and_then(|(section, kind)| match kind.value {
                "CsvImportSelector" => self.csv(section),
                "TreeImportSelector" => self.tree(section),
                "PatternImportSelector" => self.pattern(section),
                _ => None,
            }),
        );
        let (importer, kinds) = (importer?, [kinds.0?, kinds.1?]);
        self.check_pair(kinds, ["JdbcImporter", "SqlImportSelector"])?;
        if kinds[0].value == "JdbcImporter" {
            self.unnamed = Presence::Maybe;
            let sql = self.text(section?, "SqlQuery");
            return Some(Import::Query { database: self.database(importer)?, sql });
        }
        let encoding = self.encoding(importer);
        let source = match kinds[0].value {
            "FileImporter" => DocumentSource::File { path: self.text(importer, "FileName") },
            "UrlImporter" => DocumentSource::Url { site: self.site(importer)? },
            "UrlListImporter" => DocumentSource::UrlList { path: self.text(importer, "source") },
            _ => DocumentSource::Pages { site: self.site(importer)?, next: self.element("Next") },
        };
        Some(Import::Documents { source, encoding, selector: selector? })
    }

    fn encoding(&mut self, importer: &Section<'s>) -> Option<String> {
        let label = self.optional(importer, "encoding")?;
        let encoding =
            encoding_rs::Encoding::for_label_no_replacement(label.value.as_bytes()).ok_or_else(|| {
                label
                    .mistake(format!("unknown encoding `{}`", label.value))
                    .help("use a label such as `windows-1252` or `utf-16le`")
            });
        self.checked(encoding).map(|encoding| encoding.name().to_owned())
    }

    fn csv(&mut self, section: &Section<'s>) -> Option<Selector> {
        self.check_listed(section, "mapping_");
        let mut columns = Vec::new();
        for (position, name) in section.numbered("mapping_") {
            columns.extend(
                self.filled(name)
                    .map(|name| Column { position, element: self.produce(name.value, Presence::Maybe) }),
            );
        }
        let separator = self.separator(section).and_then(|separator| self.filled(separator))?;
        Some(Selector::Csv { separator: separator_of(separator.value), columns })
    }

    fn tree(&mut self, section: &Section<'s>) -> Option<Selector> {
        const PAIR: [&str; 2] = ["Mapping_Name_", "Mapping_Position_"];
        let [names, positions] = PAIR.map(|prefix| section.numbered(prefix));
        let mut numbers =
            std::collections::BTreeSet::from_iter(names.keys().chain(positions.keys()).copied());
        numbers.extend(numbers.is_empty().then_some(0));

        let (mut mappings, mut elements, mut locations) = (Vec::new(), Vec::new(), Vec::new());
        for number in numbers {
            let [name, position] = [(&names, PAIR[0]), (&positions, PAIR[1])].map(|(settings, prefix)| {
                let setting =
                    settings.get(&number).ok_or_else(|| section.lacks(&format!("{prefix}{number}")));
                self.checked(setting).and_then(|&setting| self.filled(setting))
            });
            let location = position.and_then(|text| {
                let parsed = Location::parse(text.value).map_err(|mistake| text.place(mistake));
                Some(self.checked(parsed)?.written_at(text.start))
            });
            if let Some((name, location)) = name.zip(location) {
                mappings.push(Mapping {
                    element: self.produce(name.value, Presence::Maybe),
                    is_markup: location.gives_markup(),
                });
                elements.push(name.value);
                locations.push(location);
            }
        }
        passes::run(self.selector.insert(location::lower(&locations)));
        self.selection = Some(Selection::Locations(elements, locations));
        Some(Selector::Tree { mappings })
    }
}

/// One character is itself. More are a regex, unless that is invalid or matches the empty string.
fn separator_of(written: &str) -> Separator {
    let regex =
        Some(written).filter(|text| text.chars().count() > 1).and_then(|text| java::compile(text).ok());
    match regex.filter(|regex| regex.is_match("") == Ok(false)) {
        Some(regex) => match regex.plain_text() {
            Some(text) => Separator::Text { text },
            None => Separator::Matches { regex },
        },
        None => Separator::Text { text: written.to_owned() },
    }
}
