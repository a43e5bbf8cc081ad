//! Keeps the files that a run writes apart from each other and from its inputs.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::CommonOptions;
use super::inputs::Source;
use crate::identity::{file_identity, is_regular, is_same_file};

/// The files that these options write, each with its option.
pub(crate) fn named(options: &CommonOptions) -> [(&'static str, Option<&Path>); 2] {
    [("-o", options.sink.path()), ("--cookie-jar", options.fetch.cookie_jar.as_deref())]
}

/// Refuses to write over an input, or twice to one file. An error is a mistake on the command line.
pub(crate) fn check(written: &[(&str, Option<&Path>)], inputs: &[PathBuf]) -> Result<(), String> {
    let written: Vec<_> = written.iter().filter_map(|&(option, path)| Some((option, path?))).collect();
    for (index, &(option, path)) in written.iter().enumerate() {
        if let Some(file) = file_identity(path)
            && let Some(input) =
                inputs.iter().find(|input| Source::from_argument(input).identity().as_ref() == Some(&file))
        {
            return Err(format!("{option} would overwrite the input {}", input.display()));
        }
        if let Some((other, _)) = written[..index].iter().find(|(_, other)| is_same_file(path, other)) {
            return Err(format!("{other} and {option} name the same file"));
        }
    }
    Ok(())
}

/// What the run writes, by an option or the shell's `>`, which is no part of a folder's input.
pub(super) fn identities(options: &CommonOptions) -> Vec<Handle> {
    let files = named(options).into_iter().filter_map(|(_, path)| file_identity(path?));
    let state = options.state.iter().flat_map(Handle::from_path);
    let redirected = [Handle::stdout(), Handle::stderr()].into_iter().flatten().filter(is_regular);
    files.chain(state).chain(redirected).collect()
}
