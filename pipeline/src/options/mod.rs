//! What runs and crawls can be asked to do. Rust code fills these in, starting from their defaults.
//!
//! Each field also says how a command line spells it, so that an option is declared once.

mod common;
mod defaults;
mod fetch;
mod json_argument;
mod settings;
mod shard;
pub(crate) mod written_files;

pub use common::CommonOptions;
pub(crate) use defaults::defaults;
pub use fetch::{FetchOptions, split_pairs};
pub(crate) use fetch::{Pairs, RequestSettings, parse_base};
pub use settings::{Settings, parse_format};
pub use shard::{ParseShardError, Shard};
