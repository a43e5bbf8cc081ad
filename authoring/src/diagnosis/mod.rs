//! Looks into a match: where each value came from, and why a part of the pattern found nothing.
//!
//! ```
//! use scrapec::{Context, Language};
//! use scrapec_authoring::diagnosis::{Depth, TracedPattern};
//!
//! let pattern = TracedPattern::parse(r#"<b class="price">{{ price }}</b>"#, Language::ScrapeMark)?;
//! let page = r#"<h1>Larch</h1><b class="prise">12.50</b>"#;
//! let findings = pattern.examine(page.into(), Depth::Reasons, &mut Context::new())?;
//! assert!(!findings.is_match);
//! assert!(pattern.explain(&findings, "larch.html").contains(r#"`class="price"` is not here; `class="prise"` is"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The interpreter runs the plan as its front end wrote it, and a tracer keeps a trace beside each variable.
//! Where nothing is found, the tracer goes over that part again and grades the candidates instead of
//! rejecting them.

mod explanation;
mod fields;
mod findings;
mod grade;
mod location;
mod mismatch;
mod pattern;
mod plan_facts;
mod required;
mod text;
mod trace;
mod tracer;
mod typed_form;

pub use fields::Tally;
pub use findings::{Depth, Findings};
pub use pattern::TracedPattern;
pub(crate) use required::Unmet;
pub(crate) use text::shortened;
