scrapec::scrape! { struct A = scrapmark "{{ }}"; }
scrapec::scrape! { struct B = "{{ }}"; }
scrapec::scrape! { struct C = file "missing.smark"; }
scrapec::scrape! { struct D = file "page.html"; }
scrapec::scrape! { #[derive(Default)] struct E = scrapemark "{{ }}"; }

fn main() {}
