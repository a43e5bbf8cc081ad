//! The browser rule against html5ever, and every rule for a tape that holds together.

use scrapec_runtime::navigate::search;
use scrapec_runtime::navigate::walk;
use scrapec_runtime::read;
use scrapec_runtime::{Context, Datum, Error, Instructions, Page, Reading, TagName, TreeRule, dom};

use crate::checks::outline::{Notation, outline};
use crate::checks::{axes, reference};

/// Checking the axes takes cubic time.
const MOST_NODES_FOR_AXES: usize = 24;

pub fn check(input: &[u8]) {
    let (text, mut rng) = (&*String::from_utf8_lossy(input), crate::rng_for(input));
    let browser =
        Reading { tree: TreeRule::Browser, table_parts_imply_table: rng.bool(), ..Reading::default() };
    let source =
        Reading { spaced_tags: rng.bool(), references_in_raw_text: rng.bool(), ..Reading::default() };
    let void = Datum::List(vec![Datum::Text("p".into()); rng.usize(..2)]);

    if check_tape(|context| Page::open(text.into(), browser, context)) {
        let tokens = text.split_inclusive('>').flat_map(|part| {
            let (before, tag) = part.split_at(part.find('<').unwrap_or(0));
            [before.to_owned(), tag.to_owned()]
        });
        assert_eq!(reference::difference(tokens.collect()), None, "the trees differ");
    }
    check_tape(|context| read::open_whole(text.into(), source, context));
    check_tape(|context| walk::open_markup(text.into(), &void, context));
    check_filling(text, source);
}

/// Says whether the document has a tree.
fn check_tape<'a>(open: impl Fn(&Context) -> Result<Page<'a>, Error>) -> bool {
    let Ok(page) = open(&Context::new()) else { return false };
    let portable = open(&Context::new().instructions(Instructions::PORTABLE)).unwrap();
    assert_eq!(outline(&page, Notation::Plain), outline(&portable, Notation::Plain));
    if dom::descendants(dom::document(&page), &page).nth(MOST_NODES_FOR_AXES).is_none() {
        axes::check(&page);
    }
    true
}

/// A tape that is filled on demand gives what a complete one does.
fn check_filling(text: &str, reading: Reading) {
    let context = Context::new();
    let pages =
        [Page::open(text.into(), reading, &context), read::open_whole(text.into(), reading, &context)];
    let [on_demand, complete] = pages.map(|page| {
        let (mut page, mut found) = (page.unwrap(), Vec::new());
        let mut rest = page.whole();
        for name in ["a", "p", "td", "li", "x-y"].repeat(2) {
            let Some(element) = search::next_element(TagName::new(name), &mut rest, &mut page) else {
                continue;
            };
            let (whole, content) = search::enter(element, &mut rest.clone(), &mut page);
            found.extend([read::source_text(whole, &mut page), read::collapsed_text(content, &mut page)]);
        }
        (found, read::collapsed_text(rest, &mut page))
    });
    assert_eq!(on_demand, complete);
}
