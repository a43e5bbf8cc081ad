//! Writes what a command makes, but never over the files that it reads.

use std::io::{self, Write};
use std::path::Path;

use scrapec_pipeline::{Access, AtomicFile, is_same_file};

use crate::failure::Failure;

/// The file that `-o` names, unless that stands for standard output.
pub fn file(option: Option<&Path>) -> Option<&Path> {
    option.filter(|path| path.as_os_str() != "-")
}

/// Refuses `outputs` if one of them is among the `kept` files, which the message calls `kind`.
pub fn check_kept(
    kept: impl IntoIterator<Item = impl AsRef<Path>>,
    kind: &str,
    outputs: &[&Path],
) -> Result<(), Failure> {
    match kept.into_iter().find(|file| outputs.iter().any(|output| is_same_file(output, file.as_ref()))) {
        Some(file) => Err(Failure::mistake(format!(
            "the output would overwrite the {kind} {}",
            file.as_ref().display()
        ))),
        None => Ok(()),
    }
}

/// Replaces a file, or prints the text if there is none.
pub fn write(file: Option<&Path>, text: &str) -> Result<(), Failure> {
    let Some(path) = file else { return print(text) };
    AtomicFile::replace(path, text.as_bytes(), Access::Ordinary).map_err(Failure::cannot("write", path))
}

pub fn print(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.map_err(Failure::cannot("write to", Path::new("standard output"))),
    }
}
