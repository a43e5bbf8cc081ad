//! Counts how well a pattern fits many pages, and compares that with an earlier count.

mod baseline;
mod marks;
mod page_view;
mod report;
mod survey;

pub use baseline::{Baseline, BaselineError, Regression};
pub use report::Report;
pub use survey::{FieldSurvey, Share, Survey};
