//! The rules of the markup tree.

use scrapec_runtime::navigate::walk;
use scrapec_runtime::{Context, Datum, Instructions, Node, Page, Text};

use crate::{at, children, markup, text, texts};

/// Each element as `tag(text and children)tail`.
fn content(node: Node, page: &Page<'_>) -> String {
    let plain = |datum| serde_json::to_value(datum).unwrap().as_str().unwrap().to_owned();
    let element = |child| {
        format!(
            "{}({}){}",
            plain(walk::key(child, page)),
            content(child, page),
            plain(walk::tail(child, page))
        )
    };
    plain(walk::value(node, page)) + &children(node, page).into_iter().map(element).collect::<String>()
}

fn assert_trees(autoclose: &[&str], cases: &[(&str, &str)]) {
    for instructions in Instructions::available() {
        for &(source, expected) in cases {
            let context = Context::new().instructions(instructions);
            let page = &walk::open_markup(source.into(), &texts(autoclose), &context).unwrap();
            assert_eq!(content(walk::root(page), page), expected, "{source}");
        }
    }
}

#[test]
fn elements_nest_as_they_are_written() {
    assert_trees(
        &[],
        &[
            ("", ""),
            ("<p>1<br>2<span/>3<span>4</span></br></p>", "p(1br()2span()3span(4))"),
            ("<ul><li>1<li>2</li></ul><p>3</p>", "ul(li(1li(2)))p(3)"),
            ("<div><b><i>1</div><b>2</b><i>3</i>", "div(b(i(1)))b(2)i(3)"),
            ("<P>1 </span>2 <!-- <b> -->3</p>", "p(1 2 3)"),
            ("<script>a<p>b</script>c", "script(a<p>b)c"),
            ("<?xml version='1.0'?><R><link>1</link><Été><![CDATA[<b>&]]></été></R>", "r(link(1)été(<b>&))"),
        ],
    );
}

#[test]
fn a_name_with_no_end_tag_closes_at_once() {
    assert_trees(
        &[],
        &[
            ("<ul><li>1<li>2 <b>3</b>4</ul>5", "ul(li()1li()2b(3)4)5"),
            ("<html><body><xml><x-a>1<x-b>2<x-b>3</X-B>", "html(body(xml(x-a()1x-b(2x-b(3)))))"),
            ("<p>1</p></li><li>2", "p(1)li(2)"),
            ("<div><iframe>1<title>2<b>3</b></div>", "div(iframe()1title()2b(3))"),
            ("<title>1</title><title>2<b>", "title(1)title(2<b>)"),
            ("<?xml version='1.0'?><r><e>1<e>2</r>", "r(e()1e()2)"),
        ],
    );
}

#[test]
fn listed_names_close_at_once() {
    assert_trees(
        &["p", "x-a", "title"],
        &[
            ("<div><p>1<p>2</p> 3<b>4</b></div>", "div(p()1p()2 3b(4))"),
            ("<X-A>1</x-a><x-b>2</x-b><title><b>3</b></title>", "x-a()1x-b(2)title()b(3)"),
        ],
    );
}

#[test]
fn text_is_tidied_and_attributes_are_trimmed() {
    let page = &markup("<p A=' 1&amp;2 ' a=3 b>\n&nbsp;Wait\u{85}\r\n\u{91}now\u{92} a\u{96}b</p> as is ");
    let paragraph = at(&[0], page);
    assert_eq!(walk::value(paragraph, page), text("Wait... 'now' ab"));
    assert!(matches!(walk::tail(paragraph, page), Datum::Text(Text::Borrowed("as is"))));
    assert_eq!(
        ["a", "b", "c"].map(|name| walk::property(paragraph, name, page)),
        [Some(text("1&2")), Some(text("")), None]
    );
}

#[test]
fn inclusive_text_follows_depth_and_names() {
    let page = &markup("<p>Bring <b>warm <i>dry <u>wool</u></i> socks</b><br> and <a>a map</a>.</p>after");
    for (depth, names, included, expected) in [
        (1, &[][..], false, "Bring warm and a map ."),
        (2, &[], false, "Bring warm dry socks and a map ."),
        (3, &["i"], false, "Bring warm socks and a map ."),
        (3, &["b", "u"], true, "Bring warm socks and ."),
    ] {
        assert_eq!(
            walk::inclusive_text(at(&[0], page), depth, &texts(names), included, page),
            text(expected)
        );
    }
}

#[test]
fn the_outline_escapes_control_characters() {
    let outline = walk::outline(&markup("<p ID=' \u{1b}'>a<b\u{7} c\u{7}/>\u{7}</p>"));
    let lines = ["<root>", r#"  [0] <p id="\u{1b}"> text "a""#, r#"    [0] <b\u{7} c\u{7}=""> tail "\u{7}""#];
    assert_eq!(outline.lines().collect::<Vec<_>>(), lines);
}

#[test]
fn any_soup_is_a_consistent_tree() {
    let parts = [
        "<a>",
        "</a>",
        "<li>",
        "<x-y>",
        "</x-y>",
        "<é>",
        "<title>",
        "</title>",
        "<plaintext>",
        "<body>",
        "<br>",
        "<!--",
        "-->",
        "<![CDATA[",
        "]]>",
        "<?xml ?>",
        "<",
        "</",
        "t",
        "\u{FEFF}",
        "\u{85}",
        "&amp",
        "<b c='",
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..5000 {
        let source: String = (0..rng.usize(..24)).map(|_| parts[rng.usize(..parts.len())]).collect();
        let page = &markup(&source);
        let (mut waiting, mut count) = (vec![walk::root(page)], 0);
        while let Some(node) = waiting.pop() {
            count += 1;
            for (index, child) in (0..).zip(children(node, page)) {
                assert_eq!(
                    (walk::parent(child, page), walk::index(child, page)),
                    (Some(node), index),
                    "{source}"
                );
                waiting.push(child);
            }
        }
        assert_eq!(walk::outline(page).lines().count(), count, "{source}");
    }
}

#[test]
fn a_million_levels_need_no_stack() {
    let source = "<b>".repeat(1_000_000) + "deep</b>";
    let page = &markup(&source);
    assert_eq!(walk::inclusive_text(walk::root(page), i64::MAX, &Datum::Null, false, page), text("deep"));
    assert_eq!(walk::parent(at(&vec![0; 1_000_000], page), page), Some(at(&vec![0; 999_999], page)));
}
