//! Copies of a page without some of its elements.

use scrapec_runtime::dom::{self, Kind};
use scrapec_runtime::navigate::{self, Memo};
use scrapec_runtime::{Node, Page, read};
use scraper::Html;

use crate::checks::outline::{Notation, outline};
use crate::checks::soup::Soup;
use crate::checks::{axes, reference};
use crate::{metered, open, select};

fn without<'a>(names: &str, page: &Page<'a>) -> Page<'a> {
    Page::without(select(names, page), page)
}

fn markup(names: &str, page: &Page<'_>) -> String {
    read::all_markup(select(names, page), page).into_owned()
}

fn elements(page: &Page<'_>) -> Vec<Node> {
    dom::descendant_elements(dom::document(page), page).collect()
}

/// Takes the same random elements out of a page and out of html5ever's tree of it.
fn remove_some<'a>(page: &Page<'a>, tree: &Html, random: &mut fastrand::Rng) -> (Page<'a>, Html) {
    let ids = tree.tree.root().descendants().filter(|node| node.value().is_element()).map(|node| node.id());
    let chosen = elements(page).into_iter().zip(ids).filter(|_| random.usize(..6) == 0);
    let (removed, ids): (Vec<_>, Vec<_>) = chosen.unzip();
    let copy = Page::without(removed.iter().copied(), page);
    let is_kept = |node: &Node| !dom::ancestors_or_self(*node, page).any(|outer| removed.contains(&outer));
    assert!(elements(page).into_iter().filter(is_kept).eq(elements(&copy)));

    let mut tree = tree.clone();
    for id in ids {
        let mut element = tree.tree.get_mut(id).unwrap();
        let after = element.next_sibling().and_then(|mut next| next.value().as_text().cloned());
        if let (Some(mut before), Some(after)) = (element.prev_sibling(), after)
            && let scraper::Node::Text(text) = before.value()
        {
            text.text.push_slice(&after);
            element.next_sibling().unwrap().detach();
        }
        element.detach();
    }
    (copy, tree)
}

/// Copies are made of any living page and dropped in any order, so that spare trees go every way.
#[test]
fn on_tag_soup() {
    for seed in 0..150 {
        let tokens = Soup::new(seed).tokens().into_iter().filter(|token| token.len() < 50).take(30);
        let html = "<html>".to_owned() + &String::from_iter(tokens);
        if !reference::agrees(&html) {
            continue;
        }
        let original = if seed % 2 == 0 { open(&*html) } else { open(html.clone()) };
        let (mut living, mut random) =
            (vec![(original, Html::parse_document(&html))], fastrand::Rng::with_seed(seed));
        for _ in 0..8 {
            let (page, tree) = &living[random.usize(..living.len())];
            let (copy, tree) = remove_some(page, tree, &mut random);
            axes::check(&copy);
            living.push((copy, tree));
            for (page, tree) in &living {
                assert_eq!(outline(page, Notation::Plain), reference::reference_outline(tree), "{html:?}");
            }
            if random.usize(..3) > 0 {
                living.swap_remove(random.usize(..living.len()));
            }
        }
    }
}

#[test]
fn the_text_around_a_removed_element_is_one_node() {
    let page = open("<p>a&amp;<del>b<i>c</i></del><br>d<b>e</b>");
    let copy = without("del i br", &page);
    let paragraph = select("p", &page)[0];
    let first = dom::children(paragraph, &copy).next().unwrap();
    assert_eq!((dom::kind(first, &copy), &*dom::text(first, &copy)), (Kind::Text, "a&d"));
    assert_eq!(read::visible_text(paragraph, &copy), "a&de");
    assert_eq!(navigate::position(select("b", &page)[0], &Memo::default(), &copy), 1);
    assert_eq!(markup("p", &copy), "<p>a&amp;d<b>e</b></p>");
    assert_eq!(markup("p", &page), "<p>a&amp;<del>b<i>c</i></del><br/>d<b>e</b></p>");
}

#[test]
fn links_keep_their_base() {
    let page = open("<base href='https://example.org/a/'><p>");
    assert_eq!(without("head", &page).document_base_url(), Some("https://example.org/a/"));

    let page = open(
        "<?xml version='1.0'?><r xml:base='https://example.org/'><a xml:base='a/'/><b xml:base='b/'/></r>",
    );
    for (removed, kept) in [("a", "b"), ("b", "a")] {
        let copy = without(removed, &page);
        assert_eq!(read::xml_base(select(kept, &copy)[0], &copy), format!("https://example.org/{kept}/"));
    }
}

#[test]
fn a_spare_tree_forgets_what_was_asked_of_it() {
    let page = open(format!("<div>{}<b>b</b><i>i</i>", "<br>".repeat(500)));
    for (removed, kept) in [("b", "i"), ("i", "b")] {
        let copy = without(removed, &page);
        assert!((0..40).all(|_| dom::text(dom::document(&copy), &copy) == kept));
    }
}

#[test]
fn each_record_pays_only_for_what_it_removes() {
    let html = "<p><del>9</del><s>8</s>1</p><aside><b>ad</b></aside>".repeat(10_000);
    let prices = metered(&html, |page| {
        let (page, mut previous, mut prices) = (without("aside", page), None, String::new());
        for card in select("p", &page) {
            let first = Page::without(dom::child_elements(card, &page).take(1), &page);
            let second = Page::without(dom::child_elements(card, &first), &first);
            assert_eq!(second.document_base_url(), None);
            prices += &dom::text(card, &second);
            previous.replace((first, second));
        }
        prices
    });
    assert_eq!(prices, Ok("1".repeat(10_000)));
}
