//! Typed fields beside the untyped ones that select the same, Markdown, and a derived struct beside `scrape!`.

use std::borrow::Cow;

use scrapec_bench_harness::{Entrant, Input, Race, Row, Table, workload};
use scrapec_runtime::{Compiled, Context, Instructions};
use serde::Serialize;

use crate::{ArticleQuery, backends, turbohtml};

scrapec_macros::scrape! { (crate)
    struct TextArticle = file "../patterns/text_article.gq";
    struct TypedArticle = file "../patterns/typed_article.gq";
    struct TypedListing = file "../patterns/typed_listing.gq";
    struct Markdown = file "../patterns/markdown.gq";
}

#[derive(scrapec_macros::Scrape, Serialize)]
#[scrape(crate = crate)]
struct Listing<'a> {
    #[scrape(css = "div.product-card")]
    products: Vec<Product<'a>>,
}

#[derive(scrapec_macros::Scrape, Serialize)]
#[scrape(crate = crate)]
struct Product<'a> {
    #[scrape(css = "h2.title")]
    name: Cow<'a, str>,
    #[scrape(css = "a.link", attr = "href")]
    url: Option<Cow<'a, str>>,
    #[scrape(css = "img", attr = "src")]
    image: Option<Cow<'a, str>>,
    #[scrape(css = "span.price")]
    price: Option<f64>,
    #[scrape(css = "div.rating", attr = "data-score")]
    rating: Option<f64>,
}

fn entrant<P: Compiled + 'static>(name: &'static str) -> Entrant {
    Entrant::new(name, |page| P::extract_with(backends::input(page), &mut Context::new()).ok())
}

fn on_corpus<P: Compiled + 'static>(table: &mut Table, pattern: &'static str, yardstick: Entrant) {
    let row = backends::row::<P>("macro", backends::plan(pattern), Instructions::best());
    table.run(Race::against(yardstick.yardstick(), pattern, Input::Corpus, vec![row]));
}

pub fn race(table: &mut Table) {
    on_corpus::<TextArticle<'_>>(table, "text_article.gq", entrant::<ArticleQuery<'_>>("article.gq"));
    on_corpus::<TypedArticle<'_>>(table, "typed_article.gq", entrant::<ArticleQuery<'_>>("article.gq"));
    match turbohtml::peer() {
        Some(peer) => on_corpus::<Markdown<'_>>(table, "markdown.gq", peer),
        None => eprintln!("Markdown was left out, because `python3` cannot import turbohtml."),
    }
    for input in workload("listing.gq").inputs {
        let compiled = Some(entrant::<Listing<'_>>("derived"));
        let row = Row { interface: "derive".into(), compiled, interpreted: None };
        table.run(Race::against(
            entrant::<TypedListing<'_>>("scrape!"),
            "typed_listing.gq",
            input,
            vec![row],
        ));
    }
}
