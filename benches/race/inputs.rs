//! The documents that are raced over.

use std::path::PathBuf;

use serde_json::json;

pub struct Inputs {
    /// Empty if there is no corpus.
    pub corpus: Vec<String>,
    /// Likewise.
    pub catalog: Vec<String>,
    pub short_schedule: Vec<String>,
    pub long_schedule: Vec<String>,
    pub small_table: Vec<String>,
    pub large_table: Vec<String>,
    pub feed: Vec<String>,
}

impl Inputs {
    pub fn load() -> Inputs {
        Inputs {
            corpus: corpus(),
            catalog: catalog(),
            short_schedule: vec![schedule(2_000)],
            long_schedule: vec![schedule(20_000)],
            small_table: vec![table(6)],
            large_table: vec![table(100_000)],
            feed: vec![feed(5_000)],
        }
    }
}

fn corpus() -> Vec<String> {
    let Some(folder) = std::env::var_os("SCRAPEC_CORPUS") else { return Vec::new() };
    let mut paths: Vec<PathBuf> = std::fs::read_dir(PathBuf::from(folder).join("html"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
        .iter()
        .map(|path| scrapec::runtime::charset::decode(&std::fs::read(path).unwrap(), None).into_owned())
        .collect()
}

fn catalog() -> Vec<String> {
    let read =
        |folder| std::fs::read_to_string(PathBuf::from(folder).join("json/citm_catalog.json")).unwrap();
    Vec::from_iter(std::env::var_os("SCRAPEC_CORPUS").map(read))
}

fn schedule(shows: usize) -> String {
    let count = shows / 10;
    let channels = Vec::from_iter((0..count).map(|id| json!({"id": id, "name": format!("Channel {id}")})));
    let shows =
        Vec::from_iter((0..shows).map(|index| json!({"channel": index * 7 % count, "start": index * 1800})));
    json!({"channels": channels, "shows": shows}).to_string()
}

const WORDS: [&str; 7] =
    ["Larch", "oak &amp; ash", "Rowan, grafted", "Björk", "Hornbeam hedge, bare root", "Yew", "Lime"];

fn table(rows: usize) -> String {
    let row = |index: usize| {
        let (name, price, stripe) = (WORDS[index * index % 7], index * 37 % 900, ["odd", "even"][index % 2]);
        format!(
            "<tr class=\"product {stripe}\" data-id=\"{index}\">\n  <td><a href=\"/trees/{index}\">{name}</a></td>\n  \
             <td class=\"stock\"><span>In stock</span></td>\n  <td class=\"price\">{price}.50</td>\n</tr>\n"
        )
    };
    format!("<!DOCTYPE html><title>Trees</title><table>{}</table>", (0..rows).map(row).collect::<String>())
}

fn feed(items: usize) -> String {
    let item = |index: usize| {
        let (title, body) = (WORDS[index % 7], WORDS.join(" ").repeat(1 + index % 5));
        format!(
            "<item>\n<title>{title}</title>\n<guid>urn:tree:{index}</guid>\n<dc:creator>Nursery</dc:creator>\n\
             <pubDate>Tue, 04 Mar 2025 08:00:00 GMT</pubDate>\n<description>{body}</description>\n</item>\n"
        )
    };
    format!(
        "<?xml version=\"1.0\"?><rss><channel>{}</channel></rss>",
        (0..items).map(item).collect::<String>()
    )
}
