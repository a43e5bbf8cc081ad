//! Functions of values whose type is known only when a document is read.

mod build;
mod calendar;
mod convert;
pub mod custom;
pub mod field;
pub mod function;
mod lookup;
mod narrow;
mod number;
pub mod request;
mod results;
mod setting_names;
mod split;
pub(super) mod strptime;
mod tidy;

pub use self::build::{copied, list, object};
pub use self::calendar::*;
pub use self::convert::*;
pub use self::lookup::*;
pub use self::narrow::{Converted, Narrow, OneOrMany, narrow, narrow_unless};
pub use self::number::*;
pub use self::results::*;
pub use self::setting_names::SettingNames;
pub use self::split::*;
pub use self::tidy::*;
pub use crate::datum::order::{less, order, same, value_set};
use crate::{Datum, Seconds};
