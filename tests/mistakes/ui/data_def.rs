scrapec::scrape! {
    struct Rows = data_def r#"{"data": {"key-path": [{"path": "all", "type": "timestmap"}]}}"#;
}

fn main() {}
