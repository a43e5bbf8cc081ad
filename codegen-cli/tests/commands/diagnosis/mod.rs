//! `explain --on` and `check --against`.

mod browser;
mod check;
mod explain;
mod seeded;
mod typed;

use std::fs;

use tempfile::TempDir;

use crate::{SCRAPEC, folder, run};

const PAGE: &str = r#"<html><body>
<div class="product">
<h1>Larch</h1>
<span class="price">12.50</span>
<p>Stock: 4</p>
<a href="/larch">More</a>
</div>
</body></html>
"#;

/// A folder with some files, and with `pages` in its folder `pages`.
fn with_pages(files: &[(&str, &[u8])], pages: &[String]) -> TempDir {
    let folder = folder(files);
    fs::create_dir(folder.path().join("pages")).unwrap();
    for (index, page) in pages.iter().enumerate() {
        fs::write(folder.path().join(format!("pages/{index:03}.html")), page).unwrap();
    }
    folder
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// What `explain --on` prints for a pattern, which is in a file called `name`.
#[track_caller]
fn explained(name: &str, pattern: &str, page: &str) -> String {
    let folder = folder(&[(name, pattern.as_bytes()), ("page", page.as_bytes())]);
    let (status, out, errors) = run(SCRAPEC, &folder, &format!("explain {name} --on page"));
    assert_eq!((status, errors.as_str()), (0, ""), "{out}");
    out
}

/// A job that reads each of `locations` as the element of that name.
fn tree_job(locations: &[(&str, &str)]) -> String {
    let mappings = locations.iter().enumerate().map(|(index, (name, location))| {
        format!("Mapping_Name_{index} = {name}\nMapping_Position_{index} = {location}\n")
    });
    job(&format!("type = TreeImportSelector\n{}", String::from_iter(mappings)))
}

fn job(selector: &str) -> String {
    format!(
        "[Import Selector]\n{selector}[Importer]\ntype = FileImporter\nFileName = page\n\
         [Exporter]\ntype = FileExporter\ntarget = out\n\
         [Export Style]\ntype = JsonLinesExportStyle\n"
    )
}
