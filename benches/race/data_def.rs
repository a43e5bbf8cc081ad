//! The data_def races.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::harness::Race;
use crate::inputs::Inputs;
use crate::peers::{Handler, Rows, append, decoded, lol_html, start_row, value};

scrapec::scrape! {
    struct Performances = file "benches/patterns/performances.json";
    struct Products = file "benches/patterns/products.json";
    struct Metas = file "benches/patterns/metas.json";
    struct Schedule = file "benches/patterns/schedule.json";
}

pub fn races(inputs: &Inputs) -> Vec<Race<'_>> {
    vec![
        performances(&inputs.catalog),
        metas(&inputs.corpus),
        products("a small table", &inputs.small_table),
        products("a large table", &inputs.large_table),
        schedule("2,000 shows", &inputs.short_schedule),
        schedule("20,000 shows", &inputs.long_schedule),
    ]
}

#[derive(Deserialize)]
struct Catalog<'a> {
    #[serde(borrow)]
    performances: Vec<Performance<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Performance<'a> {
    id: i64,
    event_id: i64,
    #[serde(borrow)]
    venue_code: Cow<'a, str>,
    prices: Vec<Price>,
}

#[derive(Deserialize)]
struct Price {
    amount: i64,
}

impl Catalog<'_> {
    fn to_json(&self) -> Value {
        let row = |one: &Performance<'_>| {
            let amounts = Vec::from_iter(one.prices.iter().map(|price| price.amount));
            json!({"id": one.id, "event": one.event_id, "venue": one.venue_code, "amounts": amounts})
        };
        self.performances.iter().map(row).collect()
    }
}

fn performances(pages: &[String]) -> Race<'_> {
    // The peers' results borrow from the document, as ours does, so they need one that lasts.
    let document: &'static str = pages.first().cloned().unwrap_or_default().leak();
    let as_json = |catalog: Catalog<'_>| catalog.to_json();
    Race::new::<Performances>("performances.json", "citm_catalog.json", pages)
        .reference("serde_json", move |_| serde_json::from_str(document).unwrap(), as_json)
        .reference("sonic-rs", move |_| sonic_rs::from_str(document).unwrap(), as_json)
}

fn metas(pages: &[String]) -> Race<'_> {
    let streamed = Handler::on("html > head > meta[property]").element(|rows: &mut Rows<2>, meta| {
        rows.push(["property", "content"].map(|name| value(meta.get_attribute(name).unwrap_or_default())));
        Ok(())
    });
    let as_json =
        |rows: Rows<2>| rows.iter().map(|row| json!(row.each_ref().map(|cell| cell.trim()))).collect();
    Race::new::<Metas>("metas.json", "the corpus", pages).peer(
        "lol_html",
        lol_html(vec![streamed], |rows| rows),
        as_json,
    )
}

fn products<'p>(input: &str, pages: &'p [String]) -> Race<'p> {
    let handlers = vec![
        Handler::on("table > tr")
            .element(|rows, row| start_row(rows, row.get_attribute("data-id").unwrap_or_default())),
        Handler::on("table > tr > td:first-child > a")
            .element(|rows, link| append(rows, 1, &link.get_attribute("href").unwrap_or_default()))
            .text(|rows, chunk| append(rows, 2, chunk.as_str())),
        Handler::on("table > tr > td[class=price]").text(|rows, chunk| append(rows, 3, chunk.as_str())),
    ];
    type Product = (i64, String, String, f64);
    let typed = |rows: Rows<4>| -> Vec<Product> {
        let product =
            |[id, url, name, price]: [String; 4]| (id.parse().unwrap(), url, name, price.parse().unwrap());
        decoded(rows).into_iter().map(product).collect()
    };
    let as_json = |products: Vec<Product>| {
        let row = |(id, url, name, price)| json!({"id": id, "url": url, "name": name, "price": price});
        products.into_iter().map(row).collect()
    };
    Race::new::<Products>("products.json", input, pages).reference(
        "lol_html",
        lol_html(handlers, typed),
        as_json,
    )
}

#[derive(Deserialize)]
struct Guide {
    channels: Vec<Channel>,
    shows: Vec<Show>,
}

#[derive(Deserialize)]
struct Channel {
    id: i64,
    name: String,
}

#[derive(Deserialize)]
struct Show {
    channel: i64,
    start: i64,
}

/// A join and both neighbours, by hand.
fn schedule<'p>(input: &str, pages: &'p [String]) -> Race<'p> {
    let by_hand = |page: &str| {
        let Guide { channels, shows } = serde_json::from_str(page).unwrap();
        let names: HashMap<_, _> = channels.into_iter().map(|channel| (channel.id, channel.name)).collect();
        let start = |index: usize| shows.get(index).map(|show| show.start);
        let row = |(index, show): (usize, &Show)| {
            (
                show.channel,
                names[&show.channel].clone(),
                index.checked_sub(1).and_then(start),
                start(index + 1),
            )
        };
        Vec::from_iter(shows.iter().enumerate().map(row))
    };
    Race::new::<Schedule>("schedule.json", input, pages).reference("serde_json", by_hand, |rows| json!(rows))
}
