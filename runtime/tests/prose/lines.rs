//! The type `lines`.

use std::borrow::Cow;

use scrapec_runtime::read::{lines, text_lines};

use crate::{first, open};

#[test]
fn a_block_or_a_row_is_a_line_and_pre_stays_as_written() {
    let cases = [
        (
            "div",
            "<div>\n <b>a &amp; b</b> <br>\n c\n d<br><br><div><p>&nbsp;e</p></div>\n</div>",
            "a & b\nc d\ne",
        ),
        (
            "div",
            "<div>a<table><tr><th>b<td><p>c</p> <td><td>d<br>e<tr><td><td>f<td></table>g</div>",
            "a\nb\tc\t\td\ne\nf\ng",
        ),
        (
            "div",
            "<div>a<pre>\n  b\n\n<i>c</i><br>d<script>x</script>\n</pre>e<pre> </pre>f</div>",
            "a\n  b\n\nc\nd\ne\nf",
        ),
        ("code", "<pre>x<code>a\n  b</code>y</pre>", "a\n  b"),
        ("p", "<pre>x</pre><p>a\n  b</p>", "a b"),
        ("style", "<style> a\n\n</style>", " a\n\n"),
    ];
    for (name, html, expected) in cases {
        let page = open(html);
        assert_eq!(lines(first(name, &page), &page), expected, "{html}");
    }
}

#[test]
fn a_plain_text_keeps_its_lines() {
    assert_eq!(text_lines(" a \t b\r\n \n\u{A0}c\rd\n".into()), "a b\nc\nd");
}

#[test]
fn lines_that_need_no_change_are_borrowed() {
    let page = open("<div> <p>a b</p> </div>");
    assert!(matches!(lines(first("div", &page), &page), Cow::Borrowed("a b")));
    assert!(matches!(text_lines(" a b\nc\n".into()), Cow::Borrowed("a b\nc")));
}
