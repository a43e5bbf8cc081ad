//! The browser rule: WHATWG tree construction, with scripting on.
//!
//! Runs of ordinary tags take the loop in [`plain`]. Every other token goes through the standard's
//! rules, one file for each group of insertion modes.

mod body;
mod context;
mod elements;
mod foreign;
mod formatting;
mod formatting_list;
mod hazards;
mod outline;
mod plain;
mod quirks;
mod repair;
mod selected_content;
mod stack;
mod stop;
mod table;
mod text;
mod traits;
mod writer;

use std::ops::Range;

use context::Mode;
use formatting_list::FormattingList;
pub(crate) use hazards::CutHazards;
pub(crate) use quirks::is_quirky;
use stack::Stack;
use stop::Delays;
pub(crate) use stop::Stop;
pub(crate) use traits::state_inside;
use writer::{Detour, Writer};

use crate::budget;
use crate::html::tape::{Entry, EntryKind, Tape};
use crate::html::tokenizer::{Syntax, Token, TokenKind, Tokenizer};
use crate::{Error, Instructions, Limit, Reading};

/// Reopening formatting elements can make the tree quadratic in the input. For the limit on nodes, a
/// page counts as this much longer.
const FREE_BYTES: usize = 256 * 1024;
/// Leaves room for the entries of one more token, in indexes of 32 bits.
const MOST_ENTRIES: usize = 1 << 30;

/// Completes a tape that has only its first entry, as if the source ended where `stop` lets it.
pub(crate) fn build(
    source: &str,
    tape: Tape,
    reading: Reading,
    instructions: Instructions,
    stop: Stop<'_>,
) -> Result<Tape, Error> {
    build_watching(source, tape, reading, instructions, stop, None).map(|(tape, _)| tape)
}

/// The tape of a window of a stream, and where that must not be cut.
pub(crate) fn build_window(
    source: &str,
    reading: Reading,
    instructions: Instructions,
) -> Result<(Tape, CutHazards), Error> {
    let (tape, hazards) = build_watching(
        source,
        Tape::new(0),
        reading,
        instructions,
        Stop::NEVER,
        Some(CutHazards::default()),
    )?;
    Ok((tape, hazards.unwrap_or_default()))
}

fn build_watching(
    source: &str,
    tape: Tape,
    reading: Reading,
    instructions: Instructions,
    stop: Stop<'_>,
    hazards: Option<CutHazards>,
) -> Result<(Tape, Option<CutHazards>), Error> {
    let syntax = Syntax { spaced_tags: reading.spaced_tags, ..Syntax::default() };
    let mut builder = Builder {
        source,
        reading,
        tokenizer: Tokenizer::new(instructions, syntax),
        writer: Writer::new(tape, source.len()),
        stack: Stack::new(),
        formatting: FormattingList::new(),
        outer_mode: Some(Mode::Initial),
        form: None,
        is_quirky: true,
        allows_frameset: true,
        is_fostering: false,
        drops_newline: false,
        is_plaintext: false,
        has_selected_content: false,
        has_base: false,
        fostered: Vec::new(),
        later_in_html: Vec::new(),
        later_in_document: Vec::new(),
        stop,
        delays: Delays::default(),
        hazards,
    };
    builder.run()?;
    let Writer { mut tape, repairs, .. } = builder.writer;
    repairs.apply(&mut tape);
    tape.tables.lacks_base = !builder.has_base;
    Ok((
        if builder.has_selected_content { selected_content::fill(tape, source) } else { tape },
        builder.hazards,
    ))
}

struct Builder<'s> {
    source: &'s str,
    reading: Reading,
    tokenizer: Tokenizer,
    writer: Writer,
    stack: Stack,
    formatting: FormattingList,
    /// The insertion mode, where it is not the current element's.
    outer_mode: Option<Mode>,
    /// The entry of the form that keeps others from opening.
    form: Option<u32>,
    is_quirky: bool,
    allows_frameset: bool,
    is_fostering: bool,
    /// The last token was `<pre>` or `<listing>`.
    drops_newline: bool,
    is_plaintext: bool,
    has_selected_content: bool,
    has_base: bool,
    /// The unfinished content that goes before its table, with the depth of what it was misplaced in.
    fostered: Vec<(usize, Detour)>,
    /// What follows `</head>` or `</body>`. Those elements stay open, as more may yet go into them.
    later_in_html: Vec<Postponed>,
    /// What follows `</html>`.
    later_in_document: Vec<Postponed>,
    stop: Stop<'s>,
    delays: Delays,
    hazards: Option<CutHazards>,
}

enum Postponed {
    Comment(Token),
    Text(Range<u32>),
}

impl Builder<'_> {
    fn run(&mut self) -> Result<(), Error> {
        let most_entries =
            (self.source.len() + FREE_BYTES).saturating_mul(Limit::NodesPerByte.current()).min(MOST_ENTRIES);
        // Two steps along the stack are as cheap as one of a matcher.
        let most_steps = budget::allowance(self.source.len()).saturating_mul(2);
        loop {
            self.nest_plain_tags();
            if self.may_stop() {
                break;
            }
            let from = self.writer.at;
            let token = self.read_past_text();
            match token.kind {
                TokenKind::StartTag if self.is_foreign_start(token) => self.start_in_foreign(token),
                TokenKind::StartTag => self.start_tag(token),
                TokenKind::EndTag if self.stack.current().is_foreign() => self.end_in_foreign(token),
                TokenKind::EndTag => self.end_tag(token),
                TokenKind::Comment => self.comment(token),
                TokenKind::Doctype => self.doctype(token),
                TokenKind::CdataStart => self.cdata(token),
                TokenKind::CdataEnd | TokenKind::Ignored => {}
                TokenKind::End => break,
            }
            self.pass(token);
            if self.hazards.is_some() {
                self.watch_hazards(from..token.end as u32);
            }
            if self.writer.tape.entries.len() + self.writer.repairs.added_entries() > most_entries {
                return Err(Error::TooTangled);
            }
            if self.stack.unpaid_steps > most_steps {
                return Err(Error::TooManySteps);
            }
        }
        self.end_document();
        self.writer.push(Entry::new(EntryKind::End, crate::Name::NONE, self.writer.at, self.writer.at));
        Ok(())
    }

    /// Moves past a token that has no entry of its own. An end tag joins the `Close` that it caused.
    #[inline]
    fn pass(&mut self, token: Token) {
        let end = token.end as u32;
        if self.writer.at >= end {
            return;
        }
        match self.writer.tape.entries.last_mut() {
            Some(last) if last.kind == EntryKind::Close && last.end == self.writer.at => {
                (last.end, self.writer.at) = (end, end);
            }
            _ => self.writer.skip_to(end),
        }
    }

    #[inline]
    fn mode(&self) -> Mode {
        self.outer_mode.unwrap_or(Mode::of(self.stack.current().context))
    }

    fn start_tag(&mut self, tag: Token) {
        match self.mode() {
            Mode::Body => self.start_in_body(tag),
            Mode::Cell | Mode::Caption => self.start_in_cell(tag),
            Mode::Table => self.start_in_table(tag),
            Mode::TableBody => self.start_in_table_body(tag),
            Mode::Row => self.start_in_row(tag),
            Mode::ColumnGroup => self.start_in_column_group(tag),
            Mode::Template => self.start_in_template(tag),
            mode => self.start_outside_body(mode, tag),
        }
    }

    fn end_tag(&mut self, tag: Token) {
        match self.mode() {
            Mode::Body => self.end_in_body(tag),
            Mode::Cell | Mode::Caption | Mode::Table | Mode::TableBody | Mode::Row => self.end_in_table(tag),
            Mode::ColumnGroup => self.end_in_column_group(tag),
            mode => self.end_outside_body(mode, tag),
        }
    }
}
