//! GraphQuery on an article, a product's JSON-LD and a feed: `cargo run --example queries`.

scrapec::scrape! {
    struct Article = file "examples/patterns/article.gq";
    struct Product = file "examples/patterns/product.gq";
    struct Feed = file "examples/patterns/feed.gq";
}

const PAGE: &str = include_str!("pages/article.html");
const FEED: &str = include_str!("pages/feed.xml");

fn main() -> Result<(), scrapec::Error> {
    let article = Article::extract(PAGE)?;
    println!("{} ({})", article.title, article.published);
    article.paragraphs.iter().for_each(|paragraph| println!("  {paragraph}"));
    article.facts.iter().for_each(|fact| println!("  {}: {}", fact.name, fact.value));
    println!("  links: {}", article.links.join(" "));

    let product = Product::extract(PAGE)?;
    let cheapest = product.offers.iter().filter_map(|offer| offer.price).min_by(f64::total_cmp);
    println!("{} ({}), from {:.2}", product.name, product.sku, cheapest.unwrap_or_default());

    for item in Feed::extract(FEED)? {
        println!("{} <{}> by {}: {}", item.title, item.url, item.author, item.summary);
    }
    Ok(())
}

#[test]
fn the_queries_find_their_data() {
    let article = Article::extract(PAGE).unwrap();
    assert_eq!(article.title, "Why larches drop their needles");
    assert_eq!(article.links, ["https://nursery.example/trees/larch.html"]);
    assert_eq!((&*article.facts[1].name, &*article.facts[1].value), ("Soil", "Well drained"));
    assert_eq!(Product::extract(PAGE).unwrap().offers[0].price, Some(12.5));
    let feed = Feed::extract(FEED).unwrap();
    assert_eq!((&*feed[1].author, &*feed[1].summary), ("unknown", "What to plant first."));
}
