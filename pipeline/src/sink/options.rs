//! The command line's part in an output, and what its name means.

use std::ffi::OsString;
use std::path::Path;

use super::Error;
use crate::sql::Address;
use crate::warc::Compression;

/// Where results go.
#[derive(clap::Args, Clone, Default)]
pub struct SinkOptions {
    /// A file (.jsonl or .csv, with or without .gz or .zst; .parquet; .db) or a postgres:// or mysql:// URL
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<OsString>,
    /// The table in a database [default: the pattern's name]
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
    /// Updates the table's row that has the same FIELD; repeat it for a key of several columns
    #[arg(long, value_name = "FIELD")]
    pub key: Vec<String>,
}

pub(super) enum Target<'a> {
    Stdout,
    File(&'a Path, Format, Option<Compression>),
    Database(Address),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    JsonLines,
    Separated(&'static str),
    Parquet,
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

    pub(crate) fn is_stdout(&self) -> bool {
        self.output.as_ref().is_none_or(|name| name == "-")
    }

    /// Whether the output has columns.
    pub fn is_tabular(&self) -> bool {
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
        let compression = Compression::of_file(path);
        let name = if compression.is_some() { path.file_stem() } else { path.file_name() };
        let name = name.unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let format = match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            extension @ ("parquet" | "db" | "sqlite" | "sqlite3") if compression.is_some() => {
                let problem =
                    format!("{}: a .{extension} file cannot be compressed as a whole", path.display());
                return Err(Error::mistake(problem));
            }
            "db" | "sqlite" | "sqlite3" => return Ok(Target::Database(Address::of_file(path))),
            "parquet" => Format::Parquet,
            "csv" => Format::Separated(","),
            "tsv" => Format::Separated("\t"),
            _ => Format::JsonLines,
        };
        Ok(Target::File(path, format, compression))
    }
}
