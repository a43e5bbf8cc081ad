//! The command line's part in an output, and what its name means.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};

use super::error::Error;
use super::target::{Format, Target, target_of};
use crate::sql::Address;

/// Where results go.
#[derive(clap::Args, Clone, Default)]
pub struct SinkOptions {
    /// A file (.jsonl, .csv or .tsv, with or without .gz or .zst; .parquet; .db) or a postgres:// or mysql:// URL
    #[arg(short, long, value_name = "OUT", value_parser = OsStringValueParser::new().try_map(checked))]
    pub output: Option<OsString>,
    /// The table in a database [default: the pattern's name]
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
    /// Updates the table's row that has the same FIELD; repeat it for a key of several columns
    #[arg(long, value_name = "FIELD")]
    pub key: Vec<String>,
    /// Leaves out the apostrophe that keeps a spreadsheet from running a CSV cell as a formula
    #[arg(long)]
    pub csv_raw: bool,
}

impl SinkOptions {
    /// The output's file, if it is named as one.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_ref().filter(|&name| name != "-" && self.url().is_none()).map(Path::new)
    }

    /// What messages call the output. It holds no password.
    pub fn name(&self) -> String {
        match (self.url(), self.path()) {
            (Some(url), _) => Address::from_jdbc(url, None, None)
                .map_or("the database".into(), |address| address.to_string()),
            (_, Some(path)) => path.display().to_string(),
            _ => "standard output".into(),
        }
    }

    /// Whether the results go to standard output.
    pub fn is_stdout(&self) -> bool {
        self.output.as_ref().is_none_or(|name| name == "-")
    }

    /// The file, if the output is a SQLite database, by its name or by a URL.
    pub(crate) fn sqlite_file(&self) -> Option<PathBuf> {
        let Ok(Target::Database(address)) = self.target() else { return None };
        address.path().map(Path::to_owned)
    }

    /// Whether the output has columns.
    pub(crate) fn is_tabular(&self) -> bool {
        !matches!(self.target(), Ok(Target::Stdout | Target::File(_, Format::JsonLines, _)))
    }

    fn url(&self) -> Option<&str> {
        self.output.as_ref()?.to_str().filter(|name| Address::is_url(name))
    }

    pub(super) fn target(&self) -> Result<Target<'_>, Error> {
        if let Some(url) = self.url() {
            let address = Address::from_jdbc(url, None, None).map_err(Error::mistake)?;
            return Ok(Target::Database(address.path().map(Address::of_file).unwrap_or(address)));
        }
        let Some(path) = self.path() else { return Ok(Target::Stdout) };
        target_of(path).map_err(|problem| Error::mistake(format!("{}: {problem}", path.display())))
    }
}

/// Refuses a wrong ending while the command line is read, before a state folder is made for it.
fn checked(output: OsString) -> Result<OsString, String> {
    let options = SinkOptions { output: Some(output.clone()), ..SinkOptions::default() };
    options.path().map(target_of).transpose().map(|_| output)
}
