//! Runs the fenced blocks of the README and of `docs`, and those that rustdoc only compiles.
//! Each page has a scratch folder, and its blocks go in order, with the Rust last.
//!
//! | Fence | The block |
//! |---|---|
//! | `sh` | Must succeed. `prelude.sh` lists the commands that are passed over |
//! | `console` | Must print what it shows, and fail if that is an error |
//! | `rust`, `no_run` | Is compiled by `build.rs`, and must succeed |
//! | Any language, and a file of the repository | Must be a part of that file |
//! | Any language, and another file name | Is saved, and checked if it is a pattern or job. `wrong.*` is not checked |
//! | `toml` | Must name only crates and features that exist |
//! | `text` | Is a figure, with nothing to run |

mod pages;
mod rust;
#[path = "../../../pipeline/tests/support/server.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod server;
mod shell;
mod site;

use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use pages::{Block, Page, ROOT};
use scrapec::Language;
use shell::Shell;

fn main() -> ExitCode {
    if let Ok(page) = env::var("RUST_EXAMPLES_OF") {
        rust::run(&page);
        return ExitCode::SUCCESS;
    }
    let stock = Arc::new(LazyLock::new(|| Shell::stocked(site::start().url(""))));
    let trials = pages::all().into_iter().map(|page| {
        let stock = stock.clone();
        Trial::test(page.name.clone(), move || try_page(&page, &stock.copy()))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn try_page(page: &Page, shell: &Shell) -> Result<(), Failed> {
    let mut problems = broken_links(page);
    for block in &page.blocks {
        problems.extend(try_block(block, shell).err().map(|why| format!("line {}: {why}", block.line)));
    }
    if page.blocks.iter().any(Block::is_rust_example) {
        problems.extend(shell.run(&format!("RUST_EXAMPLES_OF={} \"$THIS_TEST\"", page.name)).err());
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.join("\n").into()) }
}

fn try_block(block: &Block, shell: &Shell) -> Result<(), String> {
    match (block.language.as_str(), &block.file) {
        (_, Some(name)) => match fs::read_to_string(Path::new(ROOT).join(name)) {
            Ok(whole) if whole.contains(&block.text) => Ok(()),
            Ok(_) => Err(format!("this is not in {name}")),
            Err(_) => save(name, &block.text, shell),
        },
        ("sh", _) => shell.run(&block.text).map(drop),
        ("console", _) => shell.replay(&block.text),
        ("toml", _) => check_dependencies(&block.text),
        ("rust" | "no_run" | "text", _) => Ok(()),
        (other, _) => Err(format!("there is no way to run a block of `{other}`; give it a file name")),
    }
}

fn save(name: &str, text: &str, shell: &Shell) -> Result<(), String> {
    shell.write(name, text);
    let is_document = name.ends_with(".json") && !text.contains("\"data\"");
    if Language::of_file(Path::new(name)).is_none() || is_document || name.starts_with("wrong.") {
        return Ok(());
    }
    shell.run(&format!("scrapec check {name}")).map(drop)
}

fn check_dependencies(table: &str) -> Result<(), String> {
    let manifest = fs::read_to_string(format!("{ROOT}/Cargo.toml")).unwrap();
    let exists = |string: &&str| match string.strip_prefix("../scrapec") {
        Some(folder) => Path::new(&format!("{ROOT}{folder}/Cargo.toml")).exists(),
        None => manifest.contains(&format!("\n{string} = [")),
    };
    let unknown = table.split('"').skip(1).step_by(2).find(|string| !exists(string));
    unknown.map_or(Ok(()), |string| Err(format!("`{string}` is neither a crate's folder nor a feature")))
}

fn broken_links(page: &Page) -> Vec<String> {
    let path = Path::new(ROOT).join(&page.name);
    let prose: String = page.text.split("```").step_by(2).collect();
    let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let works = |link: &str| {
        let (file, heading) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
        let has_heading = |text: String| text.lines().filter_map(anchor).any(|anchor| anchor == heading);
        target.exists() && (heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading))
    };
    let broken = links.filter(|link| !link.contains("://") && !works(link));
    broken.map(|link| format!("broken link: {link}")).collect()
}

fn anchor(line: &str) -> Option<String> {
    let heading = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(heading.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""))
}
