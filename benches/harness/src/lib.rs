//! The inputs, peers and timing that the benchmarks `race`, `build_script` and `programs` share.

mod documents;
mod entrant;
pub mod inputs;
mod leaves;
mod options;
pub mod peers;
mod race;
mod table;
mod workloads;

pub use entrant::Entrant;
pub use inputs::{Input, Page};
pub use leaves::Leaves;
pub use race::{Race, Row};
pub use table::Table;
pub use workloads::{Workload, query, workload};
