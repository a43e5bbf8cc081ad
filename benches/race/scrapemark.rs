//! The ScrapeMark races.

use serde_json::{Value, json};

use crate::harness::Race;
use crate::inputs::Inputs;
use crate::peers::{Handled, Handler, STOP, collapsed, lol_html, text, tl, tl_attribute, tl_tags, value};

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

type Rows<const N: usize> = Vec<[String; N]>;

fn start_row<const N: usize>(rows: &mut Rows<N>, first: String) -> Handled {
    rows.push([const { String::new() }; N]);
    rows.last_mut().unwrap()[0] = first;
    Ok(())
}

fn append<const N: usize>(rows: &mut Rows<N>, column: usize, text: &str) -> Handled {
    rows.last_mut().unwrap()[column].push_str(text);
    Ok(())
}

/// Decodes rows whose first column is an attribute's value.
fn finish<const N: usize>(mut rows: Rows<N>) -> Rows<N> {
    for row in &mut rows {
        for (column, cell) in row.iter_mut().enumerate() {
            let source = std::mem::take(cell);
            *cell = collapsed(if column == 0 { value(source) } else { text(source) });
        }
    }
    rows
}

fn records<const N: usize>(list: &str, keys: [&str; N], rows: Rows<N>) -> Value {
    json!({ list: rows.into_iter().map(|row| keys.into_iter().zip(row).collect()).collect::<Vec<Value>>() })
}

fn links(pages: &[String]) -> Race<'_> {
    let as_json = |rows| records("links", ["url", "text"], rows);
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
        |rows| records("rows", ["url", "name", "price"], rows),
    )
}

fn feed(pages: &[String]) -> Race<'_> {
    let item = Handler::on("item").element(|rows, _| start_row(rows, String::new()));
    let id = Handler::on("item guid").text(|rows, chunk| append(rows, 0, chunk.as_str()));
    let title = Handler::on("item title").text(|rows, chunk| append(rows, 1, chunk.as_str()));
    Race::new::<Feed>("feed.smark", "a feed", pages).peer(
        "lol_html",
        lol_html(vec![item, id, title], finish),
        |rows| records("items", ["id", "title"], rows),
    )
}
