//! A query as lol_html's handlers.

use std::borrow::Cow;
use std::cell::RefCell;

use lol_html::html_content::{Element, TextChunk};
use lol_html::{ElementContentHandlers, HtmlRewriter, Selector, Settings};

use super::{List, Lists, Query};

/// Returned by a handler to stop lol_html.
const STOP: &str = "done";

/// What to do with the elements that one selector matches, and with the text in them.
struct Handler {
    selector: Selector,
    list: usize,
    /// The number of fields in a record.
    width: usize,
    starts_record: bool,
    takes_first: bool,
    attributes: Vec<(usize, &'static str)>,
    text: Option<usize>,
}

/// One list's texts.
#[derive(Clone, Default)]
struct Found {
    texts: Vec<String>,
    is_complete: bool,
}

impl Handler {
    /// One for the record, and one for each other selector among its fields.
    fn all(index: usize, list: &List) -> Option<Vec<Handler>> {
        let mut places = vec![""];
        places.extend(list.fields.iter().map(|field| field.within).filter(|within| !within.is_empty()));
        places.dedup();
        let handler = |within: &str| {
            let fields = || list.fields.iter().enumerate().filter(|(_, field)| field.within == within);
            Some(Handler {
                selector: format!("{} {within}", list.selector).parse().ok()?,
                list: index,
                width: list.fields.len(),
                starts_record: within.is_empty(),
                takes_first: list.takes_first,
                attributes: fields().filter_map(|(column, field)| Some((column, field.attribute?))).collect(),
                text: fields().find(|(_, field)| field.attribute.is_none()).map(|(column, _)| column),
            })
        };
        places.into_iter().map(handler).collect::<Option<_>>().filter(|_| list.refine.is_none())
    }

    fn element(&self, found: &mut Found, element: &Element<'_, '_>) {
        if self.starts_record {
            found.is_complete = self.takes_first && !found.texts.is_empty();
            if found.is_complete {
                return;
            }
            found.texts.resize_with(found.texts.len() + self.width, String::new);
        }
        let record = found.texts.len() - self.width;
        for (column, name) in &self.attributes {
            let cell = &mut found.texts[record + column];
            if cell.is_empty() {
                *cell = element.get_attribute(name).unwrap_or_default();
            }
        }
    }
}

/// Runs lol_html with its output thrown away. `None` if it cannot express the query.
pub fn lol_html(query: &'static Query) -> Option<impl Fn(&str) -> Lists<'static>> {
    let handlers = query.lists.iter().enumerate().map(|(index, list)| Handler::all(index, list));
    let handlers: Vec<Handler> = handlers.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    let stops_early = matches!(&query.lists[..], [only] if only.takes_first);
    Some(move |page: &str| {
        let lists = RefCell::new(vec![Found::default(); query.lists.len()]);
        let mut settings = Settings::new().with_strict(false);
        for handler in &handlers {
            let (mut both, lists) = (ElementContentHandlers::default(), &lists);
            if handler.starts_record || !handler.attributes.is_empty() {
                both = both.element(move |element: &mut Element<'_, '_>| {
                    handler.element(&mut lists.borrow_mut()[handler.list], element);
                    Ok(())
                });
            }
            if let Some(column) = handler.text {
                both = both.text(move |chunk: &mut TextChunk<'_>| {
                    let Found { texts, is_complete } = &mut lists.borrow_mut()[handler.list];
                    if !*is_complete {
                        let cell = texts.len() - handler.width + column;
                        texts[cell].push_str(chunk.as_str());
                    }
                    if stops_early && chunk.last_in_text_node() { Err(STOP.into()) } else { Ok(()) }
                });
            }
            settings = settings.append_element_content_handler((Cow::Borrowed(&handler.selector), both));
        }
        let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
        if let Err(error) = rewriter.write(page.as_bytes()).and_then(|()| rewriter.end()) {
            assert!(error.to_string().contains(STOP), "{error}");
        }
        query.finish(lists.into_inner().into_iter().map(|found| found.texts).collect(), true)
    })
}
