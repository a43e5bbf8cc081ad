//! How the type `markdown` is spelled.

use scrapec_runtime::read::markdown;

use crate::{first, open};

fn of(name: &str, html: &str) -> String {
    let page = open(html);
    markdown(first(name, &page), "https://host.example/a/", &page).into_owned()
}

fn check(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(of("body", html), *expected, "{html}");
    }
}

#[test]
fn blocks() {
    check(&[
        ("<h2>a  b #</h2><p>c<br>d<br><br>e<hr><h3></h3>", "## a b \\#\n\nc  \nd\n\ne\n\n---"),
        ("<blockquote><p>a<blockquote>b</blockquote></blockquote>c", "> a\n>\n> > b\n\nc"),
        ("<pre><code class=language-sh>a\n\n```\n</code></pre>", "````sh\na\n\n```\n````"),
    ]);
}

#[test]
fn lists() {
    check(&[
        ("<ul><li><p>a</p><ol><li>b<li><li>c</ol><li>d<p>e</ul>", "- a\n  1. b\n  2. c\n- d\n\n  e"),
        ("<ol start=9><li>a<li>b<br>c</ol>", "9. a\n10. b  \n    c"),
        ("<ul><li>a</li><ol start=2><li>b</ol></ul>", "- a\n\n  2. b"),
    ]);
}

#[test]
fn marks() {
    check(&[
        ("a<b> b </b>c<i> </i><em>d</em><em>e</em> <i>f</i>", "a **b** c *de* *f*"),
        ("<b>Note:</b>a<i>(b)</i>c<b>!</b>d", "**Note**:a(*b*)c!d"),
        ("<b><p>a<p><i>b</i></p></b>", "**a**\n\n***b***"),
        ("<code>`a`</code> <code>b <a href=/c>*</a></code>", "`` `a` `` `b` [`*`](https://host.example/c)"),
    ]);
}

#[test]
fn links_and_images() {
    check(&[
        ("<a href=b><h2>c</h2>d</a>", "## [c](https://host.example/a/b)\n\n[d](https://host.example/a/b)"),
        ("<a href=' JavaScript:go()'>a</a> <a href=''>b</a> <a href=c></a>", "a b"),
        ("a!<a href='/b c?d e'>[f]</a>", "a\\![\\[f\\]](<https://host.example/b%20c?d e>)"),
        (
            "<a href=/(b)><img src=/c) alt=' d] '></a>",
            "[![d\\]](<https://host.example/c)>)](https://host.example/(b))",
        ),
    ]);
}

#[test]
fn tables() {
    check(&[
        (
            "<table><caption>a<tr><th>b<th>c<tr><td>d|e<p>f</table>",
            "a\n\n| b | c |\n| --- | --- |\n| d\\|e f |  |",
        ),
        (
            "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>",
            "| a | b |  |\n| --- | --- | --- |\n|  | c | d |",
        ),
        ("<table><tr><td>a<td><h1>b</h1></table>", "a\n\n# b"),
        ("<table><tr><td>a<td><table><tr><td>b<td>c</table></table>", "a\n\n| b | c |\n| --- | --- |"),
    ]);
}

#[test]
fn only_what_could_be_misread_is_escaped() {
    let plain = "-5 * 2 < a_b, C# [1] AT&T C:\\d ~3";
    check(&[
        (plain, plain),
        ("*a* _b_ &lt;i> [c](d) &amp;lt;", "\\*a\\* \\_b\\_ \\<i> \\[c\\](d) \\&lt;"),
        ("<p>1<span>. a</span><p># b<br>===<p>- c", "1\\. a\n\n\\# b  \n\\===\n\n\\- c"),
    ]);
}

#[test]
fn a_selected_element_keeps_its_own_meaning() {
    let html =
        "<h2>a</h2><ul><li>b<li>c</ul><a href=/d>e</a><pre> f</pre><img src=/g><table><td>h<td>i</table>";
    let table = "| h | i |\n| --- | --- |";
    let expected = [
        "## a",
        "- b",
        "[e](https://host.example/d)",
        "```\n f\n```",
        "![](https://host.example/g)",
        "h",
        table,
        table,
    ];
    assert_eq!(["h2", "li", "a", "pre", "img", "td", "tr", "table"].map(|name| of(name, html)), expected);
}

#[test]
fn the_output_is_linear_in_the_page() {
    for part in ["<ul><li>x", "<blockquote>x", "<table><td>x", "<td colspan=999 rowspan=999>x", "<td>x<tr>"] {
        let html = format!("<table><tr><th>{}", part.repeat(5000));
        for html in [html.as_str(), &html["<table><tr><th>".len()..]] {
            assert!(of("body", html).len() < 10 * html.len(), "{part}");
        }
    }
}
