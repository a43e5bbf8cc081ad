//! The state of a crawl that has an output file and no `--state`. It lies beside that file until the crawl finishes.
//!
//! The folder holds a numbered state for each command that was stopped. So a changed command starts afresh, and a
//! slip of the hand loses nothing.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::atomic_file::replaced_file;
use crate::error::RunError;
use crate::identity::file_identity;
use crate::monitor::{Level, Monitor};
use crate::options::CommonOptions;
use crate::state::{Error, digest, private_folder};

const ENDING: &str = ".scrapec-state";
const LOCK: &str = "lock";
const GITIGNORE: &str = ".gitignore";

/// An attempt is repeated only if another crawl finishes at that very moment.
const LOCK_ATTEMPTS: usize = 10;

/// Most file systems take no longer name.
const MAX_NAME_BYTES: usize = 255;

/// A locked folder of states. Dropping it removes the folder if no state is left in it.
pub(super) struct ImplicitStates {
    pub(super) folder: PathBuf,
    _lock: Handle,
}

impl ImplicitStates {
    /// `None` if the output is a stream, a device or a database server, or if its file system cannot hold a state.
    pub(super) fn claim(
        options: &CommonOptions,
        monitor: &Monitor,
    ) -> Result<Option<ImplicitStates>, RunError> {
        let Some(folder) = folder_for(options) else { return Ok(None) };
        let outcome = (0..LOCK_ATTEMPTS).find_map(|_| lock(&folder).transpose());
        match outcome.unwrap_or(Err(TryLockError::WouldBlock)) {
            Ok(lock) => Ok(Some(ImplicitStates { folder, _lock: lock })),
            Err(TryLockError::WouldBlock) => {
                Err(RunError::mistake(format!("another crawl is writing to {}", options.sink.name())))
            }
            // Opening the output will report that.
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(TryLockError::Error(error)) => {
                let problem = format!("cannot keep the progress in {}: {error}", folder.display());
                monitor
                    .tell(Level::Warning, &format!("{problem}; give --state to make the crawl resumable"))
                    .map(|()| None)
            }
        }
    }

    /// The folders of the stopped crawls, the latest first.
    pub(super) fn states(&self) -> Result<Vec<PathBuf>, Error> {
        Ok(self.numbers()?.iter().rev().map(|number| self.folder.join(number.to_string())).collect())
    }

    pub(super) fn new_state(&self) -> Result<PathBuf, Error> {
        Ok(self.folder.join(self.numbers()?.last().map_or(1, |&last| u64::from(last) + 1).to_string()))
    }

    fn numbers(&self) -> io::Result<Vec<u32>> {
        let names = fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.file_name()));
        let names = names.collect::<io::Result<Vec<_>>>()?;
        let mut numbers = Vec::from_iter(names.iter().filter_map(|name| name.to_str()?.parse().ok()));
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// For a crawl that has finished, whose output supersedes them all.
    pub(super) fn remove_states(&self) -> Result<(), Error> {
        Ok(self.states()?.iter().try_for_each(fs::remove_dir_all)?)
    }
}

impl Drop for ImplicitStates {
    fn drop(&mut self) {
        if self.numbers().is_ok_and(|numbers| numbers.is_empty()) {
            // Once the lock is gone another crawl may move in, and then the folder stays.
            _ = fs::remove_file(self.folder.join(GITIGNORE));
            _ = fs::remove_file(self.folder.join(LOCK));
            _ = fs::remove_dir(&self.folder);
        }
    }
}

/// Each table of a database has its own.
fn folder_for(options: &CommonOptions) -> Option<PathBuf> {
    let sink = &options.sink;
    let database = sink.sqlite_file();
    let file = replaced_file(database.as_deref().or(sink.path())?)?;
    let mut name = file.file_name()?.to_owned();
    if let Some(table) = database.and(sink.table.as_ref().or(options.pattern_name.as_ref())) {
        name.push(format!(".{}", table.replace(|c: char| !c.is_alphanumeric(), "_")));
    }
    if name.len() + ENDING.len() > MAX_NAME_BYTES {
        name = OsString::from(format!("{:032x}", digest(&[name.as_encoded_bytes()])));
    }
    name.push(ENDING);
    Some(file.with_file_name(name))
}

/// `None` if a crawl that was finishing has removed the folder meanwhile.
fn lock(folder: &Path) -> Result<Option<Handle>, TryLockError> {
    let open = || {
        match private_folder().create(folder) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
        match check_owner(folder)
            .and_then(|()| File::options().create(true).append(true).open(folder.join(LOCK)))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            file => file.and_then(Handle::from_file).map(Some),
        }
    };
    let Some(lock) = open().map_err(TryLockError::Error)? else { return Ok(None) };
    lock.as_file().try_lock()?;
    if file_identity(&folder.join(LOCK)).as_ref() != Some(&lock) {
        return Ok(None);
    }
    // The user did not ask for this folder, and it may hold cookies.
    fs::write(folder.join(GITIGNORE), "*\n").map_err(TryLockError::Error)?;
    Ok(Some(lock))
}

/// In a shared place such as `/tmp`, someone else may have made it, and would see the cookies.
fn check_owner(folder: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(folder)?;
    #[cfg(unix)]
    let is_own = found.is_dir() && {
        use std::os::unix::fs::MetadataExt;
        found.uid() == tempfile::tempfile_in(folder)?.metadata()?.uid()
    };
    #[cfg(not(unix))]
    let is_own = found.is_dir();
    is_own.then_some(()).ok_or_else(|| io::Error::other("it is no folder of yours"))
}
