use std::fs;

use super::{PAGE, assert_has, tree_job, with_pages};
use crate::{SCRAPEC, run};

const QUERY: &[u8] =
    br#"{ name `css("h1")` price `css(".price");number()` links `css("a")` [{ url `attr("href")` }] }"#;

fn shop(change: impl Fn(usize, String) -> String) -> Vec<String> {
    (0..10).map(|index| change(index, PAGE.replace("Larch", &format!("Tree {index}")))).collect()
}

fn words(line: &str) -> String {
    Vec::from_iter(line.split_whitespace()).join(" ")
}

#[test]
fn the_table_counts_each_field() {
    let pages = shop(|index, page| match index {
        0 => page.replace("12.50", "ask"),
        1 => page.replace("price", "cost"),
        2 => page + "<h1>!</h1><a>x</a>",
        _ => page,
    });
    let (status, out, errors) =
        run(SCRAPEC, &with_pages(&[("p.gq", QUERY)], &pages), "check p.gq --against pages");
    assert_eq!((status, errors.as_str()), (0, ""));
    let expected = [
        "10 pages, of which the pattern matches 10",
        "",
        "field filled not converted several nodes examples",
        r#"name 10/10 (100%) 0 1 "Tree 0", "Tree 1", "Tree 2!""#,
        "price 8/10 (80%) 1 0 12.5",
        "links 10/10 (100%) 0 0 11 items",
        r#"links.url 10/11 (90%) 0 0 "/larch""#,
    ];
    assert_eq!(Vec::from_iter(out.lines().map(words)), expected);
}

#[test]
fn every_language_is_counted() {
    let data_def = br#"{"data": {"iter": [{"key-path": [{"tag": "html"}, {"tag": "body"}, {"tag": "div"}],
        "values": [[{"tag": "span", "type": "float"}]]}]}, "values": {"price": {"varid": 1}}}"#;
    let job = tree_job(&[("price", "*/span")]);
    let files = [
        ("p.smark", &b"<span>{{ price|float }}</span>"[..]),
        ("p.json", data_def),
        ("p.job", job.as_bytes()),
    ];
    let pages =
        [PAGE.replace("12.50", "ask"), PAGE.replace("<p>", "<span>1</span><p>"), PAGE.replace("span", "b")];
    let folder = with_pages(&files, &pages);
    for (pattern, row) in [
        ("p.smark", "price 1/3 (33%) 1 1"),
        ("p.json", "price 2/3 (66%) 1 1"),
        ("p.job", "price 2/3 (66%) 0 0 3 items"),
    ] {
        assert_has(&words(&run(SCRAPEC, &folder, &format!("check {pattern} --against pages")).1), &[row]);
    }
}

/// The exit status and the errors of checking `later` pages against a baseline of `earlier` ones.
fn compared(earlier: &[String], later: &[String], options: &str) -> (i32, String) {
    let before = with_pages(&[("p.gq", QUERY)], earlier);
    assert_eq!(run(SCRAPEC, &before, "check p.gq --against pages --save base").0, 0);
    let saved = fs::read(before.path().join("base")).unwrap();
    let after = with_pages(&[("p.gq", QUERY), ("base", &saved)], later);
    let (status, _, errors) =
        run(SCRAPEC, &after, &format!("check p.gq --against pages --baseline base{options}"));
    assert!(
        status == 0 || fs::read(after.path().join("base")).unwrap() == saved,
        "the baseline was replaced"
    );
    (status, errors)
}

#[test]
fn a_baseline_fails_when_a_field_falls_away() {
    let without_price =
        |count| shop(|index, page| if index < count { page.replace("price", "cost") } else { page });
    let (status, errors) = compared(&without_price(0), &without_price(2), " --save base");
    assert_eq!(status, 1);
    assert_has(
        &errors,
        &["`price` is filled in 8/10 (80%), and was 10/10 (100%); see pages/000.html", "--on PAGE"],
    );
    assert!(!errors.contains("`name`"), "{errors}");

    for (before, after, options, status) in
        [(0, 1, "", 0), (0, 1, " --tolerance 0", 1), (5, 7, "", 0), (9, 10, "", 1), (10, 0, "", 0)]
    {
        assert_eq!(
            compared(&without_price(before), &without_price(after), options).0,
            status,
            "{before} {after}"
        );
    }
    let (status, errors) = compared(&without_price(0), &shop(|_, page| page.replace("12.50", "ask")), "");
    assert!(status == 1 && errors.contains("`price` is not converted in 10/10"), "{errors}");
}

#[test]
fn a_baseline_without_a_version_opens_and_a_newer_one_is_refused() {
    let unnumbered = include_bytes!("../samples/baseline.json");
    let pages = shop(|index, page| if index < 2 { page.replace("price", "cost") } else { page });
    let folder = with_pages(&[("p.gq", QUERY), ("old", unnumbered)], &pages);
    let check = |options| run(SCRAPEC, &folder, &format!("check p.gq --against pages {options}"));
    let (status, _, errors) = check("--baseline old");
    assert!(status == 1 && errors.contains("8/10 (80%), and was 10/10"), "{errors}");

    assert_eq!((check("--save new").0, check("--baseline new").0), (0, 0));
    let file = folder.path().join("new");
    let newer = fs::read_to_string(&file).unwrap().replace(r#""version": 1"#, r#""version": 2"#);
    fs::write(&file, &newer).unwrap();
    let (status, _, errors) = check("--baseline new --save new");
    assert!(status == 2 && errors.contains("format version 2, which needs a newer scrapec"), "{errors}");
    assert_eq!(fs::read_to_string(&file).unwrap(), newer);
}

#[test]
fn bad_input_says_what_to_do() {
    let folder = with_pages(&[("p.gq", QUERY), ("page", PAGE.as_bytes())], &[]);
    for (arguments, expected, message) in [
        ("--against page --baseline base", 2, "`scrapec check p.gq --against PAGES --save base`"),
        ("--against page --baseline page", 2, "page is not a baseline; make one"),
        ("--against pages --save base", 1, "save some of the site's pages in a folder"),
        ("--against page missing", 1, "1 input could not be read"),
        ("p.gq --against page", 2, "one pattern at a time"),
        ("--against page --html ./page", 2, "would overwrite the page page"),
        ("--against page --save p.gq", 2, "would overwrite the pattern"),
    ] {
        let (status, _, errors) = run(SCRAPEC, &folder, &format!("check p.gq {arguments}"));
        assert!(status == expected && errors.contains(message), "{arguments}: {status} {errors}");
    }
    assert!(!folder.path().join("base").exists());
}

#[test]
fn the_report_marks_captures_and_holds_none_of_a_pages_markup() {
    let folder = with_pages(&[("p.gq", QUERY)], &[super::browser::active_page(1)]);
    for _ in 0..2 {
        let (status, out, _) = run(SCRAPEC, &folder, "check p.gq --against pages --html pages/report.html");
        assert!(status == 0 && out.starts_with("1 page,"), "{out}");
    }
    let report = fs::read_to_string(folder.path().join("pages/report.html")).unwrap();
    assert_has(&report, &[r#"data-new="price">12.50</mark>"#, r#"data-new="links.url">/larch</mark>"#]);
    let own =
        "!doctype html head meta title style body h1 p table tr th td span details summary pre div code mark";
    for tag in report.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0) {
        let name = tag.trim_start_matches('/').split(' ').next().unwrap();
        assert!(own.split(' ').any(|own| own == name) && !tag.contains("127.0.0.1"), "<{tag}>");
    }
}
