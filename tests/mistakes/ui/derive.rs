use scrapec::Scrape;

#[derive(Scrape)]
struct Selectors {
    #[scrape(css = "h1:frist-child")]
    title: String,
    #[scrape(xpath = "//a[")]
    links: Vec<String>,
    #[scrape(query = r#"css("b");trmi()"#)]
    price: f64,
}

#[derive(Scrape)]
struct Options {
    title: String,
    #[scrape(css = "a", atr = "href")]
    link: String,
    #[scrape(css = "a", xpath = "//a")]
    both: String,
    #[scrape(css = "p", as = "markdwon")]
    body: String,
    #[scrape(css = "p", with = "parse")]
    quoted: String,
}

struct Money;

#[derive(Scrape)]
struct Types {
    #[scrape(css = "b")]
    price: Money,
    #[scrape(css = "b", as = "date")]
    day: u32,
    #[scrape(css = "b", with = str::len)]
    name: String,
}

#[derive(Scrape)]
enum Choice {}

fn main() {}
