//! Spreads a value over the cells of a row.

use std::fmt::Display;
use std::str::FromStr;

use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::jiff::civil::{Date, Time};
use scrapec_runtime::schema::{Route, Schema};

use super::value::{Kind, Value};

/// Puts each part of `value` in the cell that `route` leads to. A cell that gets no part is left alone.
#[inline]
pub(crate) fn fill_cells<'a>(route: &Route, value: Value<'a>, cells: &mut [Value<'a>]) {
    match route {
        Route::Column(index) => cells[*index] = value,
        _ => fill_several(route, value, cells),
    }
}

fn fill_several<'a>(route: &Route, value: Value<'a>, cells: &mut [Value<'a>]) {
    match route {
        Route::Converted(index, wanted) => cells[index + usize::from(!has_type(value, wanted))] = value,
        Route::Items(routes) if matches!(value.kind(), Kind::List(_)) => {
            routes.iter().zip(value.children()).for_each(|(route, item)| fill_cells(route, item, cells));
        }
        Route::Members(routes) => {
            // Members come in the schema's order, so the search starts after the last one found.
            let mut next = 0;
            for member in value.members() {
                let key = member.key();
                if let Some(found) = (next..routes.len()).chain(0..next).find(|&at| routes[at].0 == key) {
                    fill_cells(&routes[found].1, member, cells);
                    next = found + 1;
                }
            }
        }
        Route::Items(_) | Route::Column(_) => {}
    }
}

/// Whether a value is one that a conversion to that type could have given.
fn has_type(value: Value<'_>, schema: &Schema) -> bool {
    fn is_canonical<T: FromStr + Display>(value: Value<'_>) -> bool {
        value.as_str().is_some_and(|text| text.parse().is_ok_and(|parsed: T| parsed.to_string() == text))
    }
    match schema {
        Schema::Timestamp => is_canonical::<Timestamp>(value),
        Schema::Date => is_canonical::<Date>(value),
        Schema::Time => is_canonical::<Time>(value),
        Schema::Int => matches!(value.kind(), Kind::Int(_)),
        _ => false,
    }
}
