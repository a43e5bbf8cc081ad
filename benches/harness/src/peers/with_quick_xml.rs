//! A query as a loop over quick-xml's events.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Field, Query, Sink, Text};

/// The query has one list. Its selectors are names, and the elements that give text have no children.
pub fn quick_xml(query: &'static Query) -> impl Fn(&str, Sink<'_>) {
    let list = &query.lists[0];
    move |page, sink| {
        let (mut reader, mut texts) = (Reader::from_str(page), Vec::new());
        loop {
            let tag = match reader.read_event().unwrap() {
                Event::Start(tag) | Event::Empty(tag) => tag,
                Event::Eof => break,
                _ => continue,
            };
            let mut name = tag.name().into_inner();
            if name == list.selector {
                texts.resize(texts.len() + list.fields.len(), Text::default());
                name = "";
            }
            if let Some(record) = texts.len().checked_sub(list.fields.len())
                && let Some(column) = list.fields.iter().position(|field| field.within == name)
            {
                texts[record + column] = take(&list.fields[column], &tag, &mut reader);
            }
        }
        sink(query.finish(vec![texts], false));
    }
}

fn take<'a>(field: &Field, tag: &BytesStart<'_>, reader: &mut Reader<&'a [u8]>) -> Text<'a> {
    if let Some(name) = field.attribute {
        return unescape(&tag.try_get_attribute(name).unwrap().unwrap().value).unwrap().into_owned().into();
    }
    let Text::Borrowed(written) = reader.read_text(tag.name()).unwrap().into_inner() else {
        panic!("a reader of text borrows")
    };
    match written.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
        Some(verbatim) => verbatim.into(),
        None => unescape(written).unwrap(),
    }
}
