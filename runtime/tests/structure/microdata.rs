//! Microdata items as JSON.

use scrapec_runtime::{Error, Page, json, structure};

use crate::{metered, numbered, open, select, spelled};

const BASE: &str = "https://example.org/a/";

fn item_in(names: &str, types: &str, html: &str) -> String {
    let page = open(html);
    spelled(&structure::microdata(select(names, &page), types, BASE, &page))
}

fn item(html: &str) -> String {
    item_in("", "T", html)
}

#[test]
fn each_kind_of_element_has_its_value() {
    for (element, value) in [
        ("<p @> a\n<b>b</b><script>c</script><br>d", "a b d"),
        ("<meta @ content=' a '>", " a "),
        ("<meta @>", ""),
        ("<a @ href=b content=c>d", "c"),
        ("<a @ href=' b c '>d", "https://example.org/a/b%20c"),
        ("<a @>d", ""),
        ("<link @ href=''>", ""),
        ("<img @ src=/b>", "https://example.org/b"),
        ("<object @ data=../b>", "https://example.org/b"),
        ("<data @ value=1>one", "1"),
        ("<meter @ value=1>one", "1"),
        ("<time @ datetime=2026>now", "2026"),
        ("<time @>now", "now"),
        ("<input @ value=a>", ""),
        ("<a @ href=#>", "https://example.org/a/#"),
    ] {
        let html = format!("<div itemscope itemtype=T>{}", element.replace('@', "itemprop=p"));
        assert_eq!(item(&html), format!("{{'@type':'T','p':'{value}'}}"), "{element}");
    }
}

#[test]
fn links_stay_relative_with_no_base() {
    let page = open("<p itemscope itemtype=T><a itemprop=p href=b>");
    assert_eq!(spelled(&structure::microdata(select("", &page), "T", "", &page)), "{'@type':'T','p':'b'}");
}

#[test]
fn properties_belong_to_the_nearest_item() {
    let html = "<div itemscope itemtype=T><p itemprop='a b a'>1<b itemprop=c>2</b></p>
        <p itemprop=a itemscope content=''><b itemprop=d>3</b></p><p itemscope><b itemprop=e>4</b></p>
        <template><b itemprop=f>5</b></template><b itemprop>6</b></div><b itemprop=g>7</b>";
    assert_eq!(item(html), "{'@type':'T','a':['12',{'d':'3'}],'b':'12','c':'2'}");
}

#[test]
fn types_are_matched_as_in_json_ld() {
    let html = "<p itemscope itemtype='http://schema.org/Book/ https://example.org/terms#Gift'>";
    for types in ["book", "Film, Gift", "https://schema.org/Book", "https://example.org/terms#Gift"] {
        assert_eq!(item_in("", types, html), "{'@type':['Book','Gift']}", "{types}");
    }
    assert_eq!(item_in("", "Boo, ", html), "null");
    assert_eq!(item("<p itemtype=T>"), "null");
}

#[test]
fn the_shallowest_item_is_found_and_then_the_first() {
    let named =
        |name, attributes| format!("<p itemscope itemtype=T {attributes}><b itemprop=n>{name}</b></p>");
    let (a, b, c) = (named("a", "itemprop=p"), named("b", "itemprop=p"), named("c", ""));
    let found = |name| format!("{{'@type':'T','n':'{name}'}}");
    let nested = format!("<div itemscope><div itemscope itemprop=p>{a}</div>{b}{a}");
    assert_eq!(item(&nested), found("b"));
    assert_eq!(item(&(nested.clone() + &c)), found("c"));
    assert_eq!(item_in("p", "T", &nested), found("a"));
}

#[test]
fn a_value_is_a_list_of_one() {
    let page = open("<p itemscope itemtype=T><b itemprop=p>a");
    let value = json::member(&structure::microdata(select("", &page), "T", "", &page), "p");
    assert_eq!(json::string(&json::item(&value, 0)), "a");
}

#[test]
fn references_add_properties_once_in_tree_order() {
    let html = "<b id=x itemprop=a>1</b><b id=x itemprop=a>9</b>
        <p itemscope itemtype=T itemref='z y x none x w'><b id=y itemprop=a>2</b></p>
        <div id=z><b itemprop=a>3</b></div><div id=w itemscope><b itemprop=a>9</b></div>";
    assert_eq!(item_in("p", "T", html), "{'@type':'T','a':['1','2','3']}");
}

#[test]
fn an_item_that_is_referred_to_keeps_its_properties() {
    let html =
        "<p itemscope itemtype=T itemref=x><b itemprop=n>a</b><p id=x itemscope itemprop=c><b itemprop=n>b";
    assert_eq!(item(html), "{'@type':'T','n':'a','c':{'n':'b'}}");
}

#[test]
fn items_follow_the_tree_that_a_browser_builds() {
    assert_eq!(item("<meta><html itemscope itemtype=T><b itemprop=n>a"), "{'@type':'T','n':'a'}");
    assert_eq!(item("<span itemscope itemtype=T /><b itemprop=n>a"), "{'@type':'T','n':'a'}");
    assert_eq!(item("<body><noscript><p itemscope itemtype=T></noscript>"), "null");
}

#[test]
fn no_item_is_inside_itself() {
    let html =
        "<div id=all><p itemscope itemtype=T itemprop=a itemref=all></p><p itemscope itemprop=b itemref=all>";
    assert_eq!(item(html), "{'@type':'T','b':{}}");
}

#[test]
fn work_is_bounded() {
    let objects = |content: String| {
        let read = |page: &Page<'_>| {
            structure::microdata(select("", page), "T", "", page).written().0.matches('{').count()
        };
        metered(&format!("<div itemscope itemtype=T>{content}"), read)
    };
    assert_eq!(objects("<div itemscope itemprop=p>".repeat(50_000)), Ok(50_001));
    let mutual = "<div id=all>".to_owned() + &"<p itemscope itemprop=p itemref=all>".repeat(30);
    assert_eq!(objects(mutual), Err(Error::TooManySteps));
    let shared = "<p itemscope itemprop=p itemref=x>".repeat(5000)
        + "</div><p id=x itemprop=q>"
        + &"a".repeat(100_000);
    assert_eq!(objects(shared), Err(Error::TooManySteps));
}

#[test]
fn the_records_of_a_list_share_one_search_for_ids() {
    let html = numbered(10_000, |id| {
        format!("<p itemscope itemtype=T itemref={id}></p><b id={id} itemprop=n>{id}</b>")
    });
    let names = metered(&html, |page| {
        let name = |card| {
            json::string(&json::member(&structure::microdata([card], "T", "", page), "n")).into_owned()
        };
        select("p", page).into_iter().map(name).collect::<String>()
    });
    assert_eq!(names, Ok(numbered(10_000, |id| id.to_string())));
}
