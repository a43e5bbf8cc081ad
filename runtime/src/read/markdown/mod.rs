//! The type `markdown`: CommonMark with GitHub's tables.
//!
//! Nothing is written for an element until it has content, so empty marks, items and quotes leave no trace.
//! Rendered, the result has the words of [`visible_text`](super::visible_text), and no markup that came from text.

mod containers;
mod emphasis;
mod escape;
mod inline;
mod table;

use std::borrow::Cow;

use containers::Containers;
use inline::{Gap, Inline, Mark};
use table::Table;

use super::blocks::is_block;
use super::links::resolved;
use super::passages::{Passage, Passages, Words};
use super::single_line;
use super::visible::{is_plain, written_text};
use super::walk::{Step, end_of, starts_any};
use crate::{Area, Name, NameSet, Node, Page, Text, budget, dom};

/// A node as Markdown, with its own tag: a heading gives a heading. Links and images are resolved as by
/// [`absolute_url`](super::absolute_url) against `base`, which is empty if it is not known.
pub fn markdown<'a>(node: Node, base: &str, page: &Page<'a>) -> Text<'a> {
    if is_plain(node, page) {
        return of_plain_text(dom::text(node, page));
    }
    Writer::new(end_of(node, page), base, page).write(Passages::of_node(node, page))
}

/// As [`markdown`], for an area.
pub fn area_markdown<'a>(area: Area, base: &str, page: &mut Page<'a>) -> Text<'a> {
    let area = page.fill(area);
    if area.is_in_attribute() {
        return of_plain_text(written_text(area, page));
    }
    let (mut writer, before) = (Writer::new(area.end.entry, base, page), area.start.entry - 1);
    // The items that a pattern takes from inside `<ol>` keep their numbers.
    if starts_any(&const { NameSet::of(&[Name::OL]) }, before, page) {
        writer.open_block(Name::OL, before);
    }
    writer.write(Passages::of_area(area, page))
}

fn of_plain_text<'a>(text: Text<'_>) -> Text<'a> {
    let (mut inline, mut blocks, text) = (Inline::default(), Containers::default(), single_line(text));
    if !text.is_empty() {
        inline.push_words(&text);
        blocks.push_paragraph(inline.finish());
    }
    Cow::Owned(blocks.into_text())
}

/// An element whose content must stay on one line.
#[derive(Clone, Copy)]
enum OneLine {
    Heading { level: usize },
    Cell,
}

struct Writer<'p> {
    page: &'p Page<'p>,
    /// Of the links that have no `xml:base` around them.
    base: &'p str,
    /// The entry before which the walk ends.
    end: u32,
    blocks: Containers,
    inline: Inline,
    table: Table,
    /// With the entry at which it ends.
    one_line: Option<(OneLine, u32)>,
}

impl<'p> Writer<'p> {
    fn new(end: u32, base: &'p str, page: &'p Page<'_>) -> Self {
        let (blocks, inline, table) = Default::default();
        Writer { page, base, end, blocks, inline, table, one_line: None }
    }

    fn write<'a>(mut self, passages: Passages<'_>) -> Text<'a> {
        let mut scratch = String::new();
        for passage in passages {
            match passage {
                Passage::Preformatted(element, text) => self.preformatted(element, &text),
                Passage::Flowing(step) => {
                    self.tag(&step);
                    if !step.text.range.is_empty() {
                        self.words(&Words::of(step.text, &mut scratch, self.page));
                    }
                }
            }
        }
        self.end_block();
        self.table.write(&mut self.blocks);
        Cow::Owned(self.blocks.into_text())
    }

    #[inline]
    fn words(&mut self, words: &Words<'_>) {
        if words.is_spaced_before {
            self.inline.push_gap(Gap::Space);
        }
        if !words.text.is_empty() {
            self.inline.push_words(words.text);
            if words.is_spaced_after {
                self.inline.push_gap(Gap::Space);
            }
        }
    }

    #[inline]
    fn tag(&mut self, step: &Step) {
        if is_block(step.name) {
            self.block_tag(step);
        } else if step.opens {
            self.open_inline(step);
        } else if step.closes {
            self.inline.end_mark(step.index);
        }
    }

    fn open_inline(&mut self, step: &Step) {
        let (element, end) = (Node::at(step.index), self.page.tape[step.index].close);
        match step.name {
            Name::IMG => {
                if let Some(url) = self.url(element, "src") {
                    let alt = dom::attribute_value(element, "alt", self.page).unwrap_or_default();
                    self.inline.push_image(&single_line(alt), &url);
                }
            }
            _ if step.closes => {}
            Name::B | Name::STRONG => self.inline.start_mark(Mark::Strong, end),
            Name::I | Name::EM => self.inline.start_mark(Mark::Emphasis, end),
            Name::CODE | Name::KBD | Name::SAMP | Name::TT => self.inline.start_mark(Mark::Code, end),
            Name::A => {
                if let Some(url) = self.url(element, "href") {
                    self.inline.start_link(&url, end);
                }
            }
            _ => {}
        }
    }

    /// The URL in an attribute, unless it is blank or following it would run the page's code.
    fn url(&self, element: Node, attribute: &str) -> Option<String> {
        let (link, xml_base) =
            (dom::attribute_value(element, attribute, self.page)?, self.page.xml_base_of(element));
        let url = resolved(link.trim().into(), xml_base.as_deref().unwrap_or(self.base), self.page.charset());
        let starts_with =
            |start: &str| url.get(..start.len()).is_some_and(|url| url.eq_ignore_ascii_case(start));
        let is_picture = attribute == "src" && starts_with("data:image/");
        let is_code = ["javascript:", "vbscript:", "data:"].into_iter().any(starts_with) && !is_picture;
        (budget::take_text(url.len()) && !url.is_empty() && !is_code).then(|| url.into_owned())
    }

    fn block_tag(&mut self, step: &Step) {
        if self.one_line.is_some_and(|(_, end)| step.index < end) {
            return self.inline.push_gap(Gap::Space);
        }
        // Pages part their paragraphs with two line breaks.
        if step.name == Name::BR && !self.inline.ends_in_break() {
            return self.inline.push_gap(Gap::Break);
        }
        self.end_block();
        if step.name == Name::TABLE || self.blocks.ends_at(step.index) {
            self.table.write(&mut self.blocks);
            self.blocks.close(step.index);
        }
        if step.opens && (!step.closes || matches!(step.name, Name::HR | Name::TD | Name::TH)) {
            self.open_block(step.name, step.index);
            // An empty cell in XML has no entry for its end.
            if step.closes {
                self.end_block();
            }
        }
    }

    fn open_block(&mut self, name: Name, index: u32) {
        let (page, limit, end) = (self.page, self.end, self.page.tape[index].close);
        match name {
            Name::H1 | Name::H2 | Name::H3 | Name::H4 | Name::H5 | Name::H6 => {
                let level = usize::from(name.spelling().as_bytes()[1] - b'0');
                self.one_line = Some((OneLine::Heading { level }, end));
            }
            Name::TABLE => self.table.start(index, limit, page),
            Name::TR => self.table.start_row(index, limit, page),
            Name::TD | Name::TH if self.table.start_cell(index, page) => {
                self.one_line = Some((OneLine::Cell, end))
            }
            Name::BLOCKQUOTE => self.blocks().open_quote(end),
            Name::UL | Name::MENU => self.blocks().open_list(None, end),
            Name::OL => self.blocks().open_list(Some(number(index, "start", page).unwrap_or(1)), end),
            Name::LI => self.blocks().open_item(|| last_item_end(end, limit, page)),
            Name::HR => self.blocks().push_rule(),
            _ => {}
        }
    }

    /// The output, with the rows that came before.
    fn blocks(&mut self) -> &mut Containers {
        self.table.write(&mut self.blocks);
        &mut self.blocks
    }

    #[inline]
    fn end_block(&mut self) {
        let one_line = self.one_line.take().map(|(kind, _)| kind);
        if self.inline.is_empty() {
            return;
        }
        let text = self.inline.finish();
        if let Some(OneLine::Cell) = one_line {
            return self.table.fill_cell(text);
        }
        self.table.write(&mut self.blocks);
        match one_line {
            Some(OneLine::Heading { level }) => self.blocks.push_heading(level, text),
            _ => self.blocks.push_paragraph(text),
        }
    }

    fn preformatted(&mut self, element: u32, text: &str) {
        if self.one_line.is_some() {
            self.inline.push_gap(Gap::Space);
            self.inline.start_mark(Mark::Code, element);
            self.inline.push_words(&single_line(text.into()));
            return self.inline.end_mark(element);
        }
        self.end_block();
        let language = language(element, self.page).or_else(|| language(element + 1, self.page));
        self.blocks().push_code(text, &language.unwrap_or_default());
    }
}

/// The number in an attribute of the element at `index`.
fn number(index: u32, attribute: &str, page: &Page<'_>) -> Option<u32> {
    dom::attribute_value(Node::at(index), attribute, page)?.trim_ascii().parse().ok()
}

/// The language that a class such as `language-rust` gives the element at `index`.
fn language(index: u32, page: &Page<'_>) -> Option<String> {
    page.tape.entries.get(index as usize)?;
    let classes = dom::attribute_value(Node::at(index), "class", page)?;
    let name = classes.split_ascii_whitespace().find_map(|class| class.strip_prefix("language-"))?;
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-#".contains(&byte)).then(|| name.to_owned())
}

/// Where the items end that directly follow the one which ends at `end`, as far as the entry at `limit`.
fn last_item_end(mut end: u32, limit: u32, page: &Page<'_>) -> u32 {
    while end < limit && starts_any(&const { NameSet::of(&[Name::LI]) }, end + 1, page) {
        end = page.tape[end + 1].close;
    }
    end
}
