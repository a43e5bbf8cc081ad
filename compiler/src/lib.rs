//! Compiles patterns. A front end lowers a [`Source`] to the [`ir`], passes improve it, and the
//! resulting [`Plan`] is emitted as Rust or handed to the interpreter.

#[doc(hidden)]
pub mod argument;
#[cfg(feature = "pretty")]
mod build_script;
#[cfg(feature = "emit")]
pub mod emit;
mod explain;
mod file;
mod frontend;
#[cfg(feature = "emit")]
#[doc(hidden)]
pub mod invocation;
pub mod ir;
pub mod job;
mod limits;
mod mistake;
mod passes;
mod planning;
mod regex;
pub mod schema;
pub mod set;
mod source;
mod unoptimized;

#[cfg(feature = "pretty")]
pub use build_script::{Config, compile, write_if_changed};
pub use explain::explain;
pub use file::Planned;
pub use ir::Plan;
pub use job::JobPlan;
#[doc(hidden)]
pub use limits::{stack_levels, with_stack_for};
pub use planning::plan;
pub use scrapec_runtime::{Limit, Limits};
pub use source::{Error, Language, Source};
pub use unoptimized::Unoptimized;
