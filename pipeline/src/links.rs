//! Resolves the links in a page's result, for a crawl's `--follow` and a job's `Next`.
//!
//! A result does not say where in the page a link stood. Where that decides its base, it is found again by its text.

use std::collections::HashMap;
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr_iter, memmem};
use scrapec_runtime::navigate::walk;
use scrapec_runtime::value::filter;
use scrapec_runtime::{Context, Input, Name, Node, Page, Reading, TreeRule, dom, extraction};
use url::Url;

use crate::fetch::urls::parse_http;

/// Which links a `<base href>` is the base of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BaseTag {
    /// As in a browser.
    All,
    /// As for ScrapeMark's `abs`.
    Later,
}

pub(crate) struct Links {
    charset: &'static Encoding,
    base: Rc<str>,
    /// If the page has several bases: each value in it, and the bases of the places where it stands.
    bases_by_value: HashMap<String, Vec<Rc<str>>>,
}

impl Links {
    /// `charset` is the one that the pattern reads bytes in, if it gives one. `context` has the user's settings.
    pub(crate) fn of(
        page: Input<'_>,
        url: &str,
        charset: Option<&str>,
        tag: BaseTag,
        context: &Context,
    ) -> Links {
        let mut links = Links { charset: UTF_8, base: url.into(), bases_by_value: HashMap::new() };
        // The pattern has reported a page that cannot be read.
        _ = extraction::run(page, charset, 1, &mut context.clone().base_url(url), |document, context| {
            if walk::looks_like_json(&document.text) {
                return Ok(());
            }
            // Few pages declare a base, and building the tree costs more than these searches.
            let bytes = document.text.as_bytes();
            let is_base =
                |at: usize| bytes[at + 1..].get(..4).is_some_and(|name| name.eq_ignore_ascii_case(b"base"));
            let (has_tag, has_xml_base) =
                (memchr_iter(b'<', bytes).any(is_base), memmem::find(bytes, b"xml:base").is_some());
            let tree = if has_tag || has_xml_base { TreeRule::Browser } else { TreeRule::Source };
            let page = Page::open(document, Reading { tree, ..Reading::default() }, context)?;
            links.charset = page.charset();
            if tree == TreeRule::Browser {
                links.base = page.document_base_url().unwrap_or(url).into();
                if has_xml_base || tag == BaseTag::Later {
                    links.place_values(&page, Some(url).filter(|_| has_tag && tag == BaseTag::Later));
                }
            }
            Ok(())
        });
        links
    }

    /// `early_base` holds before the `<base href>`, for the values that stand only there.
    fn place_values(&mut self, page: &Page<'_>, early_base: Option<&str>) {
        let is_tag =
            |&node: &Node| dom::name(node, page) == Name::BASE && dom::has_attribute(node, "href", page);
        let nodes = dom::descendants(dom::document(page), page);
        let early = early_base.and(nodes.clone().position(|node| is_tag(&node))).unwrap_or(0);
        let mut base = self.base.clone();
        for node in nodes.clone().skip(early) {
            if let Some(here) = page.base_url_at(node).filter(|here| **here != *base) {
                base = here.into();
            }
            for value in values(node, page) {
                let bases = self.bases_by_value.entry(value).or_default();
                bases.extend((bases.last() != Some(&base)).then(|| base.clone()));
            }
        }
        let early_base = Vec::from_iter(early_base.map(Rc::from));
        for value in nodes.take(early).flat_map(|node| values(node, page)) {
            self.bases_by_value.entry(value).or_insert_with(|| early_base.clone());
        }
    }

    /// The http(s) URL that `link` leads to, or one for each base that it stands under.
    pub(crate) fn resolve(&self, link: &str) -> impl Iterator<Item = Url> {
        let bases =
            self.bases_by_value.get(link.trim()).map_or(std::slice::from_ref(&self.base), Vec::as_slice);
        bases
            .iter()
            .filter_map(move |base| parse_http(&filter::resolve_link(link, Some(base), self.charset)).ok())
    }
}

/// The text of a text node, or the values of an element's attributes.
fn values(node: Node, page: &Page<'_>) -> impl Iterator<Item = String> {
    let text = (dom::kind(node, page) == dom::Kind::Text).then_some(node);
    text.into_iter().chain(dom::attributes(node, page)).map(|node| dom::text(node, page).trim().to_owned())
}
