//! Markdown, read back by another parser, has the words of `text` and no markup that came from text.

use fastrand::Rng;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use scrapec_runtime::read::{area_lines, area_text, lines, markdown, visible_text};
use scrapec_runtime::{Context, Input, TreeRule, dom};

use crate::{area_markdown, open, open_in};

/// Text that became a mark would lose characters, and a mark that became text would add some.
fn check(markdown: &str, lines: &str, text: &str, source: &str) {
    let (mut shown, mut images) = (String::new(), 0);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Html(tag) | Event::InlineHtml(tag) => {
                panic!("{tag} is live in {markdown:?}, from {source}")
            }
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::End(TagEnd::Image) => images -= 1,
            Event::Text(text) | Event::Code(text) if images == 0 => shown.push_str(&text),
            Event::Text(_) | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. }) => {}
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            _ => shown.push(' '),
        }
    }
    for other in [&shown, lines] {
        let [found, expected] = [other, text].map(|text| Vec::from_iter(text.split_whitespace()));
        let same = found.iter().zip(&expected).take_while(|(found, expected)| found == expected).count();
        let [found, expected] = [&found, &expected].map(|words| &words[same..words.len().min(same + 8)]);
        assert_eq!(found, expected, "{source}\n{:?}", markdown.get(..markdown.len().min(400)));
    }
}

fn check_page(html: &str, source: &str) {
    let (page, base) = (open(html), "https://host.example/a/");
    let root = dom::document(&page);
    check(&markdown(root, base, &page), &lines(root, &page), &visible_text(root, &page), source);
    let mut page = open_in(html, TreeRule::Source, &Context::new().base_url(base));
    let [markdown, lines, text] =
        [area_markdown, area_lines, area_text].map(|read| read(page.whole(), &mut page));
    check(&markdown, &lines, &text, source);
}

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "a", "b", "é", "1", " ", " ", "\n", "&nbsp;", "*", "_", "`", "```", "~", "\\", "[", "]", "(", ")", "](", "]:", "!", "&lt;",
    "&lt;i>", ">", "&amp;", "lt;", "#", "-", "---", "+", "=", ".", ":", "|", "\"", "@", "“", "€", "。", "\u{301}",
];
#[rustfmt::skip]
const INLINES: &[&str] = &[
    "b", "i", "strong", "em", "code", "a href=x", "a href='?a (b|`\\&amp;lt;'", "img src=y alt='*]`|'", "br", "span",
];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "p", "div", "h2", "ul", "ol", "ol start=9", "li", "li", "blockquote", "pre", "hr", "table", "table><tr><th", "tr", "td",
    "td", "td colspan=2 rowspan=2", "caption", "svg",
];

fn nasty_page(rng: &mut Rng) -> String {
    let (block_share, kinds_of_text) = (rng.u8(..5), rng.usize(3..TEXTS.len()));
    let texts = rng.choose_multiple(TEXTS, kinds_of_text);
    let part = |_| {
        let tags = match rng.u8(..12) {
            share if share < block_share => BLOCKS,
            7.. => return texts[rng.usize(..texts.len())].to_string(),
            _ => INLINES,
        };
        let tag = tags[rng.usize(..tags.len())];
        if rng.u8(..5) < 2 {
            format!("</{}>", tag.split([' ', '>']).next().unwrap())
        } else {
            format!("<{tag}>")
        }
    };
    (0..40).map(part).collect()
}

#[test]
fn generated_pages_keep_their_words() {
    for seed in 0..4000 {
        let html = nasty_page(&mut Rng::with_seed(seed));
        check_page(&html, &html);
    }
}

#[test]
#[ignore = "needs the pages in SCRAPEC_CORPUS"]
fn real_pages_keep_their_words() {
    let corpus = std::path::PathBuf::from(std::env::var_os("SCRAPEC_CORPUS").expect("SCRAPEC_CORPUS is set"));
    let paths = Vec::from_iter(corpus.join("html").read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert!(!paths.is_empty());
    for path in paths {
        let bytes = std::fs::read(&path).unwrap();
        check_page(&Input::from(bytes.as_slice()).decode().unwrap(), &path.display().to_string());
    }
}
