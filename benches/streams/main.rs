//! Times records from 16 KB chunks beside `extract` on the same bytes in memory:
//! `cargo bench --bench streams [-- RECORDS]`.

#[path = "../../tests/streams/documents.rs"]
mod documents;

use std::hint::black_box;
use std::time::{Duration, Instant};

use scrapec::stream::{HasList, Records};
use scrapec::{Context, scrape};

const CHUNK_BYTES: usize = 16 * 1024;
const ROUNDS: usize = 5;

scrape! {
    struct ListingMarks = scrapemark r#"<title>{{ title }}</title><ul>{* <li><a href="{{ [items].url }}">{{ [items].name }}</a>
        <span class="price">{{ [items].price|float }}</span></li> *}</ul>"#;
}
scrape! {
    struct ListingQuery = graphquery r#"items `css("li.item")` [{ name `css("a")` url `css("a");attr("href")` price `css(".price")` }]"#;
}
scrape! { struct FeedMarks = file "benches/patterns/feed.smark"; }
scrape! { struct AtomQuery = graphquery r#"entries `xpath("//entry")` [{ title `xpath("title")` url `xpath("link/@href")` }]"#; }
scrape! { struct SitemapMarks = scrapemark "{* <loc>{{ [] }}</loc> *}"; }
scrape! {
    struct FeedDefinition = data_def r#"{"data": {"init-path": [{"tag": "rss"}, {"tag": "channel"}],
        "key-path": [{"tag": "item"}], "values": [[{"tag": "title"}], [{"tag": "link"}]]}}"#;
}
scrape! { struct DumpQuery = graphquery r#"items `json("data.items")` [{ id `json("id")` name `json("name")` url `json("url")` }]"#; }
scrape! {
    struct DumpDefinition = data_def r#"{"data": {"init-path": [{"key": "data"}, {"key": "items"}],
        "key-path": [{"path": "all"}, {"key": "id"}], "values": [[{"key": "name"}], [{"key": "price"}]]}}"#;
}

fn race<P: HasList<PART>, const PART: usize>(name: &str, records: fn() -> Records<P, PART>, document: &str) {
    let bytes = document.as_bytes();
    let in_memory =
        || black_box(P::take(&mut P::extract_with(bytes.into(), &mut Context::new()).unwrap())).len();
    let pushed = || {
        let (mut records, mut count) = (records(), 0);
        let mut each = |record: P::Record<'_>| count += black_box(Some(record)).iter().len();
        bytes.chunks(CHUNK_BYTES).for_each(|chunk| _ = records.feed(chunk, &mut each).unwrap());
        records.finish(&mut each).unwrap();
        count
    };
    let read = || records().read(bytes).filter(|record| black_box(record).is_ok()).count();
    let (ways, mut best): ([&dyn Fn() -> usize; 3], _) = ([&in_memory, &pushed, &read], [Duration::MAX; 3]);
    let count = in_memory();
    for _ in 0..ROUNDS {
        for (way, best) in ways.iter().zip(&mut best) {
            let start = Instant::now();
            assert_eq!(way(), count);
            *best = start.elapsed().min(*best);
        }
    }
    let [whole, pushed, read] = best.map(|time| bytes.len() as f64 / time.as_secs_f64() / 1e6);
    let [pushed_share, read_share] = [pushed, read].map(|speed| 100.0 * speed / whole);
    println!(
        "{name:<22}{:>6}{whole:>9.0}{pushed:>9.0}{pushed_share:>5.0}%{read:>9.0}{read_share:>5.0}%",
        bytes.len() / 1_000_000
    );
}

fn main() {
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(500_000);
    println!(
        "{count} records; speeds in MB/s\n{:<22}{:>6}{:>9}{:>15}{:>15}",
        "", "MB", "extract", "feed", "read (owned)"
    );
    let document = documents::listing(count);
    race("listing, ScrapeMark", ListingMarks::records, &document);
    race("listing, GraphQuery", ListingQuery::records, &document);
    let document = documents::feed(count);
    race("RSS, ScrapeMark", FeedMarks::records, &document);
    race("RSS, data_def", FeedDefinition::records, &document);
    race("Atom, GraphQuery", AtomQuery::records, &documents::atom(count));
    race("sitemap, ScrapeMark", SitemapMarks::records, &documents::sitemap(count));
    let document = documents::dump(count);
    race("JSON, GraphQuery", DumpQuery::records, &document);
    race("JSON, data_def", DumpDefinition::records, &document);
}
