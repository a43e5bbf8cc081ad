//! Compiles files from a `build.rs`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::emit::{self, Target};
use crate::file::Planned;
use crate::source::{Error, Language, Source};
use crate::{Limits, limits};

/// Compiles pattern files, job files and folders of them, for `scrapec::include_generated!()`.
///
/// Each file gives a module: `story.smark` has `story::Story`, and `swap.job` has `swap::run`.
///
/// ```no_run
/// scrapec_compiler::compile(["swap.job", "patterns"]).unwrap();
/// ```
pub fn compile(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
    Config::new().compile(paths)
}

/// [`compile`], with settings.
///
/// ```no_run
/// scrapec_compiler::Config::new().derive("serde::Deserialize").out_dir("src/generated").compile(["patterns"]).unwrap();
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    derives: Vec<String>,
    out_dir: Option<PathBuf>,
    crate_path: Option<String>,
}

impl Config {
    /// The default settings.
    pub fn new() -> Config {
        Config::default()
    }

    /// Adds a derive, such as `serde::Deserialize`, to every result and row type.
    #[must_use]
    pub fn derive(mut self, path: impl Into<String>) -> Config {
        self.derives.push(path.into());
        self
    }

    /// Writes `scrapec.rs` to this folder, and not to `OUT_DIR`. Bring it in with `include!`.
    #[must_use]
    pub fn out_dir(mut self, folder: impl Into<PathBuf>) -> Config {
        self.out_dir = Some(folder.into());
        self
    }

    /// Sets the path of the crate `scrapec`, if the dependency is renamed.
    #[must_use]
    pub fn crate_path(mut self, path: impl Into<String>) -> Config {
        self.crate_path = Some(path.into());
        self
    }

    /// Compiles the files, or gives the mistakes of them all.
    pub fn compile(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
        println!("cargo::rerun-if-env-changed={}", Limits::VARIABLE);
        limits::from_environment(|| self.compile_within_limits(paths)).map_err(Error::new)?
    }

    fn compile_within_limits(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
        let scrapec = rust_path(self.crate_path.as_deref().unwrap_or("::scrapec"))?;
        let derives: Vec<_> = self.derives.iter().map(|path| rust_path(path)).collect::<Result<_, _>>()?;
        let (mut files, mut errors) = (Vec::new(), Vec::new());
        for path in paths {
            watch(path.as_ref());
            errors.extend(add_files(path.as_ref(), &mut files).err());
        }

        let (mut modules, mut code) = (HashMap::new(), TokenStream::new());
        for path in &files {
            let stem = Source::stem_of(path);
            let module = emit::module_name(&stem);
            match modules.insert(module.clone(), path) {
                Some(earlier) if earlier == path => continue,
                Some(earlier) => errors.push(Error::same_name(earlier, path, &module.to_string())),
                None => {}
            }
            let target = Target {
                scrapec: scrapec.clone(),
                derives: derives.clone(),
                ..Target::public(emit::type_name(&stem))
            };
            match Planned::read(path).and_then(|planned| planned.check_compilable().map(|()| planned)) {
                Ok(Planned::Pattern(plan)) => {
                    let (doc, items) = (format!(" The pattern `{stem:?}`."), emit::items(&plan, &target));
                    code.extend(quote!(#[doc = #doc] pub mod #module { #items }));
                }
                Ok(Planned::Job(job)) => {
                    job.pattern_file.as_deref().map(watch);
                    code.extend(emit::job::module(&job, &module, &target));
                }
                Err(error) => errors.push(error),
            }
        }
        let mut errors = errors.into_iter();
        errors.next().map_or_else(|| self.write(&emit::pretty(code)), |first| Err(first.followed_by(errors)))
    }

    fn write(&self, code: &str) -> Result<(), Error> {
        let folder = self.out_dir.clone().or_else(|| env::var_os("OUT_DIR").map(PathBuf::from));
        let folder = folder
            .ok_or_else(|| Error::new("OUT_DIR is not set: call this from build.rs, or give `out_dir`"))?;
        let path = folder.join("scrapec.rs");
        write_if_changed(&path, code)
            .map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
    }
}

/// Writes a file, and any folder that it needs, unless it is up to date. Cargo rebuilds whatever has a newer file.
#[doc(hidden)]
pub fn write_if_changed(path: &Path, text: &str) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text))
}

/// For a folder, Cargo watches all that is in it.
fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", Source::file_of(path).display());
}

fn rust_path(text: &str) -> Result<TokenStream, Error> {
    let path =
        syn::parse_str::<syn::Path>(text).map_err(|_| Error::new(format!("`{text}` is not a Rust path")))?;
    Ok(path.into_token_stream())
}

/// Adds `path`, or if it is a folder the patterns and jobs in it and below, by name.
fn add_files(path: &Path, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let count = files.len();
    let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in walkdir::WalkDir::new(path)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| Error::new(format!("cannot read {}: {error}", path.display())))?;
        if entry.file_type().is_file() && Language::of_file(entry.path()).is_some() {
            watch(entry.path());
            files.push(entry.into_path());
        }
    }
    match files.len() > count {
        true => Ok(()),
        false => Err(Error::new(format!("the folder {} has no pattern or job file", path.display()))),
    }
}
