//! The folder in which programs are compiled. It is kept, so that each build reuses the work of the last.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, ffi::OsString};

use serde_json::Value;
use walkdir::WalkDir;

use crate::failure::Failure;

/// The library's files, by their paths in the workspace.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

pub struct BuildFolder {
    folder: PathBuf,
    /// Keeps other builds out until the program is copied.
    _lock: File,
}

impl BuildFolder {
    /// Waits until no other build is using the folder.
    pub fn lock() -> Result<BuildFolder, Failure> {
        let named = env::var_os("SCRAPEC_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = named.or_else(|| Some(dirs::cache_dir()?.join("scrapec"))).ok_or_else(|| {
            Failure::WhileRunning(
                "there is no cache folder to build in; name one in SCRAPEC_CACHE".to_owned(),
            )
        })?;
        let open = || {
            let folder = std::path::absolute(folder.join("build"))?;
            fs::create_dir_all(&folder)?;
            let lock = File::create(folder.join("lock"))?;
            if lock.try_lock().is_err() {
                writeln!(io::stderr(), "waiting for another build in {}", folder.display())?;
                lock.lock()?;
            }
            Ok(BuildFolder { folder, _lock: lock })
        };
        open().map_err(Failure::cannot("build in SCRAPEC_CACHE,", &folder))
    }

    /// Writes the library and the program's own project.
    pub fn write_project(&self, manifest: &str, main: &str) -> Result<(), Failure> {
        // Another version may have left `name.rs` where this one has `name/mod.rs`, which Rust refuses.
        let library = self.folder.join("scrapec");
        for entry in WalkDir::new(&library).into_iter().flatten().filter(|entry| entry.file_type().is_file())
        {
            if !SOURCES.iter().any(|(name, _)| entry.path() == library.join(name)) {
                fs::remove_file(entry.path()).map_err(Failure::cannot("remove", entry.path()))?;
            }
        }
        for &(name, text) in SOURCES {
            let folder = if name == "Cargo.lock" { "program" } else { "scrapec" };
            write_if_changed(&self.folder.join(folder).join(name), text)?;
        }
        write_if_changed(&self.folder.join("program/Cargo.toml"), manifest)?;
        write_if_changed(&self.folder.join("program/src/main.rs"), main)
    }

    /// Runs Cargo, whose messages go to standard error, and gives the program that it made.
    pub fn compile(&self, debug: bool) -> Result<PathBuf, Failure> {
        let cargo = env::var_os("CARGO").unwrap_or(OsString::from("cargo"));
        let output = Command::new(cargo)
            .args(["build", "--message-format=json-render-diagnostics", "--target-dir=../target"])
            .args(["--profile", if debug { "dev" } else { "release" }])
            .current_dir(self.folder.join("program"))
            .stdin(Stdio::null())
            .stderr(Stdio::inherit())
            .output()
            .map_err(|error| {
                Failure::WhileRunning(format!(
                    "cannot run cargo: {error}; `build` needs Rust, from https://rustup.rs"
                ))
            })?;
        let mut messages =
            serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map_while(Result::ok);
        messages
            .find_map(|message| message["executable"].as_str().map(PathBuf::from))
            .filter(|_| output.status.success())
            .ok_or_else(|| {
                Failure::WhileRunning(format!("cargo could not build the program ({})", output.status))
            })
    }
}

fn write_if_changed(path: &Path, text: &str) -> Result<(), Failure> {
    scrapec_compiler::write_if_changed(path, text).map_err(Failure::cannot("write", path))
}
