//! Shapes that would overflow the stack, or not finish, if anything recursed or took quadratic time.

use scrapec_runtime::{Error, dom};

use crate::{markup, open, try_open};

const MANY: usize = 300_000;

fn many(markup: &str) -> String {
    markup.repeat(MANY)
}

fn numbered(markup: impl Fn(usize) -> String) -> String {
    (0..MANY).map(markup).collect()
}

/// How many elements there are besides `html`, `head` and `body`.
fn elements(parts: &[&str]) -> usize {
    let html = parts.concat();
    let page = open(&html);
    dom::descendant_elements(dom::document(&page), &page).count() - 3
}

#[test]
fn deep_nesting() {
    let html = many("<div>") + "x";
    let page = open(&html);
    let root = dom::document(&page);
    assert_eq!(dom::ancestors(dom::descendants(root, &page).last().unwrap(), &page).count(), MANY + 3);
    assert_eq!(dom::text(root, &page), "x");
    assert_eq!(markup(root, &page).matches("</div>").count(), MANY);
    assert_eq!(elements(&[&many("<template>")]), MANY);
    assert_eq!(elements(&[&many("<table><td>")]), 4 * MANY);
}

#[test]
fn stray_end_tags_below_deep_nesting() {
    let spans = many("<span>");
    for stray in ["</x>", "</div>", "</b>", "</li>", "</h1>", "</body>", "</tr>", "</form>", "</template>"] {
        assert_eq!(
            elements(&["<!doctype html><x><div><b><li><h1><table><td>", &spans, &many(stray)]),
            9 + MANY,
            "{stray}"
        );
    }
    assert_eq!(elements(&[&spans, &numbered(|number| format!("</x{number}>"))]), MANY);
    assert_eq!(elements(&["<b><table>", &spans, &many("</b>")]), 2 + MANY);
    assert_eq!(elements(&["<svg>", &many("<g>"), &many("</x>")]), 1 + MANY);
    assert_eq!(elements(&[&spans, &many("<li></li><rt></rt></p>")]), 4 * MANY);
}

#[test]
fn unclosed_formatting() {
    assert_eq!(elements(&[&many("<b><i>")]), 2 * MANY);
    assert_eq!(elements(&[&many("<a>x")]), MANY);
    assert_eq!(elements(&[&numbered(|number| format!("<b id={number}>")), &many("</i><a></a>")]), 2 * MANY);
    assert_eq!(elements(&[&numbered(|number| format!("<b id={}>", number % 50_000))]), MANY);
}

#[test]
fn formatting_adopted_by_each_of_many_blocks() {
    assert_eq!(elements(&["<b>", &many("<div>"), &many("</b>")]), 1 + 2 * MANY);
    assert_eq!(elements(&["<b>", &many("<span><div>"), &many("</b>")]), 1 + 3 * MANY);
    assert_eq!(elements(&[&many("<b><p>x</b></p>")]), 3 * MANY);
}

#[test]
fn wide_tables_and_foster_parenting() {
    assert_eq!(elements(&["<table>", &many("<td>x")]), 3 + MANY);
    let html = format!("<table>{}", many("<tr><td>in</td>out<br>"));
    let page = open(&html);
    assert_eq!(dom::text(dom::document(&page), &page), many("out") + &many("in"));
}

#[test]
fn many_attributes() {
    let html = format!("<body{0}{0}>{1}", numbered(|number| format!(" a{number}")), many("<body b>"));
    let page = open(&html);
    let body = dom::descendant_elements(dom::document(&page), &page).last().unwrap();
    assert_eq!(dom::attributes(body, &page).count(), MANY + 1);
}

#[test]
fn what_would_be_quadratic_is_refused() {
    let reopened = format!("<p>{}", (0..5000).map(|number| format!("<b id={number}>")).collect::<String>());
    assert_eq!(try_open(&(reopened + &"<p>x".repeat(5000))).err(), Some(Error::TooTangled));
}
