//! Plans the patterns of a set.

use std::collections::HashSet;
use std::path::Path;

use crate::ir::Plan;
use crate::mistake::Mistake;
use crate::source::{Error, Source};

/// Plans pattern files, each under its [stem](Source::stem_of). Two with the same stem are a mistake.
pub fn plan_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<(String, Plan)>, Error> {
    let mut stems = HashSet::new();
    let mut named = |path: &Path| {
        let (stem, source) = (Source::stem_of(path), Source::read(path)?);
        if !stems.insert(stem.clone()) {
            let mistake = Mistake::new(0..0, format!("the set already has a pattern called `{stem}`"));
            return Err(source.report(&[mistake.help("rename one of the files")]));
        }
        Ok((stem, crate::planning::plan(&source)?))
    };
    paths.into_iter().map(|path| named(path.as_ref())).collect()
}
