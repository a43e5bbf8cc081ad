//! Reads the pattern files that a command names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use scrapec_compiler::{Plan, Source};

use crate::failure::Failure;

pub struct Pattern {
    pub path: PathBuf,
    /// The file's name without its extension.
    pub stem: String,
    pub plan: Plan,
}

/// Plans the patterns, or gives the mistakes of them all. The command is going to write `output`.
pub fn load(paths: &[PathBuf], output: Option<&Path>) -> Result<Vec<Pattern>, Failure> {
    let (mut patterns, mut mistakes) = (Vec::new(), Vec::new());
    for path in paths {
        match load_one(path, output) {
            Ok(pattern) => patterns.push(pattern),
            Err(Failure::Mistakes(more)) => mistakes.extend(more),
            Err(other) => return Err(other),
        }
    }
    if mistakes.is_empty() { Ok(patterns) } else { Err(Failure::Mistakes(mistakes)) }
}

pub fn load_one(path: &Path, output: Option<&Path>) -> Result<Pattern, Failure> {
    // Comparing opens the file, which would wait for ever on a pipe.
    if output.is_some_and(|output| output.is_file() && same_file::is_same_file(path, output).unwrap_or(false))
    {
        return Err(Failure::mistake(format!("-o would overwrite the pattern {}", path.display())));
    }
    Ok(Pattern {
        path: path.to_owned(),
        stem: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        plan: scrapec_compiler::plan(&Source::read(path)?)?,
    })
}

/// Refuses two patterns that would get the same name.
pub fn check_distinct(patterns: &[Pattern], name_of: impl Fn(&Pattern) -> String) -> Result<(), Failure> {
    let mut seen = HashMap::new();
    for pattern in patterns {
        if let Some(earlier) = seen.insert(name_of(pattern), pattern) {
            let (earlier, later, name) = (earlier.path.display(), pattern.path.display(), name_of(pattern));
            return Err(Failure::mistake(format!(
                "{earlier} and {later} would both be called `{name}`; rename one"
            )));
        }
    }
    Ok(())
}
