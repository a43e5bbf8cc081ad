scrapec::scrape! { struct Story = scrapemark "<h1>{{ title }}</h1>"; }

fn main() {
    let _ = Story::extract("").unwrap().titel;
}
