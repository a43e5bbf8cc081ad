//! Finds the refreshes that are redirects: those that lead to another page within a second.

use encoding_rs::{Encoding, UTF_8};
use memchr::memchr2_iter;
use scrapec_runtime::value::filter::resolve_link;
use scrapec_runtime::{Context, Input, Name, Page, Reading, TreeRule, dom};
use url::Url;

use super::urls::parse_http;
use crate::intake::{content_type, sniff};

/// How much of a page is searched. A page that only redirects is far shorter.
pub(super) const SEARCHED_BYTES: usize = 64 << 10;

const MAX_SECONDS: u64 = 1;

/// Whether a body of this type may have a `<meta>` that a browser obeys.
pub(super) fn may_be_in(content_type: Option<&str>) -> bool {
    content_type.is_none_or(|declared| content_type::essence(declared).contains("html"))
}

pub(super) fn in_header(value: &str, url: &Url) -> Option<String> {
    leading_away(&resolve_link(prompt_link(value)??, Some(url.as_str()), UTF_8), url)
}

/// The start of a page.
pub(super) struct Search<'a> {
    bytes: &'a [u8],
    content_type: Option<&'a str>,
}

impl<'a> Search<'a> {
    pub(super) fn new(body: &'a [u8], content_type: Option<&'a str>) -> Self {
        Search { bytes: &body[..body.len().min(SEARCHED_BYTES)], content_type }
    }

    /// Only the first refresh counts. The browser's tree hides those in comments, scripts and `<noscript>`.
    pub(super) fn target(&self, url: &Url) -> Option<String> {
        let (page, charset) =
            self.may_have_one().then(|| self.open(&Context::new().base_url(url.as_str())))??;
        let is_inert =
            |node| dom::ancestor_elements(node, &page).any(|up| dom::name(up, &page) == Name::TEMPLATE);
        let metas =
            dom::named_descendants(dom::document(&page), &page).filter(|&(_, name)| name == Name::META);
        let content = metas.map(|(node, _)| node).find_map(|node| {
            let is_refresh = dom::attribute_value(node, "http-equiv", &page)?.eq_ignore_ascii_case("refresh");
            let content = dom::attribute_value(node, "content", &page)?;
            (is_refresh && prompt_link(&content).is_some() && !is_inert(node)).then_some(content)
        })?;
        leading_away(&resolve_link(prompt_link(&content)??, page.document_base_url(), charset), url)
    }

    /// Whether a reader would see anything yet, so that the page's head is over.
    pub(super) fn has_text(&self) -> bool {
        self.open(&Context::new()).is_none_or(|(page, _)| {
            let mut elements = dom::named_descendants(dom::document(&page), &page);
            elements.any(|(node, name)| name == Name::BODY && !dom::text(node, &page).trim().is_empty())
        })
    }

    /// Few pages have one, and building the tree costs more than this search.
    fn may_have_one(&self) -> bool {
        let is_attribute = |at: usize| {
            let rest =
                self.bytes[at..].split_at_checked(4).filter(|(word, _)| word.eq_ignore_ascii_case(b"quiv"));
            let value = rest
                .and_then(|(_, rest)| rest.iter().position(u8::is_ascii_alphabetic).map(|at| &rest[at..]));
            value.and_then(|value| value.get(..7)).is_some_and(|word| word.eq_ignore_ascii_case(b"refresh"))
        };
        !matches!(sniff::first_byte(self.bytes), Some(b'{' | b'['))
            && memchr2_iter(b'q', b'Q', self.bytes).any(is_attribute)
    }

    fn open(&self, context: &Context) -> Option<(Page<'a>, &'static Encoding)> {
        let decoded = Input::Bytes { bytes: self.bytes, content_type: self.content_type }.read(None).ok()?;
        let reading = Reading { tree: TreeRule::Browser, always_html: true, ..Reading::default() };
        Some((Page::open(decoded.text.into(), reading, context).ok()?, decoded.charset))
    }
}

/// A page that reloads itself, opens an app or starts a download stays as it is.
fn leading_away(target: &str, url: &Url) -> Option<String> {
    parse_http(target)
        .ok()
        .filter(|target| target != url && !sniff::is_named_as_no_page(target.path()))
        .map(Into::into)
}

/// The HTML standard's "shared declarative refresh steps". The outer `None` is a value that browsers ignore, and
/// the inner one a refresh that is slow or has no link.
fn prompt_link(value: &str) -> Option<Option<&str>> {
    let value = value.trim_ascii_start();
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let seconds = value[..value.len() - rest.len()].split('.').next().filter(|_| rest.len() < value.len())?;
    if rest.starts_with(|c: char| !matches!(c, ';' | ',') && !c.is_ascii_whitespace()) {
        return None;
    }
    let rest = rest.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let labelled = rest.split_at_checked(3).filter(|(label, _)| label.eq_ignore_ascii_case("url"));
    let link = labelled.and_then(|(_, rest)| rest.trim_ascii_start().strip_prefix('=')).unwrap_or(rest);
    let link = match link.trim_ascii_start() {
        quoted if quoted.starts_with(['"', '\'']) => {
            quoted[1..].split(&quoted[..1]).next().unwrap_or_default()
        }
        link => link,
    };
    let is_prompt = seconds.is_empty() || seconds.parse().is_ok_and(|seconds: u64| seconds <= MAX_SECONDS);
    Some((is_prompt && !link.is_empty()).then_some(link))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_as_browsers_read_it() {
        for value in ["0;/a", "1 ; URL = '/a' b", " 0.5, url=\"/a", ".9 /a", "1.9;url=/a"] {
            assert_eq!(prompt_link(value), Some(Some("/a")), "{value}");
        }
        for value in ["0", "0;url=", "2;url=/a", "99999999999999999999999;/a"] {
            assert_eq!(prompt_link(value), Some(None), "{value}");
        }
        for value in ["", "url=/a", "-1;/a", "0x;/a"] {
            assert_eq!(prompt_link(value), None, "{value}");
        }
    }

    #[test]
    fn only_a_refresh_that_a_browser_obeys_and_that_leads_away_counts() {
        let url = Url::parse("http://shop.example/old").unwrap();
        let meta = |content| format!("<META HTTP-EQUIV = 'Refresh' content='{content}'>");
        let target = |page: String| Search::new(page.as_bytes(), None).target(&url);
        assert_eq!(target(format!("<p>Moved{}", meta("0;new#a"))).unwrap(), "http://shop.example/new");
        assert_eq!(
            target(format!("<base href=/b/>{}{}", meta("x"), meta("1;c"))).unwrap(),
            "http://shop.example/b/c"
        );
        for hider in ["noscript", "script", "template", "textarea"] {
            assert_eq!(target(format!("<{hider}>{}</{hider}>", meta("0;new"))), None, "{hider}");
        }
        for content in ["0;old", "0;#top", "0;shop://open", "1;/list.PDF", "0;a.tar.gz", "5;new"] {
            assert_eq!(target(meta(content) + &meta("0;second")), None, "{content}");
        }
    }
}
