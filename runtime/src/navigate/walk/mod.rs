//! One set of steps over JSON and markup. In JSON every value is a node; in markup, every element.
//!
//! The page must come from [`open_json`] or [`open_markup`], and a node from the page it is used with.
//!
//! ```
//! use scrapec_runtime::navigate::walk;
//! use scrapec_runtime::{Context, Datum};
//!
//! let page = walk::open_json(r#"[{"km": 3}, {"km": 0.5}]"#.into(), &Context::new())?;
//! let stops = walk::children(walk::root(&page), 0, i64::MAX, true, &page);
//! let distances: Vec<_> = stops.filter_map(|stop| walk::property(stop, "km", &page)).collect();
//! assert_eq!(distances, [Datum::Float(0.5), Datum::Int(3)]);
//! # Ok::<(), scrapec_runtime::Error>(())
//! ```

mod candidates;
mod fingerprint;
mod keys;
mod lookups;
mod open;
mod outline;
mod relatives;
mod sort;
mod values;

pub use crate::format::looks_like_json;
pub use candidates::{children, children_having, children_keyed, children_named, member, members_by_key};
pub use keys::{has_key, key};
pub use open::{open_json, open_markup};
pub use outline::outline;
pub use relatives::{index, parent, parent_or_self, root};
pub use sort::sort;
pub use values::{
    finished_property, finished_value, finished_values, has_property, inclusive_text, property, tail, value,
};

use crate::Datum;

/// The items of a list. Null has none, and any other value is a list of one.
fn items<'d, 'a>(list: &'d Datum<'a>) -> &'d [Datum<'a>] {
    match list {
        Datum::List(items) => items,
        Datum::Null => &[],
        single => std::slice::from_ref(single),
    }
}

fn as_str<'d>(datum: &'d Datum<'_>) -> Option<&'d str> {
    if let Datum::Text(text) = datum { Some(text) } else { None }
}
