//! How a job fetches its pages, where that should be as `run` and `crawl` do.

use std::fs;

use tempfile::TempDir;

use crate::server::{Server, reply};
use crate::{SCRAPEC, folder, run};

const TREE: &str = "TreeImportSelector\nMapping_Name_0 = Next\nMapping_Position_0 = */a@href";
const PATTERN: &str = "PatternImportSelector\nPattern = p.smark";

fn job(importer: &str, selector: &str) -> String {
    format!(
        "[Importer]\ntype = {importer}\n[Import Selector]\ntype = {selector}\n\
         [Exporter]\ntype = FileExporter\ntarget = out\n[Export Style]\ntype = JsonLinesExportStyle\n"
    )
}

fn paged(server: &Server, selector: &str) -> TempDir {
    let job = job(&format!("PagedUrlImporter\nSourceUrl = {}", server.url("/list/1")), selector);
    folder(&[("a.job", job.as_bytes()), ("p.smark", b"<a href='{{ Next }}'></a>")])
}

#[test]
fn next_is_resolved_against_the_base_of_its_page() {
    let csv = "CsvImportSelector\nseparator = ,\nmapping_0 = Next";
    for (selector, first, next) in [
        (TREE, "<base href='/shop/'><a href=2>", Some("/shop/2")),
        (PATTERN, "<BASE href='../'><a href=2>", Some("/2")),
        (TREE, "<!-- <base href='/shop/'> --><a href=2>", Some("/list/2")),
        (TREE, "<base href='/shop/'><a href='#'>", None),
        (TREE, r#"{"snippet": "<base href='/shop/'><a href=2>"}"#, Some("/list/2")),
        (csv, "2,<base href='/shop/'>", Some("/list/2")),
    ] {
        let server = Server::start(move |request| {
            reply(200, &[], if request.target == "/list/1" { first } else { "" })
        });
        let (status, _, errors) = run(SCRAPEC, &paged(&server, selector), "run a.job");
        assert_eq!(status, 0, "{errors}");
        assert_eq!(server.requests().get(1).map(|request| request.target.as_str()), next, "{first}");
    }
}

#[test]
fn a_failed_job_saves_its_cookies() {
    let server = Server::start(|request| match request.target.as_str() {
        "/list/1" => reply(200, &["Set-Cookie: session=renewed"], "<a href=2>"),
        _ => reply(404, &[], ""),
    });
    let folder = paged(&server, TREE);
    assert_eq!(run(SCRAPEC, &folder, "run a.job --cookie-jar jar").0, 1);
    assert!(fs::read_to_string(folder.path().join("jar")).unwrap().contains("renewed"));
}

#[test]
fn max_body_counts_even_at_the_default_of_other_commands() {
    let server = Server::start(|_| reply(200, &[], vec![b' '; (64 << 20) + 1]));
    let (status, _, errors) = run(SCRAPEC, &paged(&server, TREE), "run a.job --max-body 64M");
    assert!(status == 1 && errors.contains("over the limit of 67108864 bytes"), "{errors}");
}

#[test]
fn the_base_url_and_the_origin_name_their_host_and_keep_their_password() {
    let server = Server::start(|_| reply(200, &[], "<h1>Larch</h1>"));
    let (job, page) =
        (job("FileImporter\nFileName = page", PATTERN), format!("<a href='{}'>", server.url("/1")));
    let pattern = b"<a href='{@ <h1>{{ name }}</h1> @}'></a><img src='{{ image|abs }}'>";
    let page = page + "</a><img src=i>";
    let folder = folder(&[("a.job", job.as_bytes()), ("page", page.as_bytes()), ("p.smark", pattern)]);
    for option in ["--base-url", "--origin"] {
        let url = server.url_as("ada:hunter2@127.0.0.1", "/");
        let (status, _, errors) = run(SCRAPEC, &folder, &format!("run a.job {option} {url}"));
        assert_eq!(status, 0, "{errors}");
        let rows = fs::read_to_string(folder.path().join("out")).unwrap();
        assert!(rows.contains("Larch") && !rows.contains("hunter2"), "{rows}");
        assert!(server.last().header("authorization").is_some());
    }
    assert_eq!(run(SCRAPEC, &folder, "run a.job --base-url shop.example").0, 2);
}
