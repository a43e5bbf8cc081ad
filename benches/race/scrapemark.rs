//! The ScrapeMark races.

use serde_json::json;

use crate::harness::Race;
use crate::inputs::Inputs;
use crate::peers::{
    Handler, Rows, STOP, append, collapsed, decoded, lol_html, records, start_row, text, tl, tl_attribute,
    tl_tags, value,
};

scrapec::scrape! {
    struct Links = file "benches/patterns/links.smark";
    struct Title = file "benches/patterns/title.smark";
    struct Description = file "benches/patterns/description.smark";
    struct Prices = file "benches/patterns/prices.smark";
    struct Feed = file "benches/patterns/feed.smark";
}

pub fn races(inputs: &Inputs) -> Vec<Race<'_>> {
    vec![
        links(&inputs.corpus),
        title(&inputs.corpus),
        description(&inputs.corpus),
        prices("a small table", &inputs.small_table),
        prices("a large table", &inputs.large_table),
        feed(&inputs.feed),
    ]
}

fn finish<const N: usize>(rows: Rows<N>) -> Rows<N> {
    decoded(rows).into_iter().map(|row| row.map(collapsed)).collect()
}

fn links(pages: &[String]) -> Race<'_> {
    let as_json = |rows| json!({ "links": records(["url", "text"], rows) });
    let streamed = Handler::on("a[href]")
        .element(|rows, link| start_row(rows, link.get_attribute("href").unwrap_or_default()))
        .text(|rows, chunk| append(rows, 1, chunk.as_str()));
    let with_tl = |page: &str| {
        let dom = tl(page);
        let link = |tag| {
            Some([value(tl_attribute(tag, "href")?), text(tag.inner_text(dom.parser()))].map(collapsed))
        };
        tl_tags(dom.nodes(), "a").filter_map(link).collect()
    };
    let selector = scraper::Selector::parse("a[href]").unwrap();
    let with_scraper = move |page: &str| {
        let link = |link: scraper::ElementRef<'_>| {
            [link.attr("href").unwrap().to_owned(), link.text().collect()].map(collapsed)
        };
        scraper::Html::parse_document(page).root_element().select(&selector).map(link).collect()
    };
    Race::new::<Links>("links.smark", "the corpus", pages)
        .peer("lol_html", lol_html(vec![streamed], finish), as_json)
        .peer("tl", with_tl, as_json)
        .peer("scraper", with_scraper, as_json)
}

fn title(pages: &[String]) -> Race<'_> {
    let streamed = Handler::on("title").text(|title: &mut String, chunk| {
        title.push_str(chunk.as_str());
        if chunk.last_in_text_node() { Err(STOP.into()) } else { Ok(()) }
    });
    let stopped_early = lol_html(vec![streamed], |title| collapsed(text(title)));
    Race::new::<Title>("title.smark", "the corpus", pages).peer(
        "lol_html, stopped early",
        stopped_early,
        |title| json!({ "title": title }),
    )
}

fn description(pages: &[String]) -> Race<'_> {
    let streamed = Handler::on("meta[name~=description i][content]").element(|rows: &mut Rows<1>, meta| {
        start_row(rows, meta.get_attribute("content").unwrap_or_default())
    });
    Race::new::<Description>("description.smark", "the corpus", pages).peer(
        "lol_html",
        lol_html(vec![streamed], finish),
        |rows| json!({ "texts": rows.concat() }),
    )
}

fn prices<'p>(input: &str, pages: &'p [String]) -> Race<'p> {
    let link = Handler::on("tr.product td a[href]")
        .element(|rows, link| start_row(rows, link.get_attribute("href").unwrap_or_default()))
        .text(|rows, chunk| append(rows, 1, chunk.as_str()));
    let price = Handler::on("tr.product td.price").text(|rows, chunk| append(rows, 2, chunk.as_str()));
    Race::new::<Prices>("prices.smark", input, pages).peer(
        "lol_html",
        lol_html(vec![link, price], finish),
        |rows| json!({ "rows": records(["url", "name", "price"], rows) }),
    )
}

fn feed(pages: &[String]) -> Race<'_> {
    let item = Handler::on("item").element(|rows, _| start_row(rows, String::new()));
    let id = Handler::on("item guid").text(|rows, chunk| append(rows, 0, chunk.as_str()));
    let title = Handler::on("item title").text(|rows, chunk| append(rows, 1, chunk.as_str()));
    Race::new::<Feed>("feed.smark", "a feed", pages).peer(
        "lol_html",
        lol_html(vec![item, id, title], finish),
        |rows| json!({ "items": records(["id", "title"], rows) }),
    )
}
