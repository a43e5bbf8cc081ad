//! A cursor that reads JSON in place. It builds no tree, and passes what is not asked for 64 bytes
//! at a time.
//!
//! Reading is a lenient scan and never fails. In an object it goes to the next `"` for a key, then
//! to the next thing that can start a value; in an array, to the next such thing. So commas may be
//! missing or spare, and the text may be cut off. Whatever is not found is [`Json::MISSING`].
//!
//! ```
//! use scrapec_runtime::{Context, json};
//!
//! let document = json::read(r#"{"stops": [{"km": 0.50}, {"km": 12},]}"#.into(), &Context::new());
//! let stops = json::member(&document, "stops");
//! let distances = json::elements(&stops).map(|stop| json::string(&json::member(&stop, "km")));
//! assert_eq!(distances.collect::<Vec<_>>(), ["0.5", "12"]);
//! ```

mod build;
mod children;
mod compare;
mod escape;
mod linked_data;
mod masks;
mod skip;
pub(crate) mod strict;
pub(crate) mod survey;
mod value;
mod walk;
mod wildcard;

pub use build::{array, flatten, keys, length, object, reverse, values};
pub use children::{
    Items, Members, child, element, elements, item, items, member, members, members_matching,
};
pub use compare::{Operator, compare};
pub use linked_data::typed_object;
pub use value::{Json, exists, is_array, is_string, read, spelling, string};
