//! Names, attributes, text, markup, URLs and new documents.

use std::borrow::Cow;

use scrapec_runtime::dom::{self, Kind};
use scrapec_runtime::{Context, Node, Page, Reading, TagName, TreeRule, navigate};

use crate::soup::Soup;
use crate::{markup, open};

fn all(name: &str, page: &Page<'_>) -> Vec<Node> {
    let elements = dom::descendant_elements(dom::document(page), page);
    elements.filter(|&element| dom::has_name(element, TagName::new(name), page)).collect()
}

fn first(name: &str, page: &Page<'_>) -> Node {
    all(name, page)[0]
}

fn document_markup(page: &Page<'_>) -> String {
    markup(dom::document(page), page)
}

#[test]
fn text_is_borrowed_unless_it_is_decoded_or_joined() {
    let page = open("<p><b> a & b </b></p><div>x<!--c--><script>&lt;</script>&lt;\r\n\0</div>");
    assert!(matches!(dom::text(first("p", &page), &page), Cow::Borrowed(" a & b ")));
    assert_eq!(dom::text(first("div", &page), &page), "x&lt;<\n");
}

#[test]
fn the_first_of_an_attribute_counts_on_copies_and_merged_elements_too() {
    let page = open("x<p><a HREF='?a&copy=1&amp;b' href=2 id=plain><p>y<body class=a><body class=b id=c>");
    for link in all("a", &page) {
        assert_eq!(dom::attribute_value(link, "href", &page).unwrap(), "?a&copy=1&b");
        assert!(matches!(dom::attribute_value(link, "ID", &page), Some(Cow::Borrowed("plain"))));
        assert!(dom::has_name(dom::attribute(link, "href", &page).unwrap(), TagName::new("Href"), &page));
    }
    let body = first("body", &page);
    assert_eq!(all("a", &page).len(), 2);
    assert_eq!(dom::attribute_value(body, "class", &page).unwrap(), "a");
    assert!(dom::has_attribute(body, "id", &page) && !dom::has_attribute(first("head", &page), "id", &page));
}

#[test]
fn one_pass_finds_the_attributes_that_a_search_for_each_does() {
    let names = ["id", "class", "Type", "viewbox", "ID", "color", "missing"];
    let huge = format!("<p id title='{}' class=last>", "x".repeat(5000));
    for html in (0..2000).map(|seed| Soup::new(seed).tokens().concat()).chain([huge]) {
        let page = open(&html);
        for node in dom::descendants_or_self(dom::document(&page), &page) {
            for count in [1, 2, names.len()] {
                let mut found = vec![None; count];
                dom::attributes_by_name(node, &names[..count], &mut found, &page);
                for (name, found) in names.iter().zip(found) {
                    assert_eq!(
                        dom::found_value(found, &page),
                        dom::attribute_value(node, name, &page),
                        "{html}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_class_is_a_word_of_the_decoded_attribute() {
    let pieces = [
        "ab",
        "ab",
        "aB",
        "a",
        "-",
        " ",
        " ",
        "\r",
        "&#32;",
        "&#97;b",
        "&amp;",
        "\0",
        "é",
        "a-long-run-of-other-text",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let value = String::from_iter((0..rng.usize(..12)).map(|_| rng.choice(pieces).unwrap()));
        let (quote, is_quirky) = (rng.choice(["\"", "'", ""]).unwrap(), rng.bool());
        let html = format!(
            "{}<p id=ab class={quote}{value}{quote}>ab",
            if is_quirky { "" } else { "<!DOCTYPE html>" }
        );
        let page = open(&html);
        let element = first("p", &page);
        let decoded = dom::attribute_value(element, "class", &page).unwrap();
        for class in ["ab", "aB", "a", "a&", "a&amp;", "é", "\u{FFFD}", "a a", ""] {
            let is_class = |word: &str| word == class || is_quirky && word.eq_ignore_ascii_case(class);
            let expected = decoded.split_ascii_whitespace().any(is_class);
            assert_eq!(navigate::has_class(element, class, &page), expected, "{class:?} in {html:?}");
        }
    }
}

#[test]
fn html_markup() {
    let page = open(
        "<!doctype HTML><P Title='\"&#13;'>'a'<BR><!--<c>--><script>1<2</script><pre>\n\nx</pre>\
         <svg viewbox=1><CLIPPATH/><style>a>b</style><![CDATA[<]]></svg>",
    );
    assert_eq!(
        document_markup(&page),
        "<!DOCTYPE html><html><head></head><body><p title=\"&#34;&#13;\">&#39;a&#39;<br/><!--<c>-->\
         <script>1<2</script></p><pre>\n\nx</pre><svg viewBox=\"1\"><clipPath></clipPath>\
         <style>a&gt;b</style>&lt;</svg></body></html>"
    );
}

#[test]
fn xml_keeps_its_spelling_and_instructions() {
    let page =
        open("<?xml version='1.0'?><?sort by date?><Row rowId='1'><link/><br>a<![CDATA[<]]></BR></Row>");
    assert_eq!(document_markup(&page), "<?sort by date?><Row rowId=\"1\"><link></link><br>a&lt;</br></Row>");
    let instruction = dom::children(dom::document(&page), &page).next().unwrap();
    assert_eq!(dom::kind(instruction, &page), Kind::Instruction);
    assert_eq!(dom::markup_name(instruction, &page), "sort");
    assert_eq!(dom::text(instruction, &page), "by date");
    assert_eq!(dom::children(first("br", &page), &page).count(), 1);
}

#[test]
fn xml_is_read_as_html_when_asked() {
    let reading = Reading { tree: TreeRule::Browser, always_html: true, ..Reading::default() };
    let page = Page::open("<rss><link>x</link>".into(), reading, &Context::default()).unwrap();
    assert_eq!(markup(first("body", &page), &page), "<body><rss><link/>x</rss></body>");
}

#[test]
fn a_leading_table_part_implies_a_table_when_asked() {
    let reading = Reading { tree: TreeRule::Browser, table_parts_imply_table: true, ..Reading::default() };
    let body = |html: &str| {
        let page = Page::open(html.to_owned().into(), reading, &Context::default()).unwrap();
        markup(first("body", &page), &page)
    };
    assert_eq!(body("<!--c-->\n<td>a"), "<body><table><tbody><tr><td>a</td></tr></tbody></table></body>");
    assert_eq!(body("b<td>a"), "<body>ba</body>");
    assert!(all("td", &open("<td>a")).is_empty());
}

#[test]
fn the_first_base_holds_for_the_whole_document() {
    let context = Context::default().base_url("https://example.org/a/b");
    let reading = Reading { tree: TreeRule::Browser, ..Reading::default() };
    let page =
        Page::open("<a></a><base><base href=' ../c/ '><base href=/d>".into(), reading, &context).unwrap();
    assert_eq!(page.document_base_url(), Some("https://example.org/c/"));
    assert_eq!(open("<base href=/d>").document_base_url(), None);
}
