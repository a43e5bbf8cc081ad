//! Typed GraphQuery on an article, a product's JSON-LD and a feed: `cargo run --example queries`.

scrapec::scrape! {
    struct Article = file "examples/patterns/article.gq";
    struct Product = file "examples/patterns/product.gq";
    struct Feed = file "examples/patterns/feed.gq";
}

const PAGE: &str = include_str!("pages/article.html");
const FEED: &str = include_str!("pages/feed.xml");

fn main() -> Result<(), scrapec::Error> {
    let article = Article::extract(PAGE)?;
    println!("{}", article.title);
    if let Some(day) = article.published {
        println!("  {}", day.strftime("%A, %-d %B %Y"));
    }
    article.body.as_deref().unwrap_or_default().lines().for_each(|line| println!("  {line}"));
    article.facts.iter().for_each(|fact| println!("  {}: {}", fact.name, fact.value));
    println!("  links: {}", article.links.join(" "));

    let product = Product::extract(PAGE)?;
    if let Some(cheapest) = product.offers.iter().map(|offer| offer.price).min_by(f64::total_cmp) {
        println!("{}, from {cheapest:.2}", product.name);
    }

    for item in Feed::extract(FEED)? {
        let author = item.author.as_deref().unwrap_or("an unknown author");
        println!("{} <{}> by {author}", item.title, item.url);
    }
    Ok(())
}

#[test]
fn the_queries_find_their_data() {
    let article = Article::extract(PAGE).unwrap();
    assert_eq!(article.title, "Why larches drop their needles");
    assert_eq!(article.published, Some(scrapec::jiff::civil::date(2026, 11, 3)));
    assert_eq!(article.links, ["https://nursery.example/trees/larch.html"]);
    assert_eq!((&*article.facts[1].name, &*article.facts[1].value), ("Soil", "Well drained"));
    assert_eq!(Product::extract(PAGE).unwrap().offers[0].price, 12.5);
    let feed = Feed::extract(FEED).unwrap();
    assert_eq!((feed[1].author.as_deref(), feed[1].summary.as_deref()), (None, Some("What to plant first.")));
}

#[test]
fn a_page_without_a_required_field_does_not_match() {
    assert!(matches!(Article::extract("<p>Not found"), Err(scrapec::Error::NoMatch { .. })));
}
