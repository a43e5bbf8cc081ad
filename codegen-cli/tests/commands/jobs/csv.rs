//! CSV as people save it, and the options that jobs and runs share for writing it.

use std::fs;

use crate::{SCRAPEC, folder, run};

fn job(separator: &str) -> String {
    format!(
        "[Importer]\ntype = FileImporter\nFileName = in\n[Import Selector]\ntype = CsvImportSelector\n\
         separator = {separator}\nmapping_0 = a\nmapping_1 = b\n[Exporter]\ntype = FileExporter\ntarget = out.csv\n\
         [Export Style]\ntype = CsvExportStyle\nseparator = /\nmapping_0 = a\nmapping_1 = b\n"
    )
}

/// The target's text, if there is one, and the messages.
fn imported(separator: &str, text: &str) -> (Option<String>, String) {
    let folder = folder(&[("a.job", job(separator).as_bytes()), ("in", text.as_bytes())]);
    let (status, _, errors) = run(SCRAPEC, &folder, "run a.job");
    let target = fs::read_to_string(folder.path().join("out.csv")).ok();
    assert_eq!(status, i32::from(target.is_none()), "{errors}");
    (target, errors)
}

#[test]
fn a_local_file_needs_no_session() {
    let folder = folder(&[("a.job", job(",").as_bytes()), ("in", b"a,b"), ("jar", b"no cookie file")]);
    let (status, _, errors) = run(SCRAPEC, &folder, "run a.job --cookie-jar jar");
    assert_eq!(status, 0, "{errors}");
}

#[test]
fn any_line_end_and_a_sep_line_are_read() {
    for (separator, text, rows) in [
        (",", "a,b\r\rc\r\n\n\"d\"\re,\r", "a/b\n\nc/\n\nd/\ne/\n"),
        (r"\s*;", "\u{feff}sep=;\ra ;b\r", "a/b\n"),
        (r"\t", "sep=\t\r\na\tb", "a/b\n"),
        (",", "sep=,,\nsep=\n", "sep=/\nsep=/\n"),
        (",", "a;b,c\nd;e,f\n", "a;b/c\nd;e/f\n"),
        (",", "\"a;b\"\n", "a;b/\n"),
    ] {
        assert_eq!(imported(separator, text), (Some(rows.to_owned()), String::new()), "{text:?}");
    }
}

#[test]
fn a_crlf_is_one_line_end_wherever_a_chunk_ends() {
    for (separator, padding) in
        [",", "[,;]"].into_iter().flat_map(|one| (0..5).map(move |count| (one, count)))
    {
        let text = "x".repeat(padding) + &"a,b\r\n".repeat(14_000);
        assert!(imported(separator, &text).0 == Some(text.replace(",b\r", "/b")), "{separator} {padding}");
    }
}

#[test]
fn a_wrong_separator_is_named() {
    let (late, long) = ("a;b\n\n".repeat(20) + "c,d\n", format!("{};b\n", "a".repeat(9000)).repeat(30));
    for (separator, text, message) in [
        (",", "a\tb|c\rd|e\tf;", r"all have `\t` and `|`"),
        (",", "a;\"b,\nc|\"\n \nd;e|", "all have `;`\n"),
        (r"\s*;", "a,b", "all have `,`"),
        (",", &late, "all have `;`"),
        (",", &long, "all have `;`"),
        ("||", "sep=|\na||b", "in:1: the `sep=` line says `|`"),
        (",", "sep=,\ra,b\r\nc,d\r\"e", "in:4: a quote"),
    ] {
        let (target, errors) = imported(separator, text);
        assert!(target.is_none() && errors.contains(message), "{text:.40}: {errors}");
    }
}

#[test]
fn a_doubtful_separator_gets_a_warning() {
    for (text, message) in [("Trees\na;b\n", "some have `;`"), ("tree;price\nelm;1,5\n", "all have `;`")] {
        let (target, errors) = imported(",", text);
        assert!(
            target.is_some() && errors.starts_with("warning: in: ") && errors.contains(message),
            "{errors}"
        );
    }
}

#[test]
fn jobs_and_runs_guard_the_same_cells_unless_they_are_raw() {
    let cells = ["=1", "\u{a0}@a", "\u{3000} -a", " -1,5e3", "é=1"];
    let (page, rows) = (cells.map(|cell| format!("<p title='{cell}'>")).concat(), cells.join("\n"));
    let (job, pattern) = (job("~"), br#"t `css("p")` [{ a `attr("title")` }]"#);
    let folder = folder(&[
        ("a.job", job.as_bytes()),
        ("in", rows.as_bytes()),
        ("p.gq", pattern),
        ("page", page.as_bytes()),
    ]);
    for (option, guarded) in [("", 3), (" --csv-raw", 0)] {
        for (command, target) in [("run a.job", "out.csv"), ("run p.gq page --records -o out.tsv", "out.tsv")]
        {
            assert_eq!(run(SCRAPEC, &folder, &format!("{command}{option}")).0, 0);
            let text = fs::read_to_string(folder.path().join(target)).unwrap();
            for (index, cell) in cells.iter().enumerate() {
                assert!(
                    text.contains(cell) && text.contains(&format!("'{cell}")) == (index < guarded),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn a_foreign_ending_is_refused_before_a_state_is_made() {
    let folder = folder(&[("t.smark", b"<b/>"), ("urls", b"")]);
    for command in ["run t.smark urls", "crawl t.smark --urls urls"] {
        let (status, _, errors) = run(SCRAPEC, &folder, &format!("{command} --state state -o out.xlsx"));
        assert!(status == 2 && errors.contains(".csv and .tsv"), "{errors}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
