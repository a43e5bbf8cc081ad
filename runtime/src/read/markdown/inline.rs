//! Gathers the text of a block with the marks on it. It is spelled only once it is whole, since what needs
//! escaping and where a `*` counts depend on what follows.

use std::mem::discriminant;

use super::emphasis;
use super::escape::{self, Escaper};
use crate::budget;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Emphasis,
    Strong,
    Code,
    /// Where [`Inline::spellings`] has what closes it.
    Link(usize, usize),
    /// Where [`Inline::spellings`] has all of it. It covers one character, which stands in for it in the text.
    Image(usize, usize),
}

/// The start or the end of a mark. They nest properly, and code holds no other mark.
#[derive(Clone, Copy)]
pub(super) struct Delimiter {
    /// Its offset in the text.
    pub at: usize,
    pub mark: Mark,
    pub opens: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Break,
}

#[derive(Default)]
pub(super) struct Inline {
    /// Not yet escaped.
    text: String,
    delimiters: Vec<Delimiter>,
    /// What goes before the next word.
    gap: Gap,
    /// The marks for the next word, outermost first, with the entries at which their elements end. There is at
    /// most one of a kind. They outlast a block, since a link or bold text may hold several.
    wanted: Vec<(Mark, u32)>,
    /// The marks on the last word.
    open: Vec<(Mark, u32)>,
    spellings: String,
    markdown: String,
}

impl Inline {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn ends_in_break(&self) -> bool {
        self.gap == Gap::Break
    }

    #[inline]
    pub fn push_gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// A mark inside one of its kind adds nothing, and code takes none but a link, which goes around it.
    pub fn start_mark(&mut self, mark: Mark, end: u32) {
        let is_in_code = matches!(self.wanted.last(), Some((Mark::Code, _)));
        let is_repeated = self.wanted.iter().any(|(other, _)| discriminant(other) == discriminant(&mark));
        if !is_repeated && (!is_in_code || matches!(mark, Mark::Link(..))) {
            self.wanted.insert(self.wanted.len() - usize::from(is_in_code), (mark, end));
        }
    }

    pub fn start_link(&mut self, url: &str, end: u32) {
        let start = self.spellings.len();
        escape::push_destination(url, &mut self.spellings);
        self.start_mark(Mark::Link(start, self.spellings.len()), end);
    }

    /// Ends the mark, if any, of the element that ends at the entry at `index`.
    #[inline]
    pub fn end_mark(&mut self, index: u32) {
        self.wanted.retain(|&(_, end)| end != index);
    }

    pub fn push_image(&mut self, alt: &str, url: &str) {
        let start = self.spellings.len();
        self.spellings.push_str("![");
        Escaper::new(alt).push(0..alt.len(), true, &mut self.spellings);
        escape::push_destination(url, &mut self.spellings);
        let code = self.wanted.pop_if(|(mark, _)| *mark == Mark::Code);
        self.wanted.push((Mark::Image(start, self.spellings.len()), 0));
        self.push_words("!");
        self.wanted.pop();
        self.wanted.extend(code);
    }

    /// Marks close before the gap and open after it.
    #[inline]
    pub fn push_words(&mut self, words: &str) {
        let gap = if self.text.is_empty() { Gap::None } else { self.gap };
        // Two elements of a kind that touch make one mark. Code cannot hold a line break.
        let goes_on = |(open, wanted): &(&(Mark, u32), &(Mark, u32))| match gap {
            Gap::None => open.0 == wanted.0,
            Gap::Space => open == wanted,
            Gap::Break => open == wanted && open.0 != Mark::Code,
        };
        let kept = self.open.iter().zip(&self.wanted).take_while(goes_on).count();
        self.close_marks(kept);
        match gap {
            Gap::None => {}
            Gap::Space => self.text.push(' '),
            Gap::Break => self.text.push('\n'),
        }
        let at = self.text.len();
        self.delimiters.extend(self.wanted[kept..].iter().map(|&(mark, _)| Delimiter {
            at,
            mark,
            opens: true,
        }));
        self.open.clone_from(&self.wanted);
        self.text.push_str(words);
        self.gap = Gap::None;
    }

    #[inline]
    fn close_marks(&mut self, kept: usize) {
        let at = self.text.len();
        self.delimiters.extend(self.open[kept..].iter().rev().map(|&(mark, _)| Delimiter {
            at,
            mark,
            opens: false,
        }));
        self.open.truncate(kept);
    }

    /// Ends the block, and gives its Markdown, with a line break for each hard one.
    pub fn finish(&mut self) -> &str {
        self.close_marks(0);
        emphasis::settle(&mut self.delimiters, &self.text);
        self.markdown.clear();
        self.spell();
        self.text.clear();
        self.delimiters.clear();
        if self.wanted.is_empty() {
            self.spellings.clear();
        }
        // A link around many blocks is spelled in each.
        budget::take_text(self.markdown.len());
        &self.markdown
    }

    fn spell(&mut self) {
        let (escaper, markdown) = (Escaper::new(&self.text), &mut self.markdown);
        let (mut spelled, mut is_in_link, mut may_define_link) = (0, false, false);
        let mut delimiters = self.delimiters.iter().peekable();
        while let Some(&Delimiter { at, mark, opens }) = delimiters.next() {
            escaper.push(spelled..at, is_in_link, markdown);
            spelled = at;
            match mark {
                Mark::Emphasis => markdown.push('*'),
                Mark::Strong => markdown.push_str("**"),
                Mark::Link(start, end) => {
                    if opens && markdown.ends_with('!') {
                        markdown.insert(markdown.len() - 1, '\\');
                    }
                    markdown.push_str(if opens { "[" } else { &self.spellings[start..end] });
                    is_in_link = opens;
                }
                Mark::Image(start, end) => {
                    markdown.push_str(&self.spellings[start..end]);
                    spelled = delimiters.next().map_or(at, |closer| closer.at);
                }
                Mark::Code => {
                    // The backquotes of two spans that touch would run together, so they become one.
                    while let Some(next) = delimiters
                        .next_if(|next| next.mark == Mark::Code && (!next.opens || next.at == spelled))
                    {
                        spelled = next.at;
                    }
                    escape::push_code(&self.text[at..spelled], markdown);
                    may_define_link |= is_in_link && self.text[at..spelled].contains("]:");
                }
            }
        }
        escaper.push(spelled..self.text.len(), false, markdown);
        // Code has no escapes, and a block that starts with `[` and has `]:` in it can be read as a definition.
        if may_define_link && markdown.starts_with('[') {
            markdown.insert_str(0, "&#32;");
        }
    }
}
