//! The settings of a run that are not in the job file.

use std::path::PathBuf;

use scrapec_runtime::Context;

use crate::fetch::{Session, SessionBuilder};

/// What a job takes from its caller. Start from the default.
pub struct Options {
    /// Fetches pages anew, in place of those in the cache.
    pub refresh: bool,
    /// The folder that fetched pages are kept in. The default is `cache`.
    pub cache: PathBuf,
    /// How pages are fetched.
    pub session: SessionBuilder,
    /// The limit for a page whose URL the job names. The default is 4 GiB.
    pub max_download: u64,
    /// Reads each document whole before matching, however large it is.
    pub buffered: bool,
    /// Leaves out the CSV style's guard against formulas, as `escape = no` does.
    pub csv_raw: bool,
    /// The clock, functions and other settings of the job's pattern.
    pub context: Context,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            refresh: false,
            cache: "cache".into(),
            session: Session::builder(),
            max_download: 4 << 30,
            buffered: false,
            csv_raw: false,
            context: Context::new(),
        }
    }
}
