//! Keeps the files that a run writes apart from each other and from its inputs.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::common::CommonOptions;
use crate::error::RunError;
use crate::identity::{file_identity, is_regular, is_same_file};

/// The files that these options write, each with its option.
pub(crate) fn named(options: &CommonOptions) -> [(&'static str, Option<&Path>); 2] {
    [("-o", options.sink.path()), ("--cookie-jar", options.fetch.cookie_jar.as_deref())]
}

/// Refuses to write over an input, or twice to one file.
pub(crate) fn check(written: &[(&str, Option<&Path>)], inputs: &[PathBuf]) -> Result<(), RunError> {
    let written: Vec<_> = written.iter().filter_map(|&(option, path)| Some((option, path?))).collect();
    for (index, &(option, path)) in written.iter().enumerate() {
        if let Some(file) = file_identity(path)
            && let Some(input) = inputs.iter().find(|input| input_identity(input).as_ref() == Some(&file))
        {
            return Err(RunError::mistake(format!("{option} would overwrite the input {}", input.display())));
        }
        if let Some((other, _)) = written[..index].iter().find(|(_, other)| is_same_file(path, other)) {
            return Err(RunError::mistake(format!("{other} and {option} name the same file")));
        }
    }
    Ok(())
}

/// The regular file that an argument reads, if any.
fn input_identity(argument: &Path) -> Option<Handle> {
    if argument.as_os_str() == "-" {
        Handle::stdin().ok().filter(is_regular)
    } else {
        file_identity(argument)
    }
}

/// What the run writes, by an option or the shell's `>`, which is no part of a folder's input.
pub(crate) fn identities(options: &CommonOptions) -> Vec<Handle> {
    let files = named(options).into_iter().filter_map(|(_, path)| file_identity(path?));
    let state = options.state.iter().flat_map(Handle::from_path);
    let redirected = [Handle::stdout(), Handle::stderr()].into_iter().flatten().filter(is_regular);
    files.chain(state).chain(redirected).collect()
}
