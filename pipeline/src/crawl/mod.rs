//! The command `crawl`: fetches pages politely, extracts from them, follows their links, and resumes.
//!
//! ```no_run
//! use scrapec_pipeline::crawl::{CrawlOptions, crawl};
//! use scrapec_pipeline::program::{Extractor, Stop};
//!
//! fn crawl_shop(pattern: &dyn Extractor) -> Result<u64, Stop> {
//!     let mut options = CrawlOptions::default();
//!     options.urls.push("https://shop.example/sitemap.xml".into());
//!     options.common.sink.output = Some("products.jsonl".into());
//!     options.common.state = Some("products.state".into());
//!     Ok(crawl(pattern, &[], options)?.failures())
//! }
//! ```

mod command;
mod engine;
mod entry;
mod errand;
mod frontier;
mod host;
mod ledger;
mod list;
mod options;
mod other_shards;
mod outcomes;
mod patterns;
mod pool;
mod reader;
mod redaction;
mod requests;
mod robots;
mod saved;
mod schedule;
mod scope;
mod seeds;
mod sitemap;
mod stage;
mod table;

pub use command::crawl;
pub use options::CrawlOptions;
