//! Rows of tables as objects.

use scrapec_runtime::{Error, json, structure};

use crate::{metered, numbered, open, select, spelled};

fn rows_of(names: &str, html: &str) -> String {
    let page = open(html);
    spelled(&structure::table(select(names, &page), &page))
}

fn rows(content: &str) -> String {
    rows_of("", &format!("<table>{content}</table>"))
}

/// The number of rows, and of columns in the first.
fn size(content: &str) -> Result<(usize, usize), Error> {
    metered(&format!("<table>{content}"), |page| {
        let rows = structure::table(select("", page), page);
        (json::elements(&rows).count(), json::members(&json::element(&rows, 0)).count())
    })
}

#[test]
fn headings() {
    assert_eq!(rows("<caption>c</caption><thead><td>A<br>a<td>B<tbody><th>1<th>2"), "[{'A a':'1','B':'2'}]");
    assert_eq!(rows("<thead><tr></thead><tr><tr><th>A<tr><td>1"), "[{'A':'1'}]");
    assert_eq!(rows("<td>1</tbody><thead><th>A"), "[{'A':'1'}]");
    assert_eq!(rows("<td> <th>A<tr><th>r<td>1"), "[{'1':'r','A':'1'}]");
    assert_eq!(rows("<td><td><th>A"), "[{'1':'','2':'','3':'A'}]");
    assert_eq!(rows("<th>A<td><tr><th>B<th>C"), "[{'1':'A','2':''},{'1':'B','2':'C'}]");
    assert_eq!(rows("<td>"), "[{'1':''}]");
    assert_eq!(rows("<th>A"), "[]");
}

#[test]
fn keys_are_distinct_headings_and_never_repeat() {
    assert_eq!(rows("<th>A<th>B<tr><th>x<th><tr><th>A<th>y<tr><td>1<td>2"), "[{'A x':'1','B y':'2'}]");
    assert_eq!(rows("<th>A<th>A 2<th>A<th>A<tr><td>1"), "[{'A':'1','A 2':'','A 3':'','A 4':''}]");
    assert_eq!(rows("<th>2<th><tr><td>a<td>b"), "[{'2':'a','2 2':'b'}]");
    assert_eq!(rows("<th>\"<tr><td>\\"), r"[{'\'':'\\'}]");
}

#[test]
fn copies_of_the_headings_are_left_out_and_footers_come_last() {
    let headings = "<tr><th rowspan=2>A<th>B<tr><th>b";
    let content = format!("<thead>{headings}<tfoot><td>9<tbody><td>1<td>2<td>3{headings}<tr><th>A<th>C");
    assert_eq!(
        rows(&content),
        "[{'A':'1','B b':'2','3':'3'},{'A':'A','B b':'C','3':''},{'A':'9','B b':'','3':''}]"
    );
}

#[test]
fn spans() {
    let [a_b, a_c, c] = ["{'1':'a','2':'b'}", "{'1':'a','2':'c'}", "{'1':'c','2':''}"];
    for height in ["2", "0", "-0", " +2px", "99999999999999999999999"] {
        let first = format!("<td rowspan='{height}'>a<td>b");
        assert_eq!(rows(&format!("{first}<tr><td>c")), format!("[{a_b},{a_c}]"), "{height}");
        assert_eq!(rows(&format!("{first}<tbody><td>c")), format!("[{a_b},{c}]"), "{height}");
    }
    for height in ["1", "", "-2", "two"] {
        assert_eq!(rows(&format!("<td rowspan='{height}'>a<td>b<tr><td>c")), format!("[{a_b},{c}]"));
    }
    assert_eq!(rows("<td rowspan=2>a<td>b<tr><tr><td>c"), format!("[{a_b},{c}]"));
    assert_eq!(rows("<td colspan=0>a<td>b"), format!("[{a_b}]"));
    assert_eq!(
        rows("<td>a<td>b<td rowspan=2>c<tr><td>d"),
        "[{'1':'a','2':'b','3':'c'},{'1':'d','2':'','3':'c'}]"
    );
    assert_eq!(size("<td colspan=1001>"), Ok((1, 1000)));
}

#[test]
fn the_later_of_two_overlapping_cells_shows() {
    assert_eq!(
        rows("<td>a<td rowspan=3>b<tr><td colspan=2>c<tr><td>d"),
        "[{'1':'a','2':'b'},{'1':'c','2':'c'},{'1':'d','2':'b'}]"
    );
}

#[test]
fn only_the_outermost_tables_are_read() {
    let html = "<table><td><table><td>a<td>b</table></table><div><table><th>C<tr><td>c</table></div>";
    for names in ["", "table", "table div"] {
        assert_eq!(rows_of(names, html), "[{'1':'a b'},{'C':'c'}]");
    }
    assert_eq!(rows_of("td", html), "[{'1':'a','2':'b'}]");
    assert_eq!(rows_of("p", html), "[]");
}

#[test]
fn rows_directly_in_a_table_are_one_group() {
    let xml = "<?xml version='1.0'?><table><tr><td rowspan='0'>a</td></tr><tr><td>b</td></tr></table>";
    assert_eq!(rows_of("", xml), "[{'1':'a','2':''},{'1':'a','2':'b'}]");
}

#[test]
fn large_tables_are_linear() {
    assert_eq!(size(&format!("<td colspan=1000 rowspan=0>a{}", "<tr><td>".repeat(999))), Ok((1000, 1001)));
    assert_eq!(size(&format!("{}<tr><td>", "<th colspan=1000>A".repeat(100))), Ok((1, 100_000)));
    assert_eq!(
        size(&format!("{}{}", "<td rowspan=0>".repeat(20_000), "<tr>".repeat(200_000))),
        Ok((1, 20_000))
    );
    assert_eq!(size(&"<td><table>".repeat(50_000)), Ok((1, 1)));
}

#[test]
fn spans_out_of_all_proportion_run_out_of_steps() {
    let wide = "<td colspan=1000 rowspan=0>".repeat(100);
    for content in [
        format!("{wide}{}", "<tr><td>".repeat(10_000)),
        "<td colspan=1000>".repeat(5000),
        format!("<th colspan=1000>{}<tr><td>", "a".repeat(1 << 20)),
        format!("<thead>{}<tr>{wide}", numbered(10_000, |row| format!("<tr><th>{row}"))),
    ] {
        assert_eq!(size(&content), Err(Error::TooManySteps));
    }
}

#[test]
fn blank_rows_and_blank_headings_are_kept() {
    assert_eq!(rows("<thead><th></thead><th>a<tr><td>b"), "[{'1':'a'},{'1':'b'}]");
    assert_eq!(
        rows("<td>a<tr><td><img><tr><td><svg><title>b</title></svg>"),
        "[{'1':'a'},{'1':''},{'1':''}]"
    );
    assert_eq!(rows("<thead><th>A<tfoot><th>A<tbody><td>1"), "[{'A':'1'}]");
}
