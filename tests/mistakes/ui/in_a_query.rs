scrapec::scrape! {
    struct Book = graphquery r#"{
        title `css("title");txet()`
        first `css("ul > li:frist-child")`
        price `xpath("//span[contains(@class)]")`
        year `regex("(\d+)(?= AD)")`
    }"#;
}

fn main() {}
