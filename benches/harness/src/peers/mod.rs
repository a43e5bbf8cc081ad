//! The peers on markup. Each runs a [`Query`], which is data, with its selectors parsed ahead.

mod query;
mod with_lol_html;
mod with_scraper;
mod with_tl;

pub use query::{Cell, Field, List, Lists, Query, collapsed};
pub use with_lol_html::lol_html;

use crate::Entrant;

/// Each peer that can express the query. scraper, which always can, is last.
pub(crate) fn all(query: Query) -> Vec<Entrant> {
    let query: &Query = Box::leak(Box::new(query));
    let lol_html = lol_html(query).map(|run| Entrant::new("lol_html", move |page| run(&page.text())));
    let tl = with_tl::tl(query).map(|run| Entrant::new("tl", move |page| run(&page.text())));
    let scraper = with_scraper::scraper(query);
    let scraper = Entrant::new("scraper", move |page| scraper(&page.text()));
    lol_html.into_iter().chain(tl).map(Entrant::inexact).chain([scraper]).collect()
}
