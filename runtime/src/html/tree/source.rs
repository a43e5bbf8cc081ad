//! The source rule: elements nest as they are written, and only omitted end tags are implied.

use std::hint::select_unpredictable;

use super::nesting::{self, Nesting, Nestings};
use super::open_names::{NEAR, OpenNames};
use crate::case::{folded, same_name};
use crate::html::tape::{Entry, EntryKind, Tape};
use crate::html::tokenizer::{State, Syntax, Token, TokenKind, Tokenizer, name_range};
use crate::{Instructions, Name, Reading, TextKind};

#[derive(Clone, Copy)]
#[repr(align(8))]
struct OpenElement {
    entry: u32,
    name: Name,
    /// The rules for omitted end tags that have something to close here. With this at hand, no
    /// start tag searches the stack.
    closable: u8,
}

impl OpenElement {
    const DOCUMENT: OpenElement = OpenElement { entry: 0, name: Name::NONE, closable: 0 };

    #[inline(always)]
    fn child(self, entry: u32, name: Name, nesting: Nesting) -> OpenElement {
        OpenElement { entry, name, closable: self.closable & nesting.lets_through | nesting.closed_by }
    }
}

/// What the end of a document leaves open.
#[derive(Clone, Copy)]
pub(crate) enum Unended {
    /// The innermost element, whose start tag is at this offset.
    Element(u32),
    Tag,
}

impl Unended {
    pub fn describe(self, source: &str) -> String {
        match self {
            Unended::Element(start) => {
                let name = &source[name_range(source.as_bytes(), start as usize)];
                format!("<{}>", name.escape_debug())
            }
            Unended::Tag => "a tag".to_owned(),
        }
    }
}

pub(crate) struct SourceRule {
    /// Set once the tape is complete.
    pub unended: Option<Unended>,
    is_xml: bool,
    /// How the text between tags is decoded.
    text: TextKind,
    tokenizer: Tokenizer,
    nestings: &'static Nestings,
    raw_text: TextKind,
    /// The document, then the open elements up to `depth`, then spare room.
    stack: Vec<OpenElement>,
    depth: usize,
    open_names: Option<Box<OpenNames>>,
}

impl SourceRule {
    /// The rule that fills `tape`, which has no entry but the document's yet.
    pub fn new(instructions: Instructions, reading: Reading, xml: bool, tape: &mut Tape) -> Self {
        let mut tokenizer =
            Tokenizer::new(instructions, Syntax { xml, cdata: xml, spaced_tags: reading.spaced_tags });
        tokenizer.move_to(tape[0].end as usize);
        let text = if xml { TextKind::Xml } else { TextKind::Data };
        tape.entries[0].text = text;
        SourceRule {
            unended: None,
            is_xml: xml,
            text,
            tokenizer,
            nestings: if xml { &nesting::XML } else { &nesting::HTML },
            raw_text: if reading.references_in_raw_text {
                TextKind::RawWithReferences
            } else {
                TextKind::Raw
            },
            stack: vec![OpenElement::DOCUMENT; 32],
            depth: 0,
            open_names: None,
        }
    }

    /// Extends an incomplete tape a little. It stops only at a tag or the end, never inside a run of text.
    pub fn extend(&mut self, source: &str, tape: &mut Tape) {
        self.extend_by(self.nestings, &[], source, tape);
    }

    /// As [`SourceRule::extend`], by other nestings. Names that they have no place for may be `also_void`.
    #[inline(always)]
    pub(super) fn extend_by(
        &mut self,
        nestings: &Nestings,
        also_void: &[&str],
        source: &str,
        tape: &mut Tape,
    ) {
        let filled = tape.len();
        self.nest_plain_tags(nestings, tape);
        // To reach the end of XML can be an error, so it is reached only when what follows the last tag is asked for.
        if self.is_xml && tape.len() > filled && !self.tokenizer.has_tag_ahead() {
            return;
        }
        loop {
            let token = self.tokenizer.next(source.as_bytes());
            let (kind, text) = match token.kind {
                TokenKind::StartTag => {
                    return self.start_tag(nestings, also_void, source.as_bytes(), token, tape);
                }
                TokenKind::EndTag => return self.end_tag(source, token, tape),
                TokenKind::End => {
                    self.unended = self.unended_at_end(source, tape);
                    self.close_down_to(0, token.start, source.len(), tape);
                    (EntryKind::End, self.text)
                }
                TokenKind::Comment => (EntryKind::Comment, self.text),
                TokenKind::CdataStart => (EntryKind::Other, TextKind::Cdata),
                TokenKind::Doctype => (EntryKind::Doctype, self.text),
                TokenKind::Ignored if is_instruction(&source[token.start..token.end]) => {
                    (EntryKind::Instruction, self.text)
                }
                TokenKind::CdataEnd | TokenKind::Ignored => (EntryKind::Other, self.text),
            };
            tape.push(Entry { text, ..Entry::of_token(kind, token) }, source.len());
            if kind == EntryKind::End {
                return;
            }
        }
    }

    fn unended_at_end(&self, source: &str, tape: &Tape) -> Option<Unended> {
        // No XML has such a root. It is a counter's pixel or the like, which a server added after the end.
        if self.depth > 0 && !matches!(self.stack[1].name, Name::IMG | Name::BR | Name::HR) {
            return Some(Unended::Element(tape[self.stack[self.depth].entry].start));
        }
        let last = &tape[tape.len() - 1];
        let written = &source.as_bytes()[last.start as usize..last.end as usize];
        let is_tag =
            last.kind == EntryKind::Other && matches!(written, [b'<', next, ..] if !b"!?/".contains(next));
        is_tag.then_some(Unended::Tag)
    }

    /// Nests tags for as long as each simply opens a child or closes the innermost element.
    #[inline(always)]
    fn nest_plain_tags(&mut self, nestings: &Nestings, tape: &mut Tape) {
        let (stack, mut depth, text) = (self.stack.as_mut_slice(), self.depth, self.text);
        let mut entries = std::mem::take(&mut tape.entries);
        self.tokenizer.take_plain_tags(|tag| {
            let Some([parent, child]) = stack.get_mut(depth..).and_then(|rest| rest.first_chunk_mut()) else {
                return false;
            };
            let nesting = nestings[tag.name.index()];
            let plain_start = (parent.closable & nesting.triggers == 0)
                & !nesting.holds_text_only
                & (nesting.is_void | !tag.ends_in_slash);
            let plain = select_unpredictable(tag.is_end, parent.name == tag.name, plain_start);
            if !plain || entries.len() == entries.capacity() {
                return false;
            }
            let (index, step) = tag.append_to(&mut entries, parent.entry, nesting.is_void, text);
            *child = parent.child(index, tag.name, nesting);
            depth = depth.wrapping_add_signed(step);
            true
        });
        self.depth = depth;
        tape.entries = entries;
    }

    #[inline(always)]
    fn start_tag(
        &mut self,
        nestings: &Nestings,
        also_void: &[&str],
        input: &[u8],
        token: Token,
        tape: &mut Tape,
    ) {
        let nesting = nestings[token.name.index()];
        let unaffected =
            self.stack[..=self.depth].iter().rposition(|open| open.closable & nesting.triggers == 0);
        self.close_down_to(unaffected.unwrap_or(0), token.start, input.len(), tape);

        let mut entry = Entry { text: self.text, ..Entry::of_token(EntryKind::Open, token) };
        let is_named = |name: &&str| same_name(&input[token.name_range(input)], name.as_bytes());
        let is_void = nesting.is_void || (!token.name.is_known() && also_void.iter().any(is_named));
        if is_void || token.is_self_closing(input) {
            entry.close = tape.len();
        } else {
            let is_spaced = input[token.start + 1].is_ascii_whitespace();
            if nesting.holds_text_only && !is_spaced {
                self.tokenizer.state = State::inside(token.name);
                entry.text = match self.tokenizer.state.text_kind() {
                    TextKind::Raw => self.raw_text,
                    other => other,
                };
            }
            if self.depth + 2 >= self.stack.len() {
                self.stack.resize(self.stack.len() * 2, OpenElement::DOCUMENT);
            }
            self.stack[self.depth + 1] = self.stack[self.depth].child(tape.len(), token.name, nesting);
            self.depth += 1;
        }
        tape.push(entry, input.len());
    }

    #[inline(always)]
    fn end_tag(&mut self, source: &str, token: Token, tape: &mut Tape) {
        match self.depth_closed_by(source, token, tape) {
            Some(depth) => {
                self.close_down_to(depth, token.start, source.len(), tape);
                self.close_innermost(token.start, token.end, source.len(), tape);
            }
            None => {
                let stray = Entry { text: self.text, ..Entry::of_token(EntryKind::StrayTag, token) };
                tape.push(stray, source.len());
            }
        }
    }

    /// The depth of the innermost open element with an end tag's name, unless a table inside it is in the way.
    #[inline(always)]
    fn depth_closed_by(&mut self, source: &str, token: Token, tape: &Tape) -> Option<usize> {
        let spelling_at = |start: usize| &source[name_range(source.as_bytes(), start)];
        let spelling_of = |entry: u32| spelling_at(tape[entry].start as usize);
        let has_name = |open: &OpenElement| {
            open.name == token.name
                && (token.name.is_known()
                    || same_name(spelling_of(open.entry).as_bytes(), spelling_at(token.start).as_bytes()))
        };
        let (far, near) = self.stack[..=self.depth].split_at(self.depth.saturating_sub(NEAR));
        let stops_at_tables = || !self.is_xml && !token.name.is_among(&nesting::TABLE_PARTS);
        let is_in_the_way = |open: &OpenElement| open.name == Name::TABLE && stops_at_tables();
        if let Some(index) = near.iter().rposition(|open| has_name(open) || is_in_the_way(open)) {
            return (near[index].name == token.name).then_some(far.len() + index);
        }
        // Names that `same_name` keeps apart must not share a key, or the search would be in vain.
        let key = |spelling: &str| folded(spelling) + if spelling.is_ascii() { "" } else { "/" };
        let is_open = !far.is_empty() && {
            let names = self.open_names.get_or_insert_default();
            let entry_at = |depth: usize| self.stack[depth].entry;
            names.catch_up(self.depth, entry_at, |depth| key(spelling_of(entry_at(depth))));
            let table = names.innermost(Name::TABLE.spelling()).filter(|_| stops_at_tables());
            names.innermost(&key(spelling_at(token.start))) > table
        };
        is_open.then(|| far.iter().rposition(has_name))?
    }

    /// Closes the elements deeper than `depth`, whose end tags are missing at offset `at`.
    fn close_down_to(&mut self, depth: usize, at: usize, input_length: usize, tape: &mut Tape) {
        while self.depth > depth {
            self.close_innermost(at, at, input_length, tape);
        }
    }

    fn close_innermost(&mut self, start: usize, end: usize, input_length: usize, tape: &mut Tape) {
        let open = self.stack[self.depth];
        let close =
            Entry { text: self.text, ..Entry::new(EntryKind::Close, open.name, start as u32, end as u32) };
        let close = tape.push(close, input_length);
        tape.entries[open.entry as usize].close = close;
        self.depth -= 1;
    }
}

/// The XML declaration only looks like one.
fn is_instruction(markup: &str) -> bool {
    markup.starts_with("<?") && markup.split(|c: char| c.is_ascii_whitespace()).next() != Some("<?xml")
}
