//! Files that have no name until they are whole, so that a killed run leaves nothing behind. Only Linux has them.

#[cfg(target_os = "linux")]
pub(crate) use linux::{create, link};

/// Other systems have none.
#[cfg(not(target_os = "linux"))]
pub(crate) fn create(_folder: &std::path::Path, _mode: u32) -> Option<std::fs::File> {
    None
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn link(_file: &std::fs::File, _path: &std::path::Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// `None` if the folder's file system has none, or if it could not be given a name later.
    pub(crate) fn create(folder: &Path, mode: u32) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(mode)).ok()?);
        descriptor_path(&file).exists().then_some(file)
    }

    /// Gives a file its first name.
    pub(crate) fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, descriptor_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
