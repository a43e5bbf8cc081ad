//! Seeded selectors and paths against other implementations. `SCRAPEC_ROUNDS` sets how many
//! documents each test makes.

mod browser;
#[path = "../support/corpus.rs"]
mod corpus;
mod css;
mod harness;
mod json_path;
mod links;
mod pages;
mod xpath;
mod xpath_tree;
