//! Makes one function of each page's Rust examples. A block sees what the blocks before it declare.

#[path = "src/pages.rs"]
#[allow(dead_code, reason = "the test reads the rest")]
mod pages;

use std::path::{Path, PathBuf};
use std::{env, fs};

use pages::{Block, Page, ROOT, SHOP};

fn main() {
    for path in ["README.md", "docs"].iter().chain(&pages::SOURCES) {
        println!("cargo::rerun-if-changed={ROOT}/{path}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let mut arms = String::new();
    for page in pages::all() {
        let examples = page.blocks.iter().filter(|block| block.is_rust_example());
        let body = examples.rev().fold(String::new(), |later, block| {
            format!("// {}:{}\n{}{{\n{later}}}\n", page.name, block.line, statements(block, &page, &out))
        });
        arms += &format!("{:?} => {{\n{body}}}\n", page.name);
    }
    let code = format!("match page {{\n{arms}_ => unreachable!(),\n}}");
    fs::write(out.join("examples.rs"), code).unwrap();
}

fn statements(block: &Block, page: &Page, out: &Path) -> String {
    let mut code = String::new();
    for line in block.text.lines().filter(|line| !line.starts_with("# Ok")) {
        let line = replace_literals(line, "file \"", |path| {
            let name = path.trim_start_matches("file ").trim_matches('"');
            format!("file {:?}", pattern_file(name, page, out))
        });
        code += &replace_literals(&line, &format!("\"{SHOP}"), |url| format!("on_loopback({url})"));
        code.push('\n');
    }
    // An example that is a function is called, unless it converts a field.
    for signature in block.text.lines().filter_map(|line| line.strip_prefix("fn ")) {
        let (name, parameters) = signature.split_once('(').expect("a function has parameters");
        if block.text.contains(&format!("with = {name}")) {
            continue;
        }
        let argument = if parameters.starts_with(')') { "" } else { "&scrapec::Matcher::<AnyPattern>::NEW" };
        code += &format!("{name}({argument}).unwrap();\n");
    }
    code
}

/// Replaces each stretch from `start`, which opens a string, to the string's closing quote.
fn replace_literals(line: &str, start: &str, replacement: impl Fn(&str) -> String) -> String {
    let mut pieces = line.split(start);
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (inside, after) = piece.split_once('"').expect("the string ends on its line");
        replaced += &(replacement(&format!("{start}{inside}\"")) + after);
    }
    replaced
}

/// The page's own block of that name, or else a stock file.
fn pattern_file(name: &str, page: &Page, out: &Path) -> PathBuf {
    let name = name.trim_start_matches("patterns/");
    let Some(block) = page.blocks.iter().find(|block| block.file.as_deref() == Some(name)) else {
        return Path::new(env!("CARGO_MANIFEST_DIR")).join("files").join(name);
    };
    let folder = out.join(&page.name);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), &block.text).unwrap();
    folder.join(name)
}
