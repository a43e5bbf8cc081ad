scrapec::scrape! { struct A = scrapmark "{{ }}"; }
scrapec::scrape! { struct B = "{{ }}"; }
scrapec::scrape! { struct C = file "missing.smark"; }
scrapec::scrape! { struct D = file "page.html"; }
scrapec::scrape! { #[derive(Hash)] struct E { a = scrapemark "{{ }}" } }
scrapec::scrape! { #[serde(rename_all = "camelCase")] struct F = scrapemark "{{ a_b }}"; }

fn main() {}
