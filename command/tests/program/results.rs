use scrapec_command::program::{self, RunOptions};

use crate::patterns;
use crate::sandbox::Sandbox;
use crate::warcs::{DATE, page};

crate::tests! {
    the_summary_counts_pages_and_empty_fields,
    empty_pages_can_be_left_out,
    a_required_field_fails_a_page,
    too_many_errors_leave_the_old_file,
    records_get_a_line_each,
    a_tables_records_have_their_page,
    typed_rows_give_the_file_that_a_spool_gives,
    rust_code_needs_no_command_line,
}

const FULL: &str = r#"{"title":"a \"[b","links":[{"url":"/1","text":""},{"url":"/2","text":"two"}]}"#;
const BLANK: &str = r#"{"title":"","links":[{"url":null}]}"#;

fn shop() -> Sandbox {
    Sandbox::new(&[("d/1", FULL), ("d/2", BLANK), ("d/3", "nothing"), ("zero", r#"{"title":0}"#)])
}

fn the_summary_counts_pages_and_empty_fields() {
    let lines = format!("{FULL}\n{BLANK}\nnull\n");
    shop().json("d").expect(0, &lines, "");
    let outcome = shop().json("d missing");
    outcome.expect(1, &lines, "4 pages in ");
    let counts = " s: 2 extracted, 1 with no match, 1 failed\n  failed: unreadable (1)\n  \
        empty: title in 1 of 2, links in 1 of 2, links.url in 1 of 3, links.text in 2 of 3\n";
    assert!(outcome.stderr.ends_with(counts), "{}", outcome.stderr);
    shop().json("d --summary").expect(0, &lines, "3 pages");
}

fn empty_pages_can_be_left_out() {
    shop().json("d zero --skip-empty --summary").expect(
        0,
        &format!("{FULL}\n{{\"title\":0}}\n"),
        "2 left out as empty",
    );
}

fn a_required_field_fails_a_page() {
    for field in ["title", "links", "links.text"] {
        let outcome = shop().json(&format!("d --require {field}"));
        outcome.expect(1, &format!("{FULL}\n"), &format!("failed: no {field} (2)"));
    }
    shop().json("d --require text").expect(2, "", "the pattern has: title, links, links.url, links.text");
    shop().json("d/2 --records --require text").expect(1, "", "d/2: the required field `text` is empty");
}

fn too_many_errors_leave_the_old_file() {
    let sandbox = Sandbox::new(&[("a", "A"), ("bad", "fail"), ("out", "old")]);
    sandbox.run("a bad bad a --max-errors 1 -o out").expect(1, "", "stopped after 2 failures");
    assert_eq!(sandbox.read("out"), "old");
    sandbox.run("a bad a --max-errors 1").expect(1, "\"A\"\n\"A\"\n", "1 failed");
}

fn records_get_a_line_each() {
    let lines = "{\"url\":\"/1\",\"text\":\"\"}\n{\"url\":\"/2\",\"text\":\"two\"}\n{\"url\":null}\n";
    shop().json("--records d zero").expect(0, lines, "");
    shop().json("d --records=links").expect(0, lines, "");
    shop().json("d/2 --records --with-source").expect(
        0,
        "{\"source\":\"d/2\",\"data\":{\"url\":null}}\n",
        "",
    );
    shop().json("d --records=title").expect(2, "", "the pattern has: links");
}

fn a_tables_records_have_their_page() {
    let sandbox = Sandbox::holding("a", page(r#"{"title":"T","links":[{"url":"u","text":"t"}]}"#));
    sandbox.json("a -q --records -o out.csv").expect(0, "", "");
    let table: Vec<_> = sandbox.read("out.csv").lines().map(str::to_owned).collect();
    assert_eq!(table, ["source,time,title,url,text".to_owned(), format!("http://shop.test/,{DATE},T,u,t")]);
}

/// With a state, rows pass through its spool as JSON, and without one they do not.
fn typed_rows_give_the_file_that_a_spool_gives() {
    let odd = r#"{"links":[{"text":"=1,\"\n\u0001é","url":[1.5,{"a":null}],"more":1},null,7],"title":true}"#;
    let many = format!(r#"{{"title":"T","links":[{}{{}}]}}"#, r#"{"url":"u","text":-2},"#.repeat(700));
    let pages = [FULL, BLANK, "nothing", odd, &many, &format!("{FULL}\n{odd}\n{BLANK}")];
    let sandbox = Sandbox::holding("a", pages.map(page).concat());
    for (index, options) in ["", "--records", "--with-source", "--records --with-source"].iter().enumerate() {
        for ending in ["csv", "parquet"] {
            let file = |name: &str, more: &str| {
                sandbox.json(&format!("a -q {options} -o {name}.{ending} {more}")).expect(0, "", "");
                std::fs::read(sandbox.path(&format!("{name}.{ending}"))).unwrap()
            };
            let spooled = file("spooled", &format!("--state {ending}{index}"));
            assert!(file("typed", "") == spooled, "{options} {ending}");
        }
    }
    assert_eq!(sandbox.read("typed.csv").matches(",T,u,-2\n").count(), 700);
}

fn rust_code_needs_no_command_line() {
    let sandbox = Sandbox::holding("a", [page("four"), page("three")].concat());
    let mut options = RunOptions { inputs: vec![sandbox.path("a")], ..RunOptions::default() };
    options.common.quiet = true;
    let mut lines = Vec::new();
    let summary = program::run_with(&patterns::length, options, |line| lines.push(line.to_vec())).unwrap();
    assert_eq!((lines, summary.pages, summary.failures()), (vec![b"4".to_vec(), b"5".to_vec()], 2, 0));
}
