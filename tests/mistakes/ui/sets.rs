scrapec::scrape! { struct Empty {} }
scrapec::scrape! { struct Twice { a = scrapemark "{{ }}", a = scrapemark "{{ }}" } }
scrapec::scrape! { struct Wrong { a = scrapemark "{{ a|flaot }}", b = file "missing.gq" } }

fn main() {}
