//! Replaces a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use tempfile::TempPath;

use crate::unnamed_file;

/// As many as Linux follows.
const MAX_SYMLINKS: usize = 40;

const SYNC_BYTES: usize = 8 << 20;

/// Who may use a written file. It has an effect on Unix only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The mode of the file that is replaced, or what the umask gives a new one.
    Ordinary,
    /// Only the owner: mode 0600.
    Private,
    /// What the umask gives a new program.
    Executable,
}

impl Access {
    fn mode(self) -> u32 {
        match self {
            Access::Ordinary => 0o666,
            Access::Private => 0o600,
            Access::Executable => 0o777,
        }
    }
}

/// An unbuffered file that takes its target's place on [`commit`](Self::commit). Dropping it leaves
/// the target as it was.
///
/// A symbolic link stays, and the file that it names is replaced. What cannot be replaced (a device,
/// a pipe, `/dev/stdout`) is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    /// The name that it has meanwhile, if any, and the target. `None` if it is written directly.
    rename: Option<(Option<TempPath>, PathBuf)>,
    /// The bytes written since `syncing` started, which spares a large file a long wait at its end.
    unsynced: usize,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl AtomicFile {
    fn new(file: File, rename: Option<(Option<TempPath>, PathBuf)>) -> Self {
        AtomicFile { file, rename, unsynced: 0, syncing: None }
    }

    /// Starts a replacement for `path`, which need not exist.
    pub fn create(path: impl AsRef<Path>, access: Access) -> io::Result<Self> {
        let target = follow_links(path.as_ref())?;
        if is_descriptor(&target) {
            return Ok(AtomicFile::new(open_descriptor(&target)?, None));
        }
        let existing = match fs::metadata(&target) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(AtomicFile::new(File::options().write(true).open(&target)?, None));
        }

        let inherited = existing.filter(|_| access == Access::Ordinary).map(|old| old.permissions());
        // Start private when the mode is inherited, so the file is never more open than the old one.
        let initial = if inherited.is_some() { Access::Private } else { access };
        let (file, temporary) = match unnamed_file::create(folder_of(&target), initial.mode()) {
            Some(file) => (file, None),
            None => {
                beside(&target, |path| create_new(path, initial)).map(|(file, name)| (file, Some(name)))?
            }
        };
        if let Some(permissions) = inherited {
            file.set_permissions(permissions)?;
        }
        Ok(AtomicFile::new(file, Some((temporary, target))))
    }

    /// Replaces `path` with `contents` in one call.
    pub fn replace(path: impl AsRef<Path>, contents: &[u8], access: Access) -> io::Result<()> {
        let mut file = Self::create(path, access)?;
        file.write_all(contents)?;
        file.commit()
    }

    /// Puts what was written in the target's place.
    pub fn commit(self) -> io::Result<()> {
        self.close()?.commit()
    }

    /// Gets what was written onto the disk, so that only the renaming is left to do.
    pub(crate) fn close(mut self) -> io::Result<Closed> {
        let Some((temporary, target)) = self.rename.take() else { return Ok(Closed(None)) };
        self.wait_for_sync()?;
        self.file.sync_all()?;
        let temporary = match temporary {
            Some(name) => name,
            None => beside(&target, |path| unnamed_file::link(&self.file, path))?.1,
        };
        Ok(Closed(Some((temporary, target))))
    }

    /// The system reports a failed write only once, so no sync's outcome may be dropped.
    fn wait_for_sync(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |thread| thread.join().expect("syncing does not panic"))
    }
}

/// A whole file that has yet to take its target's place.
pub(crate) struct Closed(Option<(TempPath, PathBuf)>);

impl Closed {
    pub(crate) fn commit(self) -> io::Result<()> {
        self.0
            .map_or(Ok(()), |(temporary, target)| temporary.persist(target).map_err(|failure| failure.error))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= SYNC_BYTES
            && self.rename.is_some()
            && self.syncing.as_ref().is_none_or(JoinHandle::is_finished)
        {
            self.wait_for_sync()?;
            let file = self.file.try_clone()?;
            (self.syncing, self.unsynced) =
                (Some(thread::Builder::new().spawn(move || file.sync_data())?), 0);
        }
        self.file.write(bytes).inspect(|written| self.unsynced += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Has `make` make a file under a new, hidden name in the target's folder.
fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    Ok(tempfile::Builder::new()
        .prefix(".scrapec-")
        .suffix(".tmp")
        .make_in(folder_of(target), make)?
        .into_parts())
}

/// The file that writing to `path` would replace, or `None` if it would be written directly.
pub(crate) fn replaced_file(path: &Path) -> Option<PathBuf> {
    follow_links(path).ok().filter(|target| !is_descriptor(target) && (target.is_file() || !target.exists()))
}

/// Unlike `canonicalize`, this accepts a link whose target is yet to be made, and stops at a descriptor.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_SYMLINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            return Ok(path);
        }
        path = folder_of(&path).join(path.read_link()?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether the path names an open descriptor. Replacing the file behind one would undo a shell's `>>`.
fn is_descriptor(path: &Path) -> bool {
    folder_of(path)
        .canonicalize()
        .is_ok_and(|folder| folder == Path::new("/dev/fd") || folder.starts_with("/proc"))
}

fn open_descriptor(path: &Path) -> io::Result<File> {
    // A duplicate shares the shell's offset, and works for a socket, which cannot be opened by name.
    #[cfg(unix)]
    if path.ends_with("1") {
        use std::os::fd::AsFd;
        return io::stdout().as_fd().try_clone_to_owned().map(File::from);
    }
    File::options().append(true).open(path)
}

#[cfg(unix)]
fn create_new(path: &Path, access: Access) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    File::options().write(true).create_new(true).mode(access.mode()).open(path)
}

#[cfg(not(unix))]
fn create_new(path: &Path, _: Access) -> io::Result<File> {
    File::create_new(path)
}
