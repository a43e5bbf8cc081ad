//! The cache's stored form. The first release wrote `samples/cache`, from a redirect and two pages.

use std::fs;
use std::path::Path;

use super::TO_FILE;
use crate::{SCRAPEC, folder, run};

#[test]
fn a_job_runs_from_the_first_releases_cache_with_no_server() {
    let job = format!(
        "[Importer]\ntype = PagedUrlImporter\nSourceUrl = http://shop.invalid/trees\n[Import Selector]\n\
         type = TreeImportSelector\nMapping_Name_0 = tree\nMapping_Position_0 = h1\n\
         Mapping_Name_1 = Next\nMapping_Position_1 = a@href\n{TO_FILE}"
    );
    let folder = folder(&[("a.job", job.as_bytes())]);
    let cache = folder.path().join("cache");
    fs::create_dir(&cache).unwrap();
    for entry in
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/commands/samples/cache").read_dir().unwrap()
    {
        let entry = entry.unwrap();
        fs::copy(entry.path(), cache.join(entry.file_name())).unwrap();
    }
    let (status, _, errors) = run(SCRAPEC, &folder, "run a.job");
    assert!(status == 0 && errors.contains("2 pages came from the cache"), "{errors}");
    assert_eq!(
        fs::read_to_string(folder.path().join("out")).unwrap(),
        "{\"tree\":\"Лиственница\",\"Next\":\"list?page=2\"}\n{\"tree\":\"Mélèze\"}\n"
    );
}
