//! The peers on markup. Each runs a [`Query`], which is data, with its selectors parsed ahead.

mod query;
mod with_lol_html;
mod with_quick_xml;
mod with_scah;
mod with_scraper;
mod with_tl;

use std::hint::black_box;

pub(crate) use query::Text;
pub use query::{Cell, Field, List, Lists, Query, collapsed};
use query::{Sink, append};
pub use with_lol_html::lol_html;

use crate::{Entrant, Leaves};

/// Each peer that can express the query on HTML. scraper, which always can, is last.
pub(crate) fn on_html(query: &'static Query) -> Vec<Entrant> {
    let scah = with_scah::scah(query).map(|run| entrant("scah", run));
    let lol_html = lol_html(query).map(|run| entrant("lol_html", move |page, sink| sink(run(page))));
    let tl = with_tl::tl(query).map(|run| entrant("tl", run));
    let inexact = [scah, lol_html, tl].into_iter().flatten().map(Entrant::inexact);
    inexact.chain([entrant("scraper", with_scraper::scraper(query))]).collect()
}

pub(crate) fn on_xml(query: &'static Query) -> Vec<Entrant> {
    vec![entrant("quick-xml", with_quick_xml::quick_xml(query))]
}

fn entrant(name: &'static str, run: impl Fn(&str, Sink<'_>) + 'static) -> Entrant {
    let run: &_ = Box::leak(Box::new(run));
    Entrant::unchecked(name, move |page| run(&page.text(), &mut |lists| drop(black_box(lists))))
        .answering(move |page| Leaves::gather(|leaves| run(&page.text(), &mut |lists| leaves.add(&lists))))
}
