//! Tells files apart, whatever names they go by.

use std::path::{self, Path};

use same_file::Handle;

/// Identifies a regular file. Others are not opened, as a pipe would block.
pub(crate) fn file_identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub(crate) fn is_regular(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Whether two paths name one regular file, which need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    match file_identity(a) {
        Some(a) => Some(a) == file_identity(b),
        None => (a.is_file() || !a.exists()) && path::absolute(a).ok() == path::absolute(b).ok(),
    }
}
