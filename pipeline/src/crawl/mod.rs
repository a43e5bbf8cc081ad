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
//!     Ok(crawl(pattern, &[], options)?.failures())
//! }
//! ```

mod command;
mod course;
mod engine;
mod entry;
mod errand;
mod frontier;
mod given;
mod host;
mod implicit;
mod interrupt;
mod ledger;
mod open_files;
mod options;
mod other_shards;
mod outcomes;
mod patterns;
mod pool;
mod progress;
mod reader;
mod redaction;
mod requests;
mod robots;
mod saved;
mod schedule;
mod scope;
mod seeds;
mod stage;

pub use command::{crawl, run};
pub use options::CrawlOptions;
