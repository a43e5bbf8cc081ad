//! What extracting allocates.

#[path = "support/corpus.rs"]
mod corpus;

use allocation_counter::measure;
use scrapec::{Compiled, Context, scrape};

scrape! {
    struct SmarkLinks = file "benches/patterns/links.smark";
    struct Links = file "benches/patterns/links.gq";
    struct Article = file "benches/patterns/article.gq";
    struct Headings = file "benches/patterns/headings.gq";
}

fn allocations<P: Compiled>(html: &str) -> u64 {
    measure(|| assert!(P::extract_with(html.into(), &mut Context::new()).is_ok())).count_total
}

#[test]
fn nothing_is_allocated_for_each_tag() {
    let page = |rows| "<li class='a'><x-y><a href='/x'>Text</a><!-- c --><br></x-y><p>&amp;</i>".repeat(rows);
    for count in [allocations::<SmarkLinks>, allocations::<Links>] {
        let (few, many) = (count(&page(100)), count(&page(100_000)));
        assert!(many < few + 50, "{few} allocations for 100 rows, {many} for 100,000");
    }
}

/// The most that extracting holds at once besides its result, as a multiple of the page's size.
fn overhead<P: Compiled>(page: &[u8]) -> f64 {
    let mut result = None;
    let used = measure(|| result = P::extract_with(page.into(), &mut Context::new()).ok());
    assert!(result.is_some());
    (used.bytes_max as f64 - used.bytes_current as f64) / page.len() as f64
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn peak_memory_is_under_twice_the_page_plus_the_result() {
    let pages = corpus::pages();
    let patterns: [(&str, Overhead); 4] = [
        ("links.smark", overhead::<SmarkLinks>),
        ("links.gq", overhead::<Links>),
        ("article.gq", overhead::<Article>),
        ("headings.gq", overhead::<Headings>),
    ];
    for (name, overhead) in patterns {
        let mut overheads: Vec<f64> = pages.iter().map(|page| overhead(page)).collect();
        overheads.sort_by(f64::total_cmp);
        let (median, worst) = (overheads[overheads.len() / 2], overheads[overheads.len() - 1]);
        println!("{name}: {median:.2} times the page in the median, {worst:.2} at worst");
        assert!(worst < 2.0);
    }
}

type Overhead = fn(&[u8]) -> f64;
