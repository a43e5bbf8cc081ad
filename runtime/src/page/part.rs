//! Opens only as much of a page as can hold what a pattern wants, under the browser rule.

use super::Page;
use crate::html::tape::Tape;
use crate::html::tree::browser::{self, Stop};
use crate::prefilter::{self, End, Prefilter};
use crate::{Context, Document, Error, Reading};

/// Where a tree ends that was cut short in the hope that it has the first of some elements.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    end: u32,
    reading: Reading,
}

impl<'a> Page<'a> {
    /// As [`Page::open`], but the tree may be empty if the text has none of `prefilters`.
    pub fn open_if_any(
        document: Document<'a>,
        prefilters: &[Prefilter],
        reading: Reading,
        context: &Context,
    ) -> Result<Self, Error> {
        Page::open_until(document, reading, context, &mut |source| {
            let is_wanted = prefilter::any_in(prefilters, source, 0..source.len(), context.instructions);
            if is_wanted { Stop::NEVER } else { Stop { from: 0, ..Stop::NEVER } }
        })
    }

    /// As [`Page::open`], but the tree may end once it has every element with one of the prefilters in `every`.
    /// Of those in `first` it may have only some: see [`Page::is_guessed`]. Each element that has a prefilter
    /// is whole, with its ancestors and earlier siblings, but `html` and `body` may lack attributes
    /// unless it `minds_amendments`.
    pub fn open_part(
        document: Document<'a>,
        every: &[Prefilter],
        first: &[Prefilter],
        minds_amendments: bool,
        reading: Reading,
        context: &Context,
    ) -> Result<Self, Error> {
        let (instructions, mut is_guess) = (context.instructions, false);
        let mut page = Page::open_until(document, reading, context, &mut |source| {
            let past_every = prefilter::past_last(every, source, 0, instructions);
            // Near the end, too little is left to pay for searches from the start.
            if past_every > source.len() / 2 {
                let from = prefilter::past_last(first, source, past_every, instructions);
                return Stop {
                    from,
                    prefilters: [every, first],
                    minds_amendments: minds_amendments && from > 0,
                };
            }
            let firsts = first
                .iter()
                .map(|prefilter| prefilter.find(source, 0..source.len(), End::First, instructions));
            let past_first = firsts.flatten().max().map(|last| last + 1);
            is_guess = past_first.is_some();
            let from = past_every.max(past_first.unwrap_or(0));
            Stop { from, prefilters: [every, first], minds_amendments: minds_amendments && from > 0 }
        })?;
        if is_guess {
            let end = page.tape[page.tape.len() - 1].end;
            page.guess = ((end as usize) < page.source.len()).then_some(Guess { end, reading });
        }
        Ok(page)
    }

    /// Whether the tree may lack elements with the prefilters that [`Page::open_part`] wanted the first of.
    #[inline]
    pub fn is_guessed(&self) -> bool {
        self.guess.is_some()
    }

    /// Makes a [guessed](Page::is_guessed) tree whole if it may lack an element with one of `prefilters`,
    /// and says whether it did. Nodes and memos from before then belong to another tree.
    pub fn read_on(prefilters: &[Prefilter], page: &mut Page<'_>) -> Result<bool, Error> {
        let (source, instructions) = (&*page.source, page.instructions);
        let is_short = |guess: &mut Guess| {
            prefilter::any_in(prefilters, source, guess.end as usize..source.len(), instructions)
        };
        let Some(guess) = page.guess.take_if(is_short) else { return Ok(false) };
        page.tape =
            browser::build(source, Tape::new(page.tape[0].end), guess.reading, instructions, Stop::NEVER)?;
        page.parents.take();
        Ok(true)
    }
}
