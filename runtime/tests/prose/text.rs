//! The type `text`.

use std::borrow::Cow;

use scrapec_runtime::read::{single_line, visible_numeral, visible_text};
use scrapec_runtime::{Context, Instructions, TreeRule, dom};

use crate::{first, open, open_in};

#[test]
fn blocks_part_words_and_unseen_elements_say_nothing() {
    let cases = [
        ("div", "<div>a<b>b</b><p>c<br>d</p>e<table><td>f<td>g</table></div>", "ab c d e f g"),
        ("div", "<div>a<!--x--><script>x</script><template><p>x</template><svg><text>x</svg>b</div>", "ab"),
        ("div", "<div><noscript>x</noscript><iframe>x</iframe><style>x</style></div>", ""),
        ("pre", "<pre>a\n  b\0c</pre>", "a bc"),
        ("svg", "<svg><title> Clock </title><style>x</style></svg>", "Clock"),
        ("script", "<script> a  &lt;\n</script>", " a  &lt;\n"),
        ("img", "<img alt=x>y", ""),
        ("item", "<?xml version='1.0'?><item>a<P>b</P><p>c</p><![CDATA[ <d> ]]></item>", "ab c <d>"),
    ];
    for (name, html, expected) in cases {
        let page = open(html);
        assert_eq!(visible_text(first(name, &page), &page), expected, "{html}");
    }
}

#[test]
fn nodes_of_other_kinds_have_a_text() {
    let page = open("<script title=' a &lt;b>\n c'></script><p> d\u{A0} e <!-- f  g -->h");
    let title = dom::attribute(first("script", &page), "title", &page).unwrap();
    let nodes = [dom::document(&page), title].into_iter().chain(dom::children(first("p", &page), &page));
    let texts = Vec::from_iter(nodes.map(|node| visible_text(node, &page)));
    assert_eq!(texts, ["d e h", "a <b> c", "d e", "f g", "h"]);
}

#[test]
fn text_that_only_needs_trimming_is_borrowed() {
    for html in ["<p> “é” & かな\n</p>", "<p>\u{A0}<b>“é” & かな</b> <i></i></p>"] {
        let page = open(html);
        assert!(matches!(visible_text(first("p", &page), &page), Cow::Borrowed("“é” & かな")), "{html}");
    }
    assert!(matches!(single_line("\u{3000}é b\n".into()), Cow::Borrowed("é b")));
}

#[test]
fn all_white_space_collapses_at_every_offset() {
    let spaces = ('\0'..='\u{3000}').filter(|c| c.is_whitespace());
    let spellings = spaces.map(String::from).chain(["&nbsp;", "&#x2003;", "&ThickSpace;"].map(String::from));
    for space in spellings {
        for (length, instructions) in
            (58..68).flat_map(|length| Instructions::available().into_iter().map(move |each| (length, each)))
        {
            let word = "x".repeat(length);
            let html = format!("<p>{word}{space}— {space}&amp;{space}か{space}</p>");
            let context = Context::new().instructions(instructions);
            let page = open_in(&html, TreeRule::Browser, &context);
            let (node, expected) = (first("p", &page), format!("{word} — & か"));
            assert_eq!(visible_text(node, &page), expected, "{html:?}");
            assert_eq!(single_line(dom::text(node, &page)), expected, "{html:?}");
        }
    }
}

#[test]
fn inner_superscripts_are_marked_in_a_numeral() {
    let page = open("<p>$19<sup>99</sup><script>7</script></p><h1><sup> </sup></h1>");
    let numerals = ["p", "sup", "h1"].map(|name| visible_numeral(first(name, &page), &page));
    assert_eq!(numerals, ["$19\u{1F}99\u{1F}", "99", ""]);
}

#[test]
fn nested_elements_read_the_same_once_they_have_an_index() {
    let html = "<div><span>".repeat(200) + "1<sup><b>2</b></sup><svg><g>x</svg><p><p>3";
    let page = open(&html);
    for node in dom::ancestors(first("sup", &page), &page).skip(2) {
        assert_eq!(visible_numeral(node, &page), "1\u{1F}2\u{1F} 3");
    }
}
