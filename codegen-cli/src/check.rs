//! `scrapec check`.

use std::path::PathBuf;
use std::process::ExitCode;

use scrapec_compiler::Planned;

use crate::failure::Failure;
use crate::patterns;

#[derive(clap::Args)]
pub struct CheckOptions {
    /// Pattern and job files
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<PathBuf>,
}

pub fn check(options: CheckOptions) -> Result<ExitCode, Failure> {
    patterns::load_by(&options.patterns, &[], Planned::of).map(|_| ExitCode::SUCCESS)
}
