//! A query on scraper's tree.

use scraper::{ElementRef, Html, Selector};

use super::{Field, List, Query, Sink};

pub fn scraper(query: &'static Query) -> impl Fn(&str, Sink<'_>) {
    let parse = |selector: &str| (!selector.is_empty()).then(|| Selector::parse(selector).unwrap());
    let selectors = |list: &List| {
        (parse(list.selector).unwrap(), Vec::from_iter(list.fields.iter().map(|field| parse(field.within))))
    };
    let selectors: Vec<_> = query.lists.iter().map(selectors).collect();
    move |page, sink| {
        let (html, mut lists) = (Html::parse_document(page), Vec::new());
        for (list, (selector, places)) in query.lists.iter().zip(&selectors) {
            // From the root element, matches come in document order.
            let records =
                html.root_element().select(selector).filter_map(list.refine.unwrap_or(|same| Some(same)));
            let mut texts = Vec::new();
            for record in records.take(if list.takes_first { 1 } else { usize::MAX }) {
                texts.extend(list.fields.iter().zip(places).map(|(field, within)| match within {
                    Some(within) => take(field, record.select(within)),
                    None => take(field, [record].into_iter()),
                }));
            }
            lists.push(texts);
        }
        sink(query.finish(lists, false));
    }
}

fn take<'d>(field: &Field, mut elements: impl Iterator<Item = ElementRef<'d>>) -> String {
    match field.attribute {
        Some(name) => elements.next().and_then(|first| first.attr(name)).unwrap_or_default().to_owned(),
        None => elements.flat_map(|element| element.text()).collect(),
    }
}
