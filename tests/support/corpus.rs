//! The real pages that ignored tests run on.

use std::path::PathBuf;
use std::{env, fs};

/// Every file in `html/` of `SCRAPEC_CORPUS`.
pub fn pages() -> Vec<Vec<u8>> {
    let folder = PathBuf::from(env::var_os("SCRAPEC_CORPUS").expect("SCRAPEC_CORPUS names the corpus"));
    let files = fs::read_dir(folder.join("html")).unwrap();
    let pages: Vec<_> = files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
    assert!(!pages.is_empty(), "the corpus has no pages");
    pages
}
