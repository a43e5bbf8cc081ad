//! The browser rule, and its tape read as a tree.

mod axes;
#[path = "../checks/mod.rs"]
mod checks;
mod hostile;
mod html5lib;
mod parts;
mod reference;
mod values;

use std::path::PathBuf;

use checks::{outline, soup};
use scrapec_runtime::{Context, Error, Node, Page, Reading, TreeRule, dom};

fn try_open(html: &str) -> Result<Page<'_>, Error> {
    Page::open(html.into(), Reading { tree: TreeRule::Browser, ..Reading::default() }, &Context::default())
}

fn open(html: &str) -> Page<'_> {
    try_open(html).unwrap()
}

fn markup(node: Node, page: &Page<'_>) -> String {
    let mut markup = String::new();
    dom::push_markup(node, &mut markup, page);
    markup
}

/// The files in a folder of the outside data that `variable` names.
fn files(variable: &str, folder: &str, extension: &str) -> Vec<PathBuf> {
    let root = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    let paths =
        std::fs::read_dir(PathBuf::from(root).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}
