//! Prints a page's title and links: `cargo run --release --example links [-- PAGE]`.

use scrapec::{Instructions, scrape};

scrape! {
    struct Page = scrapemark "
        {* <title>{{ title }}</title> *}
        {* <a href='{{ [links].url|abs }}'>{{ [links].text }}</a> *}";
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let html = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read(path)?,
        None => include_bytes!("pages/nursery.html").to_vec(),
    };
    let page = Page::extract_bytes(&html)?;
    println!("{}", page.title.as_deref().unwrap_or("(no title)"));
    for link in &page.links {
        println!("  {:<24} {}", link.text, link.url);
    }
    eprintln!("{} bytes, scanned with {}", html.len(), Instructions::best().name());
    Ok(())
}
