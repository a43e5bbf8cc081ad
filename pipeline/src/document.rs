//! What runs, crawls and jobs all need to know about a document.

use scrapec_runtime::{Context, Input, Page, Reading, TreeRule, walk};
use url::Url;

/// What the links of the page at `url` are resolved against: its `<base href>`, or else that URL.
pub(crate) fn base_of(page: Input<'_>, url: &Url) -> Url {
    declared_base(page, url).unwrap_or_else(|| url.clone())
}

fn declared_base(page: Input<'_>, url: &Url) -> Option<Url> {
    let text = page.decode().ok().filter(|text| !walk::looks_like_json(text))?;
    let is_base =
        |at: usize| text.as_bytes()[at + 1..].get(..4).is_some_and(|name| name.eq_ignore_ascii_case(b"base"));
    // Few pages have one, and building the tree costs more than this search.
    memchr::memchr_iter(b'<', text.as_bytes()).find(|&at| is_base(at))?;
    let reading = Reading { tree: TreeRule::Browser, ..Reading::default() };
    let page = Page::open(text, reading, &Context::new().base_url(url.as_str())).ok()?;
    url.join(page.document_base_url()?).ok()
}
