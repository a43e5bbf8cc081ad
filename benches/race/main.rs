//! Races the macro and the interpreter against their peers, in memory: `cargo bench --bench race [-- FILTER…]`.
//!
//! `SCRAPEC_CORPUS` names the folder of real documents, and `-- --help` lists the options.

mod backends;
mod streams;
mod turbohtml;
mod typed;

use std::process::ExitCode;

use scrapec_bench_harness::{Input, Race, Row, Table, workload};
// What generated code looks for in `scrapec`.
use scrapec_runtime::{self as runtime, Compiled, Error, Instructions};

/// Compiles each file, and gives `race_all`.
macro_rules! patterns {
    ($($name:ident = $file:literal,)*) => {
        $(scrapec_macros::scrape! { (crate) pub struct $name = file $file; })*

        fn race_all(table: &mut Table) {
            $(race::<$name<'_>>(table, $file.trim_start_matches("../patterns/"));)*
        }
    };
}

patterns! {
    CardsMarks = "../patterns/cards.smark",
    DescriptionMarks = "../patterns/description.smark",
    FeedMarks = "../patterns/feed.smark",
    ImagesMarks = "../patterns/images.smark",
    LinksMarks = "../patterns/links.smark",
    ListingMarks = "../patterns/listing.smark",
    MenuMarks = "../patterns/menu.smark",
    NewsMarks = "../patterns/news.smark",
    PostsMarks = "../patterns/posts.smark",
    PricesMarks = "../patterns/prices.smark",
    SitemapMarks = "../patterns/sitemap.smark",
    TitleMarks = "../patterns/title.smark",
    ActorsQuery = "../patterns/actors.gq",
    AnswerQuery = "../patterns/answer.gq",
    ArticleQuery = "../patterns/article.gq",
    AuthorsQuery = "../patterns/authors.gq",
    CheapQuery = "../patterns/cheap.gq",
    ContentQuery = "../patterns/content.gq",
    EntriesQuery = "../patterns/entries.gq",
    ExternalQuery = "../patterns/external.gq",
    FailingQuery = "../patterns/failing.gq",
    FeedQuery = "../patterns/feed.gq",
    FiguresQuery = "../patterns/figures.gq",
    HeadingsQuery = "../patterns/headings.gq",
    ItemsQuery = "../patterns/items.gq",
    LastItemsQuery = "../patterns/last_items.gq",
    LeadsQuery = "../patterns/leads.gq",
    LeavesQuery = "../patterns/leaves.gq",
    LinksQuery = "../patterns/links.gq",
    ListingQuery = "../patterns/listing.gq",
    LongQuery = "../patterns/long.gq",
    MoreQuery = "../patterns/more.gq",
    NewsQuery = "../patterns/news.gq",
    OddItemsQuery = "../patterns/odd_items.gq",
    OffersQuery = "../patterns/offers.gq",
    PostsQuery = "../patterns/posts.gq",
    RareQuery = "../patterns/rare.gq",
    SkusQuery = "../patterns/skus.gq",
    StepsQuery = "../patterns/steps.gq",
    StripesQuery = "../patterns/stripes.gq",
    TitleQuery = "../patterns/title.gq",
    TrackersQuery = "../patterns/trackers.gq",
    WeightsQuery = "../patterns/weights.gq",
    YearsQuery = "../patterns/years.gq",
    AnswerDef = "../patterns/answer.json",
    ColumnsDef = "../patterns/columns.json",
    FeedDef = "../patterns/feed.json",
    GuideDef = "../patterns/guide.json",
    ItemsDef = "../patterns/items.json",
    MetasDef = "../patterns/metas.json",
    PerformancesDef = "../patterns/performances.json",
    ProductsDef = "../patterns/products.json",
    PushesDef = "../patterns/pushes.json",
    ScheduleDef = "../patterns/schedule.json",
}

scrapec_macros::scrape! { (crate)
    struct Set {
        article: ArticleQuery, headings: HeadingsQuery, links: LinksQuery, rare: RareQuery,
        content: ContentQuery, external: ExternalQuery, authors: AuthorsQuery, odd_items: OddItemsQuery,
    }
}
const SET: &str = "article.gq+headings.gq+links.gq+rare.gq+content.gq+external.gq+authors.gq+odd_items.gq";

fn main() -> ExitCode {
    let mut table = Table::start(backends::decode);
    race_all(&mut table);
    typed::race(&mut table);

    streams::race(&mut table, "prices.smark", PricesMarks::records);
    streams::race(&mut table, "feed.smark", FeedMarks::records);
    streams::race(&mut table, "links.gq", LinksQuery::records);
    streams::race(&mut table, "items.gq", ItemsQuery::records);
    streams::race(&mut table, "feed.json", FeedDef::records);
    streams::race(&mut table, "items.json", ItemsDef::records);

    let set = backends::set::<Set<'_>>(SET.split('+').map(backends::plan).collect());
    table.run(Race { pattern: "set of 8", ..workload(SET).race(Input::Corpus, vec![set]) });
    table.finish()
}

fn race<P: Compiled + 'static>(table: &mut Table, pattern: &'static str) {
    let (workload, plan) = (workload(pattern), backends::plan(pattern));
    let row = |instructions: Instructions| match instructions.name() {
        name if name == Instructions::best().name() => Some(backends::row::<P>("macro", plan, instructions)),
        name => table
            .wants_all_instructions()
            .then(|| backends::row::<P>(&format!("macro, {name}"), plan, instructions)),
    };
    let rows: Vec<Row> = Instructions::available().into_iter().filter_map(row).collect();
    workload.inputs.iter().for_each(|&input| table.run(workload.race(input, rows.clone())));
}
