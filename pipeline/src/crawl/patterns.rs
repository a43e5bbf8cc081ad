//! The patterns of a crawl, and which fields of their results lead where.

use std::path::Path;

use scrapec_runtime::extractor::Extractor;
use scrapec_runtime::schema::Schema;

use crate::error::RunError;

pub(super) struct Patterns<'a> {
    /// The first is for the starts.
    pub(super) extractors: Vec<&'a dyn Extractor>,
    /// For each of them, the paths of the fields that hold links, with the index of the one that reads those.
    pub(super) follows: Vec<Vec<(String, u32)>>,
}

impl<'a> Patterns<'a> {
    /// Each `--follow` applies to every pattern that has its field.
    pub(super) fn new(
        first: &'a dyn Extractor,
        others: &[(&str, &'a dyn Extractor)],
        follow: &[String],
    ) -> Result<Self, RunError> {
        let mut patterns = Patterns { extractors: vec![first], follows: vec![Vec::new()] };
        let mut rules = Vec::new();
        for text in follow {
            rules.push(match text.split_once('=') {
                Some((field, name)) => (field, Some(patterns.add(find(others, name)?))),
                None => (text.as_str(), None),
            });
        }
        rules.into_iter().try_for_each(|(field, reader)| patterns.follow(field, reader))?;
        Ok(patterns)
    }

    /// A pattern that is named twice has one index, so that it reads no page twice.
    fn add(&mut self, extractor: &'a dyn Extractor) -> u32 {
        let fingerprint = extractor.fingerprint();
        let known =
            self.extractors.iter().position(|known| fingerprint != 0 && known.fingerprint() == fingerprint);
        known.unwrap_or_else(|| {
            self.extractors.push(extractor);
            self.follows.push(Vec::new());
            self.extractors.len() - 1
        }) as u32
    }

    fn follow(&mut self, field: &str, reader: Option<u32>) -> Result<(), RunError> {
        let (mut names, mut is_found) = (Vec::new(), false);
        for ((index, extractor), follows) in (0..).zip(&self.extractors).zip(&mut self.follows) {
            let mut fields = Vec::new();
            list_text_fields(&extractor.schema(), "", &mut fields);
            if let Some(path) = locate(field, &fields) {
                follows.push((path, reader.unwrap_or(index)));
                is_found = true;
            }
            names.extend(
                fields.into_iter().map(|(path, _)| if path.is_empty() { ".".to_owned() } else { path }),
            );
        }
        let mistake = || {
            RunError::mistake(format!(
                "--follow: there is no text field {field:?}; there are: {}",
                names.join(", ")
            ))
        };
        is_found.then_some(()).ok_or_else(mistake)
    }
}

/// A built program knows its patterns by their stems, and takes their file names too.
fn find<'a>(others: &[(&str, &'a dyn Extractor)], wanted: &str) -> Result<&'a dyn Extractor, RunError> {
    let named =
        |wanted: &str| others.iter().find(|(name, _)| *name == wanted).map(|&(_, extractor)| extractor);
    let stem = || Path::new(wanted).file_stem()?.to_str().filter(|_| !wanted.contains('#'));
    named(wanted).or_else(|| named(stem()?)).ok_or_else(|| {
        let names: Vec<_> = others.iter().map(|&(name, _)| name).collect();
        RunError::mistake(format!(
            "--follow: there is no pattern {wanted:?}; there are: {}",
            names.join(", ")
        ))
    })
}

/// The dotted paths that may lead to text, and whether only a document can tell what is under each.
fn list_text_fields(schema: &Schema, path: &str, fields: &mut Vec<(String, bool)>) {
    if let Some(item) = schema.item() {
        list_text_fields(item, path, fields);
    } else if matches!(schema, Schema::Text | Schema::Any | Schema::Converted(_)) {
        fields.push((path.to_owned(), *schema == Schema::Any));
    }
    for (name, member) in schema.members() {
        list_text_fields(
            member,
            &if path.is_empty() { name.clone() } else { format!("{path}.{name}") },
            fields,
        );
    }
}

/// A field is named by its path, by the end of that if no other ends so, or as `.` if it is the whole result.
fn locate(field: &str, fields: &[(String, bool)]) -> Option<String> {
    let field = if field == "." { "" } else { field };
    let holds = |(path, is_open): &(String, bool)| {
        path == field || (*is_open && (path.is_empty() || field.starts_with(&format!("{path}."))))
    };
    if fields.iter().any(holds) {
        return Some(field.to_owned());
    }
    let mut ending = fields.iter().filter(|(path, _)| path.ends_with(&format!(".{field}")));
    ending.next().filter(|_| ending.next().is_none()).map(|(path, _)| path.clone())
}
