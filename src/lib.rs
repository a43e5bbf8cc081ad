//! Compiles scraping patterns into typed, specialised Rust matchers.

pub use scrapec_runtime::{Context, Error, FetchError, Fetcher, Input, Response, Warning};
