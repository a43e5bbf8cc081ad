//! Compiles scraping patterns into typed, specialised Rust matchers. Start with [`scrape!`] or [`Scrape`].
//!
//! | Feature | Adds |
//! |---|---|
//! | `async` | Records as an async `Stream` |
//! | `fetch` | That, and `Session`, an HTTP client that patterns follow links with |
//! | `interpreter` | `Pattern` and `PatternSet`, which load patterns at run time |
//! | `program` | `program` and `crawl`: the commands of the programs that `scrapec build` makes |
//! | `parquet`, `sql` | Parquet files, and database servers, as outputs |
//! | `jobs`, `local-jobs` | `job`, which runs compiled job files, with and without the drivers of database servers |

#[cfg(feature = "program")]
pub use scrapec_command::{crawl, program};
#[cfg(feature = "interpreter")]
#[doc(hidden)]
pub use scrapec_compiler as compiler;
#[cfg(feature = "interpreter")]
#[doc(hidden)]
pub use scrapec_interpreter as interpreter;
#[cfg(feature = "interpreter")]
pub use scrapec_interpreter::pattern::{
    ExtractError, Language, Pattern, PatternError, PatternRecords, PatternSet,
};
/// ```
/// #[derive(scrapec::Scrape)]
/// struct Stock {
///     #[scrape(css = "h1")]
///     title: String,
///     #[scrape(css = "li")]
///     trees: Vec<Tree>,
/// }
///
/// #[derive(scrapec::Scrape)]
/// struct Tree {
///     #[scrape(css = "a")]
///     name: String,
///     #[scrape(css = "a", attr = "data-age")]
///     age: Option<u32>,
/// }
///
/// let stock = Stock::extract("<h1>Stock</h1><ul><li><a data-age=12>Oak</a><li><a>Ash</a></ul>")?;
/// assert_eq!((stock.trees[0].age, stock.trees[1].age), (Some(12), None));
/// # Ok::<(), scrapec::Error>(())
/// ```
pub use scrapec_macros::Scrape;
#[doc(hidden)]
pub use scrapec_macros::scrape as __scrape;
#[cfg(feature = "local-jobs")]
pub use scrapec_pipeline::job;
#[cfg(feature = "fetch")]
pub use scrapec_pipeline::{Download, Request, Resolver, Session, SessionBuilder, SetupError};
pub use scrapec_runtime::{
    Compiled, Context, Converted, Datum, Error, FetchError, Fetcher, Format, Input, Instructions, Limit,
    Limits, Matcher, OneOrMany, PageRequest, ParseLimitsError, Response, Seconds, Warning, jiff, stream,
    time_zone,
};

/// What generated code calls.
#[doc(hidden)]
pub mod runtime {
    #[cfg(feature = "interpreter")]
    pub use scrapec_interpreter::dynamic;
    #[cfg(feature = "local-jobs")]
    pub use scrapec_job as job;
    pub use scrapec_runtime::*;
}

/// Wraps generated items that call the interpreter.
#[cfg(feature = "interpreter")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_interpreter {
    ($($items:tt)*) => { $($items)* };
}

/// Wraps generated items that call the interpreter.
#[cfg(not(feature = "interpreter"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_interpreter {
    ($($items:tt)*) => {
        ::core::compile_error! {
            "a selector, path or regex in this pattern depends on the page, so it has to be interpreted; \
add `features = [\"interpreter\"]` to the scrapec dependency"
        }
    };
}

/// Stands beside each compiled job.
#[cfg(feature = "local-jobs")]
#[doc(hidden)]
#[macro_export]
macro_rules! __require_jobs {
    () => {};
}

/// Stands beside each compiled job.
#[cfg(not(feature = "local-jobs"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __require_jobs {
    () => {
        ::core::compile_error! { "to run a job file, add `features = [\"jobs\"]` to the scrapec dependency" }
    };
}

/// Brings in the modules that `scrapec_compiler::compile` made in `build.rs`, one for each file.
#[macro_export]
macro_rules! include_generated {
    () => {
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/scrapec.rs"));
    };
}

/// Compiles a pattern into a result type and a matcher.
///
/// ```
/// use scrapec::scrape;
///
/// scrape! { pub struct Story = scrapemark "<h1>{{ title }}</h1>{* <p>{{ [lines] }}</p> *}"; }
///
/// let html = "<title>News</title><h1>Tide turns</h1><p>At noon.<p>Again at midnight.";
/// let story = Story::extract(html)?;
/// assert_eq!(story.title, "Tide turns");
/// assert_eq!(story.lines, ["At noon.", "Again at midnight."]);
///
/// // Short patterns can be written in place.
/// let title = scrape!(<title>{{ }}</title>).extract(html)?;
/// assert_eq!(title, "News");
/// # Ok::<(), scrapec::Error>(())
/// ```
///
/// `struct Story = file "patterns/story.smark";` reads a file, relative to `Cargo.toml`.
#[macro_export]
macro_rules! scrape {
    ($($arguments:tt)*) => {
        $crate::__scrape! { ($crate) $($arguments)* }
    };
}
