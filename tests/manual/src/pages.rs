//! Finds the manual's pages and their fenced blocks.

use std::fs;
use std::path::{Path, PathBuf};

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// The site that examples fetch from.
pub const SHOP: &str = "https://shop.example";
/// Where rustdoc may have examples that need files or a server, and so are marked `no_run`.
pub const SOURCES: [&str; 6] =
    ["src", "command/src", "compiler/src", "interpreter/src", "pipeline/src", "runtime/src"];

pub struct Page {
    /// Its path in the repository.
    pub name: String,
    pub text: String,
    pub blocks: Vec<Block>,
}

pub struct Block {
    pub line: usize,
    pub language: String,
    /// The second word of the fence.
    pub file: Option<String>,
    pub text: String,
}

impl Block {
    pub fn is_rust_example(&self) -> bool {
        matches!(self.language.as_str(), "rust" | "no_run") && self.file.is_none()
    }
}

pub fn all() -> Vec<Page> {
    let mut paths = vec![Path::new(ROOT).join("README.md")];
    for folder in ["docs"].iter().chain(&SOURCES) {
        add_files(&Path::new(ROOT).join(folder), &mut paths);
    }
    paths.sort();
    paths.iter().filter_map(|path| read(path)).collect()
}

fn add_files(folder: &Path, paths: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() { add_files(&path, paths) } else { paths.push(path) }
    }
}

fn read(path: &Path) -> Option<Page> {
    let name = path.strip_prefix(ROOT).unwrap().display().to_string();
    match path.extension()?.to_str()? {
        "md" => {
            let text = fs::read_to_string(path).unwrap();
            Some(Page { name, blocks: blocks(text.lines()), text })
        }
        "rs" => {
            let source = fs::read_to_string(path).unwrap();
            let mut blocks = blocks(source.lines().map(doc_comment));
            // Rustdoc runs the others itself.
            blocks.retain(|block| !matches!(block.language.as_str(), "" | "text"));
            (!blocks.is_empty()).then_some(Page { name, blocks, text: String::new() })
        }
        _ => None,
    }
}

fn doc_comment(line: &str) -> &str {
    ["/// ", "//! "].iter().find_map(|mark| line.trim_start().strip_prefix(mark)).unwrap_or_default()
}

fn blocks<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Block> {
    let fence = |line: &'a str| line.trim_start().strip_prefix("```");
    let (mut lines, mut blocks) = (lines.zip(1..), Vec::new());
    while let Some((info, line)) = lines.find_map(|(text, line)| Some((fence(text)?, line))) {
        let mut words = info.split_whitespace().map(str::to_owned);
        let inside = lines.by_ref().take_while(|(text, _)| fence(text).is_none());
        let text = inside.flat_map(|(text, _)| [text, "\n"]).collect();
        blocks.push(Block { line, language: words.next().unwrap_or_default(), file: words.next(), text });
    }
    blocks
}
