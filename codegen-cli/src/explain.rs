//! `scrapec explain`.

use std::path::PathBuf;

use scrapec::program::Shape;
use scrapec_compiler::Planned;
use scrapec_pipeline::sink::spark_schema;

use crate::failure::Failure;
use crate::interpreted::Interpreted;
use crate::{patterns, print};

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
}

pub fn explain(
    ExplainOptions { pattern, schema, records, with_source }: ExplainOptions,
) -> Result<(), Failure> {
    if schema {
        let layout = Shape::table_layout(&Interpreted(&patterns::load_one(&pattern)?), records, with_source);
        return print(&(spark_schema(&layout.map_err(Failure::mistake)?) + "\n"));
    }
    print(&match Planned::read(&pattern)? {
        Planned::Pattern(plan) => scrapec_compiler::explain(&plan),
        Planned::Job(job) => scrapec_compiler::job::explain(&job),
    })
}
