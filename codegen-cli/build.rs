//! Packs the library's sources and lockfile into the program, so that `scrapec build` needs no checkout.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml_edit::{Array, DocumentMut, value};
use walkdir::WalkDir;

const MEMBERS: [&str; 7] = ["command", "compiler", "interpreter", "job", "macros", "pipeline", "runtime"];

fn main() -> Result<(), Box<dyn Error>> {
    // A package holds only its own folder, so `library` has links that `cargo package` turns into
    // copies. Cargo would leave out a folder with a `Cargo.toml`. Git on Windows may make no links.
    let own = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let (root, manifest, lockfile) = match own.join("library/src").is_dir() {
        true => (own.join("library"), "manifest.toml", "lockfile.toml"),
        false => (own.join(".."), "Cargo.toml", "Cargo.lock"),
    };
    let watched = |name: &Path| {
        println!("cargo::rerun-if-changed={}", root.join(name).display());
        root.join(name)
    };
    let mut table = String::from("&[\n");
    let mut add =
        |name: &Path, text: String| writeln!(table, "({:?}, {text:?}),", name.display().to_string());
    add(Path::new("Cargo.lock"), fs::read_to_string(watched(Path::new(lockfile)))?)?;
    for folder in [""].into_iter().chain(MEMBERS).map(Path::new) {
        add(
            &folder.join("Cargo.toml"),
            library_only(&fs::read_to_string(watched(&folder.join(manifest)))?)?,
        )?;
        for entry in WalkDir::new(watched(&folder.join("src"))).sort_by_file_name() {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension == "rs" || extension == "pest") {
                add(entry.path().strip_prefix(&root)?, fs::read_to_string(entry.path())?)?;
            }
        }
    }
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("sources.rs"), table + "]")?;
    Ok(())
}

/// A manifest without the parts whose files are not packed.
fn library_only(manifest: &str) -> Result<String, Box<dyn Error>> {
    let mut manifest: DocumentMut = manifest.parse()?;
    for table in ["dev-dependencies", "test", "bench", "example", "profile"] {
        manifest.remove(table);
    }
    if let Some(workspace) = manifest.get_mut("workspace").and_then(|item| item.as_table_mut()) {
        workspace["members"] = value(Array::from_iter(MEMBERS));
        workspace.remove("default-members");
    }
    Ok(manifest.to_string())
}
