//! Trees that end early, against whole ones.

use scrapec_runtime::prefilter::{Prefilter, Word};
use scrapec_runtime::value::filter;
use scrapec_runtime::{Context, Instructions, Page, Reading, TreeRule, dom};

use crate::{markup, open};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "<p class=wanted>", "<div class='a wanted'>", "<b class=\"want&#101;d\">", "<a class=wanted>", "<img class=wanted>",
    "<td class=wanted>", "<option class=wanted>", "<meta class=wanted>", "<body class=wanted>", "<html id=late>",
    "<p>", "</p>", "</p>", "<div>", "</div>", "</div>", "<b>", "</b>", "</b>", "</a>", "<i>", "</i>", "<li>", "<table>",
    "</table>", "<tr>", "<select>", "</select>", "<selectedcontent>", "<object>", "</object>", "<template>",
    "</template>", "<form>", "</form>", "<svg>", "</svg>", "<frameset>", "</head>", "</body>", "text", "<!-- -->",
];

fn reading() -> Reading {
    Reading { tree: TreeRule::Browser, table_parts_imply_table: true, ..Reading::default() }
}

fn wanted() -> [Prefilter; 1] {
    [Prefilter::Word(Word::new("wanted".into(), true))]
}

/// All that a pattern may read about each element of the class.
fn found(page: &Page<'_>) -> Vec<String> {
    let start_tag = |node| {
        let values = dom::attributes(node, page).map(|attribute| dom::text(attribute, page));
        let earlier = dom::preceding_siblings(node, page).map(|sibling| dom::markup_name(sibling, page));
        format!("{} {:?} {:?}", dom::markup_name(node, page), Vec::from_iter(values), Vec::from_iter(earlier))
    };
    dom::descendant_elements(dom::document(page), page)
        .filter(|&node| {
            dom::attribute_value(node, "class", page).is_some_and(|class| filter::has_word(&class, "wanted"))
        })
        .map(|node| {
            format!(
                "{} {:?}",
                markup(node, page),
                Vec::from_iter(dom::ancestors_or_self(node, page).map(start_tag))
            )
        })
        .collect()
}

#[test]
fn a_part_has_every_wanted_element_as_the_whole_has_it() {
    let (mut random, context, mut cut) = (fastrand::Rng::with_seed(9), Context::new(), 0);
    for _ in 0..20_000 {
        let html: String = (0..random.usize(1..14)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let whole = Page::open(html.as_str().into(), reading(), &context).unwrap();
        let part = Page::open_part(html.as_str().into(), &wanted(), &[], true, reading(), &context).unwrap();
        assert_eq!(found(&part), found(&whole), "{html}");

        let mut guess =
            Page::open_part(html.as_str().into(), &[], &wanted(), true, reading(), &context).unwrap();
        if found(&guess).is_empty() {
            Page::read_on(&wanted(), &mut guess).unwrap();
        }
        assert_eq!(found(&guess).first(), found(&whole).first(), "{html}");
        let is_cut = markup(dom::document(&part), &part) != markup(dom::document(&whole), &whole);
        cut += usize::from(is_cut && !found(&part).is_empty());
    }
    assert!(cut > 500, "only {cut} trees with a wanted element ended early");
}

#[test]
fn a_prefilter_is_found_at_every_offset_and_a_page_without_it_gets_no_tree() {
    let prefilters = [wanted(), [Prefilter::Tag("img".into(), Some(Word::new("wanted".into(), true)))]];
    for (instructions, prefilters) in Instructions::available()
        .into_iter()
        .flat_map(|each| prefilters.iter().map(move |prefilters| (each, prefilters)))
    {
        let context = Context::new().instructions(instructions);
        for before in 0..330 {
            for (tag, count) in
                [("<IMG class=wanted>", 1), ("<image class='w&#x61;nted'>", 1), ("<img class=unwanted>", 0)]
            {
                let html =
                    format!("<!DOCTYPE html>{}{tag}{}", "x".repeat(before), "y".repeat(before * 7 % 400));
                let parts = [
                    Page::open_part(html.as_str().into(), prefilters, &[], false, reading(), &context)
                        .unwrap(),
                    Page::open_if_any(html.as_str().into(), prefilters, reading(), &context).unwrap(),
                ];
                assert_eq!(found(&open(&html)).len(), count);
                for part in parts {
                    assert_eq!(markup(dom::document(&part), &part).contains("<img"), count > 0, "{html}");
                }
            }
        }
    }
}
