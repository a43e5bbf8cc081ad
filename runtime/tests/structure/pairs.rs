//! Labelled values as one object.

use scrapec_runtime::{Error, json, structure};

use crate::{metered, numbered, open, select, spelled};

fn pairs(names: &str, html: &str) -> String {
    let page = open(html);
    spelled(&structure::pairs(select(names, &page), &page))
}

#[test]
fn each_term_of_a_group_gets_its_descriptions() {
    let html = "<dl><dd>stray<dt>A<dt>B<dd>1<dd> 2 <b>m</b></dd><div><dt>C</div><div><dd>3</div><dt>D</dl>";
    for names in ["", "dl", "dt dd", "dl dd"] {
        assert_eq!(pairs(names, html), "{'A':['1','2 m'],'B':['1','2 m'],'C':'3'}");
    }
    assert_eq!(pairs("p", html), "{}");
}

#[test]
fn each_list_has_its_own_groups() {
    assert_eq!(pairs("", "<dl><dt>A</dl><dl><dd>1<dt>B<dd>2</dl>"), "{'B':'2'}");
    assert_eq!(pairs("", "<dl><dt>A<dd><dl><dt>B<dd>1</dl><dd>2</dl>"), "{'A':['B 1','2'],'B':'1'}");
}

#[test]
fn only_rows_of_two_cells_count() {
    let html =
        "<table><th colspan=2>T<tr><th>A<td>1<tr><td>B<td>2<td>3<tr><td><table><td>C<td></table></table>";
    assert_eq!(pairs("", html), "{'A':'1','C':''}");
    assert_eq!(pairs("tr", html), "{'A':'1','C':''}");
}

#[test]
fn keys_lose_one_colon_and_the_first_counts() {
    let html = "<dl><dt>A&nbsp;: <dd>1<dt>B::<dd>2</dl><table><td>A<td>3</table>";
    assert_eq!(pairs("", html), "{'A':'1','B:':'2'}");
}

#[test]
fn work_is_bounded() {
    let count = |html: String| {
        metered(&html, |page| json::members(&structure::pairs(select("", page), page)).count())
    };
    assert_eq!(count(numbered(50_000, |key| format!("<dt>{key}<dd>a"))), Ok(50_000));
    assert_eq!(count("<dl>".repeat(100_000) + "<dt>a<dd>b"), Ok(1));
    let shared = numbered(5000, |key| format!("<dt>{key}")) + "<dd>" + &"a".repeat(100_000);
    assert_eq!(count(shared), Err(Error::TooManySteps));
}
