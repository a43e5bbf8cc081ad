//! `scrapec explain`.

use std::path::{Path, PathBuf};

use scrapec_authoring::diagnosis::{Depth, TracedPattern};
use scrapec_compiler::Planned;
use scrapec_pipeline::extract::table_layout;
use scrapec_pipeline::sink::spark_schema;

use crate::failure::Failure;
use crate::output::print;
use crate::pages::{PageOptions, examine_all};

#[derive(clap::Args)]
pub struct ExplainOptions {
    /// A pattern or job file
    pattern: PathBuf,

    /// Print the schema of the Parquet file that `run` writes, as JSON for Spark's StructType.fromJson
    #[arg(long)]
    schema: bool,

    /// With --schema: as for a run with --records
    #[arg(long, value_name = "FIELD", require_equals = true, requires = "schema")]
    records: Option<Option<String>>,

    /// With --schema: as for a run with --with-source
    #[arg(long, requires = "schema")]
    with_source: bool,

    /// Say why the pattern does not match this page, or leaves a field empty: a file, an http(s) URL, or -
    #[arg(long, value_name = "PAGE", conflicts_with = "schema")]
    on: Option<PathBuf>,

    #[command(flatten)]
    pages: Box<PageOptions>,
}

pub fn explain(
    ExplainOptions { pattern, schema, records, with_source, on, pages }: ExplainOptions,
) -> Result<(), Failure> {
    if let Some(page) = on {
        return explain_on(&pattern, page, *pages);
    }
    if schema {
        let layout = table_layout(&scrapec::Pattern::from_file(&pattern)?, records, with_source);
        return print(&(spark_schema(&layout?) + "\n"));
    }
    print(&match Planned::read(&pattern)? {
        Planned::Pattern(plan) => scrapec_compiler::explain(&plan),
        Planned::Job(job) => scrapec_compiler::job::explain(&job),
    })
}

fn explain_on(pattern: &Path, page: PathBuf, options: PageOptions) -> Result<(), Failure> {
    let pattern = TracedPattern::from_file(pattern)?;
    let (mut printed, mut gap) = (Ok(()), "");
    let outcome = examine_all(&pattern, vec![page], options, Depth::Reasons, |name, findings| {
        if printed.is_ok() {
            printed = print(&format!("{gap}{}", pattern.explain(&findings, name)));
            gap = "\n";
        }
    });
    outcome.and_then(|outcome| outcome.all_read()).and(printed)
}
