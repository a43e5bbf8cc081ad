//! Reads a sitemap or an index of sitemaps.

use std::io::{self, BufRead};

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, Event};

use super::list::{Item, Listed};

/// `<urlset><url><loc>`. The `<loc>` of an image or a video lies deeper.
const LOCATION_DEPTH: usize = 3;

pub(super) fn read(text: impl BufRead, visit: &mut dyn FnMut(Item) -> io::Result<()>) -> io::Result<()> {
    let mut reader = Reader::from_reader(text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut depth, mut is_index, mut count) = (Vec::new(), 0, false, 0u64);
    let mut location = None::<String>;
    loop {
        buffer.clear();
        match (reader.read_event_into(&mut buffer).map_err(io::Error::other)?, &mut location) {
            (Event::Start(tag), _) => {
                depth += 1;
                match (depth, tag.local_name().as_ref()) {
                    (1, root @ ("urlset" | "sitemapindex")) => is_index = root == "sitemapindex",
                    (1, _) => {
                        return Err(io::Error::other("it is markup, but not a <urlset> or a <sitemapindex>"));
                    }
                    (LOCATION_DEPTH, "loc") => location = Some(String::new()),
                    _ => {}
                }
            }
            (Event::End(_), _) => {
                if let Some(url) = location.take() {
                    count += 1;
                    visit(
                        Listed::parse(&url, is_index).map_err(|problem| format!("<loc> {count}: {problem}")),
                    )?;
                }
                depth -= 1;
                // Caches and plug-ins append all sorts of things.
                if depth == 0 {
                    return Ok(());
                }
            }
            (Event::Text(text), Some(url)) => url.push_str(&text),
            (Event::CData(text), Some(url)) => url.push_str(&text),
            (Event::GeneralRef(reference), Some(url)) => push_reference(&reference, url),
            (Event::Eof, _) => return Err(io::Error::other("the sitemap is cut short")),
            _ => {}
        }
    }
}

fn push_reference(reference: &BytesRef<'_>, url: &mut String) {
    match (reference.resolve_char_ref(), resolve_xml_entity(reference)) {
        (Ok(Some(character)), _) => url.push(character),
        (_, Some(text)) => url.push_str(text),
        _ => url.extend(["&", reference, ";"]),
    }
}
