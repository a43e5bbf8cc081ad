//! The three types of an area, on a tape that is filled as it is read.

use scrapec_runtime::navigate::search::{attribute, enter, find_words, next_element};
use scrapec_runtime::read::{area_lines, area_text};
use scrapec_runtime::{Area, Context, Page, TagName, TreeRule};

use crate::{area_markdown, open_in};

fn read(html: &str, find: impl Fn(&mut Page<'_>) -> Area) -> [String; 3] {
    [area_text, area_lines, area_markdown].map(|reader| {
        let mut page = open_in(html, TreeRule::Source, &Context::new().base_url("https://host.example/a/"));
        reader(find(&mut page), &mut page).into_owned()
    })
}

fn content(name: &str, page: &mut Page<'_>) -> Area {
    let mut rest = page.whole();
    let element = next_element(TagName::new(name), &mut rest, page).unwrap();
    enter(element, &mut rest, page).1
}

#[test]
fn the_content_of_an_element_reads_as_its_node_does() {
    let cases = [
        (
            "div",
            "<base href=/b/><div><h1>a</h1><a href=c>d</a><svg>x</svg></div>",
            ["a d", "a\nd", "# a\n\n[d](https://host.example/b/c)"],
        ),
        ("ol", "<ol><li>a<li>b</ol>", ["a b", "a\nb", "1. a\n2. b"]),
        ("ul", "<ul><li>a</li> <li>b</ul>", ["a b", "a\nb", "- a\n- b"]),
        ("table", "<table><tr><td>a<td>b</table>", ["a b", "a\tb", "| a | b |\n| --- | --- |"]),
        ("pre", "<pre>\n a\n b</pre>", ["a b", " a\n b", "```\n a\n b\n```"]),
        ("script", "<script>a  <b></script>", ["a  <b>", "a  <b>", "```\na  <b>\n```"]),
    ];
    for (name, html, expected) in cases {
        assert_eq!(read(html, |page| content(name, page)), expected, "{html}");
    }
}

#[test]
fn an_area_may_cut_through_elements() {
    let between = |page: &mut Page<'_>| {
        let whole = page.whole();
        let [from, to] = ["from", "to"].map(|word| find_words(word, whole, page).unwrap());
        whole.after(from).before(to)
    };
    assert_eq!(
        read("<p><i>from a</i></p><ul><li><b>b to c</b></ul>", between),
        ["a b", "a\nb", "a\n\n- **b**"]
    );
}

#[test]
fn an_attribute_is_plain_text() {
    let title = |page: &mut Page<'_>| {
        let element = next_element(TagName::new("p"), &mut page.whole(), page).unwrap();
        attribute(element, "title", page).unwrap()
    };
    assert_eq!(read("<p title=' &lt;b>\n\n c'>", title), ["<b> c", "<b>\nc", "\\<b> c"]);
}
