//! Values, names and files that will not do, and pages of awkward shapes.

use std::fs;

use serde_json::json;

use super::{check, site, suggest};
use crate::folder;

#[test]
fn each_refusal_says_what_to_do_and_writes_nothing() {
    let site = site(&["<h1>European larch</h1><b class=price>112.50</b>", "<p>Closed</p>", "{\"a\": 1}"]);
    fs::create_dir(site.path().join("empty")).unwrap();
    for (arguments, fields, expected, advice) in [
        ("1 -o p.gq", &["t=Europaen Larch"][..], 1, "The nearest text is \"European larch\""),
        ("1 -o p.gq", &["t=12.50"], 1, "The nearest text is \"112.50\""),
        ("1 -o p.gq", &["t=Quince"], 1, "save the page from a browser"),
        ("1 -o p.gq", &["title"], 2, "NAME=VALUE"),
        ("1 -o p.gq", &["t= "], 2, "has no value"),
        ("1 -o p.gq", &["a-b=larch"], 2, "choose another name"),
        ("1 -o p.gq", &["__a__=larch"], 2, "choose another name"),
        ("1 -o p.smark", &["a.b=larch"], 2, "choose another name"),
        ("1 -o p.json", &["t=larch"], 2, "`.gq` or `.smark`"),
        ("1 2 -o p.gq", &["t=a", "t=b", "t=c"], 2, "once for each page"),
        ("1 2 -o p.gq", &["price=112.50"], 1, "with an empty value"),
        ("3 -o p.gq", &["a=1"], 1, "is JSON"),
        ("1 missing -o p.gq", &["t=larch"], 1, "missing"),
        ("empty -o p.gq", &["t=larch"], 1, "name the files"),
    ] {
        let (status, _, errors) = suggest(&site, arguments, fields);
        assert!(status == expected && errors.contains(advice), "{arguments} {fields:?}: {status} {errors}");
    }
    assert_eq!(fs::read_dir(site.path()).unwrap().count(), 4);
}

#[test]
fn a_page_is_never_overwritten() {
    let site = folder(&[("page.smark", b"<h1>Larch</h1>")]);
    for arguments in ["page.smark -o ./page.smark", ". -o page.smark"] {
        let (status, _, errors) = suggest(&site, arguments, &["t=Larch"]);
        assert!(status == 2 && errors.contains("would overwrite the page"), "{errors}");
    }
    assert_eq!(fs::read(site.path().join("page.smark")).unwrap(), b"<h1>Larch</h1>");
}

#[test]
fn a_page_may_be_saved_in_any_encoding() {
    let utf16 = Vec::from_iter("\u{FEFF}<h1>Café\r\nnoir</h1>".encode_utf16().flat_map(u16::to_le_bytes));
    for page in [&utf16[..], b"<meta charset=latin1><h1>Caf\xE9 noir</h1>"] {
        check(&folder(&[("1", page)]), "p.gq", "1", &["t=Café noir"], "1", &json!({"t": "Café noir"}));
    }
}

#[test]
fn deep_and_long_pages_are_no_trouble() {
    let deep = site(&[format!("{}<b class=name>Larch</b>", "<div>".repeat(10_000))]);
    check(&deep, "p.gq", "1", &["name=Larch"], "1", &json!({"name": "Larch"}));
    let long =
        site(&[String::from_iter((0..2000).map(|n| format!("<li class=row><b>Tree {n}</b><i>1</i>")))]);
    let rows = (0..2000).map(|n| json!({"name": format!("Tree {n}"), "stock": "1"})).collect();
    check(&long, "p.gq", "1", &["name=Tree 1500", "stock=1"], "1", &rows);
}
