use scrapec::scrape;

fn main() {
    scrape!(<a {{ attributes }}>x</a>);
    scrape!(
        <a href=http://example.org/{{ path }}>
        {{ text }}</a>
    );
    scrape!(<p>see http://example.org</p>
    );
    scrape!("<p>{{ }}</p>");
    scrape!();
}
