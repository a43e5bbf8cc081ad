//! A query as scah's nested selections.

use scah::{Element, Save, Store};

use super::{Field, List, Query, Sink, Text, append};

/// What scah must keep of the elements that `within` matches below a record, or of the record if it is empty.
fn kept(list: &List, within: &str) -> Save {
    let fields = || list.fields.iter().filter(|field| field.within == within);
    Save {
        raw_text: fields().any(|field| field.attribute.is_none()),
        attributes: fields().any(|field| field.attribute.is_some()),
        ..Save::name_only()
    }
}

fn selection(list: &List) -> Option<scah::Query<'static>> {
    let select = if list.takes_first { scah::Query::first } else { scah::Query::all };
    let records = select(list.selector, kept(list, "")).ok().filter(|_| list.refine.is_none())?;
    let mut places =
        Vec::from_iter(list.fields.iter().map(|field| field.within).filter(|within| !within.is_empty()));
    places.dedup();
    let nested = records.then(|record| {
        let place = |within| match kept(list, within) {
            save if save.raw_text => record.all(within, save),
            save => record.first(within, save),
        };
        places.into_iter().map(place).collect::<Result<Vec<_>, _>>()
    });
    Some(nested.ok()?.build())
}

fn take<'s>(field: &Field, record: &'s Element<'s>, store: &'s Store<'s, 's>) -> Text<'s> {
    let mut cell = Text::default();
    let mut take = |element: &'s Element<'s>| match field.attribute {
        None => append(&mut cell, element.raw_text(store).unwrap_or_default().into()),
        Some(name) if cell.is_empty() => cell = element.attribute(store, name).unwrap_or_default().into(),
        Some(_) => {}
    };
    match field.within {
        "" => take(record),
        within => record.get(store, within).into_iter().flatten().for_each(take),
    }
    cell
}

/// `None` if it cannot express the query.
pub fn scah(query: &'static Query) -> Option<impl Fn(&str, Sink<'_>)> {
    let selections: Vec<_> = query.lists.iter().map(selection).collect::<Option<_>>()?;
    Some(move |page: &str, sink: Sink<'_>| {
        let Ok(store) = &scah::parse(page, &selections) else { return };
        let texts = |list: &List| {
            let mut texts = Vec::new();
            for record in store.get(list.selector).into_iter().flatten() {
                texts.extend(list.fields.iter().map(|field| take(field, record, store)));
            }
            texts
        };
        sink(query.finish(query.lists.iter().map(texts).collect(), true));
    })
}
