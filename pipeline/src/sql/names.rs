//! Reads the names out of SQL text, to look them up in a database's catalogue.

pub(super) use scrapec_job::split_sql_names as split;

/// A table's schema, or an empty string, and its name.
pub(super) fn of_table(text: &str) -> (String, String) {
    let mut parts = split(text, '.');
    let name = parts.pop().unwrap_or_default();
    (parts.pop().unwrap_or_default(), name)
}

/// The declared type of each field in lower case, from a catalogue's rows of name and type.
/// It is empty for a field that is not listed.
pub(super) fn declared_types(fields: &str, catalogue: &[Vec<String>]) -> Vec<String> {
    let type_of = |field: &String| {
        let column = catalogue.iter().find(|column| column[0].to_lowercase() == field.to_lowercase());
        column.map_or(String::new(), |column| column[1].to_ascii_lowercase())
    };
    split(fields, ',').iter().map(type_of).collect()
}
