//! Replacing files.

use std::fs;
use std::io::Write;

use scrapec_pipeline::{Access, AtomicFile};

#[test]
fn only_a_commit_changes_the_target() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    fs::write(&path, "old").unwrap();
    for (commit, expected) in [(false, "old"), (true, "new")] {
        let mut file = AtomicFile::create(&path, Access::Ordinary).unwrap();
        file.write_all(b"new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        if commit {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_folder_is_not_a_target() {
    let folder = tempfile::tempdir().unwrap();
    assert!(AtomicFile::create(&folder, Access::Ordinary).is_err());
}

#[cfg(unix)]
#[test]
fn modes_follow_the_access() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let mode = |name| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777;
    let replace = |access| {
        AtomicFile::replace(folder.path().join("out"), b"", access).unwrap();
        mode("out")
    };
    fs::write(folder.path().join("plain"), "").unwrap();
    assert_eq!(replace(Access::Ordinary), mode("plain"));
    fs::set_permissions(folder.path().join("out"), fs::Permissions::from_mode(0o664)).unwrap();
    assert_eq!(replace(Access::Ordinary), 0o664);
    assert_eq!(replace(Access::Private), 0o600);
    assert_eq!(replace(Access::Executable) & 0o700, 0o700);
}

#[cfg(unix)]
#[test]
fn links_stay_links() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    symlink("real", path("link")).unwrap();
    for text in ["created", "replaced"] {
        AtomicFile::replace(path("link"), text.as_bytes(), Access::Ordinary).unwrap();
        assert!(path("link").is_symlink());
        assert_eq!(fs::read_to_string(path("real")).unwrap(), text);
    }
    symlink("loop", path("loop")).unwrap();
    assert!(AtomicFile::create(path("loop"), Access::Ordinary).is_err());
}
