//! A cursor that reads JSON in place. It builds no tree, and passes what is not asked for 64 bytes
//! at a time.
//!
//! Reading is a lenient scan of JSON and of JavaScript's literals. Comments, unquoted keys and single
//! quotes are fine, commas may be missing or spare, and code is passed over. Whatever is not found is
//! [`Json::MISSING`]. The text may be cut off, unless it is the extraction's whole input.
//!
//! ```
//! use scrapec_runtime::{Context, json};
//!
//! let document = json::read(r#"{"stops": [{"km": 0.50}, {"km": 12},]}"#.into(), &Context::new());
//! let stops = json::member(&document, "stops");
//! let distances = json::elements(&stops).map(|stop| json::string(&json::member(&stop, "km")));
//! assert_eq!(distances.collect::<Vec<_>>(), ["0.5", "12"]);
//! ```

mod assignment;
mod build;
mod by_key;
mod children;
mod code;
mod compare;
mod datum;
mod descent;
mod escape;
mod graph;
mod linked_data;
mod masks;
mod number;
mod progress;
mod script;
mod skip;
pub(crate) mod strict;
pub(crate) mod survey;
mod token;
mod value;
mod walk;
mod wildcard;

pub use assignment::assigned;
pub use build::{array, dig, flatten, keys, length, object, reverse, values};
pub use by_key::members_by_key;
pub use children::{
    Items, Members, child, element, elements, item, items, leaves, member, members, members_matching,
};
pub use code::opening;
pub(crate) use code::starts_as_script;
pub use compare::{Operator, compare};
pub use datum::to_datum;
pub(crate) use escape::push_quoted;
pub(crate) use linked_data::{as_linked, type_test};
pub use linked_data::{linked_graph, linked_object};
pub(crate) use masks::CURLY_BIT;
pub(crate) use number::whole_decimal;
pub(crate) use skip::quoted;
pub use value::{
    Json, as_number, exact_int, exists, has_value, is_array, is_linked, is_string, read, spelling, string,
};
pub(crate) use value::{is_container, is_number, may_hold_html, read_text};
