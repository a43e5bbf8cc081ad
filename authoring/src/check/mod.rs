//! Counts how well a pattern fits many pages, and compares that with an earlier count.
//!
//! ```
//! use scrapec::{Context, Language};
//! use scrapec_authoring::check::{Baseline, Survey};
//! use scrapec_authoring::diagnosis::{Depth, TracedPattern};
//!
//! let pattern = TracedPattern::parse(r#"{ price `css(".price");text()` }"#, Language::GraphQuery)?;
//! let survey_of = |page: &str| {
//!     let mut survey = Survey::new(&pattern);
//!     survey.add("larch.html", &pattern.examine(page.into(), Depth::Counts, &mut Context::new())?);
//!     Ok::<_, scrapec::Error>(survey)
//! };
//! let saved = Baseline::text_of(&survey_of("<b class=price>12.50</b>")?);
//!
//! let regressions = Baseline::parse(saved.as_bytes())?.regressions(&survey_of("<b class=cost>12.50</b>")?, 0.1);
//! assert_eq!(regressions[0].to_string(), "`price` is filled in 0/1 (0%), and was 1/1 (100%); see larch.html");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baseline;
mod marks;
mod page_view;
mod report;
mod survey;

pub use baseline::{Baseline, BaselineError, Regression};
pub use report::Report;
pub use survey::{FieldSurvey, Share, Survey};
