//! What the peers need in order to do the same work as a pattern.

use std::borrow::Cow;
use std::cell::RefCell;

use lol_html::html_content::{Element, TextChunk};
use lol_html::{ElementContentHandlers, HtmlRewriter, Selector, Settings};

/// Returned by a handler to stop lol_html.
pub const STOP: &str = "done";

pub type Handled = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// What to do with the elements that a selector matches, and with the text in them.
pub struct Handler<S> {
    selector: &'static Selector,
    element: Option<fn(&mut S, &mut Element<'_, '_>) -> Handled>,
    text: Option<fn(&mut S, &mut TextChunk<'_>) -> Handled>,
}

impl<S> Handler<S> {
    pub fn on(selector: &str) -> Self {
        Handler { selector: Box::leak(Box::new(selector.parse().unwrap())), element: None, text: None }
    }

    pub fn element(self, handle: fn(&mut S, &mut Element<'_, '_>) -> Handled) -> Self {
        Handler { element: Some(handle), ..self }
    }

    pub fn text(self, handle: fn(&mut S, &mut TextChunk<'_>) -> Handled) -> Self {
        Handler { text: Some(handle), ..self }
    }
}

/// Runs lol_html with selectors parsed ahead and its output thrown away, then finishes the state.
pub fn lol_html<S: Default + 'static, T>(
    handlers: Vec<Handler<S>>,
    finish: fn(S) -> T,
) -> impl Fn(&str) -> T + Clone {
    let handlers: &[Handler<S>] = handlers.leak();
    move |page| {
        let state = RefCell::new(S::default());
        let mut settings = Settings::new().with_strict(false);
        for handler in handlers {
            let (mut both, state) = (ElementContentHandlers::default(), &state);
            if let Some(handle) = handler.element {
                both = both
                    .element(move |element: &mut Element<'_, '_>| handle(&mut state.borrow_mut(), element));
            }
            if let Some(handle) = handler.text {
                both = both.text(move |chunk: &mut TextChunk<'_>| handle(&mut state.borrow_mut(), chunk));
            }
            settings = settings.append_element_content_handler((Cow::Borrowed(handler.selector), both));
        }
        let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
        if let Err(error) = rewriter.write(page.as_bytes()).and_then(|()| rewriter.end()) {
            assert!(error.to_string().contains(STOP), "{error}");
        }
        finish(state.into_inner())
    }
}

pub fn tl(page: &str) -> tl::VDom<'_> {
    tl::parse(page, tl::ParserOptions::default()).unwrap()
}

/// The elements called `name`. This is faster than tl's own selectors.
pub fn tl_tags<'d, 'a>(
    nodes: &'d [tl::Node<'a>],
    name: &'d str,
) -> impl Iterator<Item = &'d tl::HTMLTag<'a>> {
    nodes.iter().filter_map(tl::Node::as_tag).filter(move |tag| tag.name() == name)
}

pub fn tl_attribute<'d>(tag: &'d tl::HTMLTag<'_>, name: &'static str) -> Option<Cow<'d, str>> {
    Some(tag.attributes().get(name)?.map(tl::Bytes::as_utf8_str).unwrap_or_default())
}

/// Decodes text.
pub fn text<'a>(source: impl Into<Cow<'a, str>>) -> String {
    htmlize::unescape(source).into_owned()
}

/// Decodes an attribute's value.
pub fn value<'a>(source: impl Into<Cow<'a, str>>) -> String {
    htmlize::unescape_attribute(source).into_owned()
}

/// Trims text and makes each run of spaces one, in place.
pub fn collapsed(mut text: String) -> String {
    text.truncate(text.trim_end().len());
    text.drain(..text.len() - text.trim_start().len());
    if text.bytes().any(|byte| byte < b' ') || text.contains("  ") {
        return text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    }
    text
}

/// Records of `N` fields.
pub type Rows<const N: usize> = Vec<[String; N]>;

pub fn start_row<const N: usize>(rows: &mut Rows<N>, first: String) -> Handled {
    rows.push([const { String::new() }; N]);
    rows.last_mut().unwrap()[0] = first;
    Ok(())
}

pub fn append<const N: usize>(rows: &mut Rows<N>, column: usize, text: &str) -> Handled {
    rows.last_mut().unwrap()[column].push_str(text);
    Ok(())
}

/// Decodes rows whose first column is an attribute's value.
pub fn decoded<const N: usize>(mut rows: Rows<N>) -> Rows<N> {
    for (column, cell) in rows.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
        let source = std::mem::take(cell);
        *cell = if column == 0 { value(source) } else { text(source) };
    }
    rows
}

pub fn records<const N: usize>(keys: [&str; N], rows: Rows<N>) -> serde_json::Value {
    rows.into_iter().map(|row| keys.into_iter().zip(row).collect::<serde_json::Value>()).collect()
}
