//! The export styles that write text.

use scrapec_job::{Cell, Element, Part, Style, parse_template};
use scrapec_runtime::extractor::Event;
use scrapec_runtime::html;

use super::error::{Cause, Error};
use crate::csv_cell::write_cell;
use crate::rows::JsonWriter;

/// A style, once all the elements are known.
pub(super) struct Writer<'j> {
    /// What stands before the first row, and after the last.
    pub before: &'j str,
    pub after: &'j str,
    row: RowStyle<'j>,
}

enum RowStyle<'j> {
    Csv {
        separator: &'j str,
        elements: &'j [usize],
        escapes: bool,
    },
    Html {
        parts: Vec<Part>,
        escapes: bool,
    },
    /// Each element, and its name.
    Json(Vec<(usize, String)>),
}

impl<'j> Writer<'j> {
    pub fn new(style: &'j Style, all: &[Element]) -> Result<Self, Error> {
        let bare = |row| Writer { before: "", after: "", row };
        Ok(match style {
            Style::Csv { separator, elements, escapes } => {
                bare(RowStyle::Csv { separator, elements, escapes: *escapes })
            }
            Style::Html { before, row, after, place, escapes } => {
                let parts = parse_template(row, |name| {
                    all.iter().position(|one| one.is_produced && one.name == name)
                });
                let parts = parts.map_err(|name| {
                    let known =
                        all.iter().filter(|one| one.is_produced).map(|one| one.name.clone()).collect();
                    Cause::UnknownElement { place: place.clone(), name: row[name].to_owned(), known }
                })?;
                Writer { before, after, row: RowStyle::Html { parts, escapes: *escapes } }
            }
            Style::JsonLines { elements } => {
                let chosen = if elements.is_empty() { &Vec::from_iter(0..all.len()) } else { elements };
                let once =
                    chosen.iter().enumerate().filter(|(index, element)| !chosen[..*index].contains(element));
                bare(RowStyle::Json(once.map(|(_, &element)| (element, all[element].name.clone())).collect()))
            }
        })
    }

    #[inline]
    pub fn write_row(&self, row: &[Cell<'_>], out: &mut Vec<u8>) {
        let text = |element: usize| row[element].text.as_deref();
        match &self.row {
            RowStyle::Csv { separator, elements, escapes } => {
                for (index, &element) in elements.iter().enumerate().filter(|_| Cell::any(row)) {
                    match separator.as_bytes() {
                        _ if index == 0 => {}
                        &[byte] => out.push(byte),
                        longer => out.extend_from_slice(longer),
                    }
                    write_cell(out, text(element).unwrap_or_default(), separator, *escapes);
                }
                out.push(b'\n');
            }
            RowStyle::Html { parts, escapes } => parts.iter().for_each(|part| match *part {
                Part::Text(ref literal) => out.extend_from_slice(literal.as_bytes()),
                Part::Element(element) if *escapes && !row[element].is_markup => {
                    html::escape(text(element).unwrap_or_default(), |part| {
                        out.extend_from_slice(part.as_bytes())
                    });
                }
                Part::Element(element) => out.extend_from_slice(text(element).unwrap_or_default().as_bytes()),
            }),
            RowStyle::Json(keys) => {
                let mut writer = JsonWriter::new(out);
                writer.push(Event::StartObject);
                for (key, value) in keys.iter().filter_map(|(element, key)| Some((key, text(*element)?))) {
                    writer.push(Event::Key(key));
                    writer.push(Event::Text(value));
                }
                writer.push(Event::EndObject);
                out.push(b'\n');
            }
        }
    }
}
