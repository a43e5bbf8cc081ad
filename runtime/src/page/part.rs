//! Opens only as much of a page as can hold what a pattern wants, under the browser rule.

use std::ops::Range;

use super::Page;
use crate::html::tape::Tape;
use crate::html::tree::browser::{self, Stop};
use crate::prefilter::{self, End, Prefilter};
use crate::{Context, Document, Error, Reading, Text};

/// A repeat of these tags gives attributes to the elements around all others.
const AMENDMENTS: &[Prefilter] =
    &[Prefilter::Tag(Text::Borrowed("body"), None), Prefilter::Tag(Text::Borrowed("html"), None)];

/// A tree that was cut short in the hope that it has the first of some elements.
pub(super) struct Guess {
    end: u32,
    reading: Reading,
    /// The prefilters that match nowhere in the page, and need no second search.
    absent: Vec<Prefilter>,
}

impl<'a> Page<'a> {
    /// As [`Page::open`], but the tree may be empty if none of `prefilters` matches.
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

    /// As [`Page::open`], but the tree may end once it has every element that a prefilter in `every` matches.
    /// Of those in `first` it may have only some: see [`Page::is_guessed`]. Each matching element is whole, with
    /// its ancestors and earlier siblings, but `html` and `body` may lack attributes unless it `minds_amendments`.
    pub fn open_part(
        document: Document<'a>,
        every: &[Prefilter],
        first: &[Prefilter],
        minds_amendments: bool,
        reading: Reading,
        context: &Context,
    ) -> Result<Self, Error> {
        let (instructions, mut absent, mut is_guess) = (context.instructions, Vec::new(), false);
        let wanted = |source: &str, tag: Range<usize>| {
            [every, first].iter().any(|some| prefilter::any_in(some, source, tag.clone(), instructions))
        };
        let amendments = |source: &str, rest| prefilter::any_in(AMENDMENTS, source, rest, instructions);
        let mut page = Page::open_until(document, reading, context, &mut |source| {
            let mut from = prefilter::past_last(every, source, 0, instructions);
            // Near the end, too little is left to pay for searches from the start.
            if from > source.len() / 2 {
                from = prefilter::past_last(first, source, from, instructions);
            } else {
                for prefilter in first {
                    match prefilter.find(source, 0..source.len(), End::First, instructions) {
                        Some(at) => (from, is_guess) = (from.max(at + 1), true),
                        None if first.len() > 1 => absent.push(prefilter.clone()),
                        None => {}
                    }
                }
            }
            let amendments = if minds_amendments && from > 0 { &amendments } else { Stop::NEVER.amendments };
            Stop { from, wanted: &wanted, amendments }
        })?;
        if is_guess {
            let end = page.tape[page.tape.len() - 1].end;
            page.guess = ((end as usize) < page.source.len()).then_some(Guess { end, reading, absent });
        }
        Ok(page)
    }

    /// Whether the tree may lack some of the elements that [`Page::open_part`] wanted the first of.
    #[inline]
    pub fn is_guessed(&self) -> bool {
        self.guess.is_some()
    }

    /// Makes a [guessed](Page::is_guessed) tree whole if it may lack an element that `prefilters` match.
    /// Nodes and memos from before then belong to another tree.
    pub fn read_on(prefilters: &[Prefilter], page: &mut Page<'_>) -> Result<(), Error> {
        let (source, instructions) = (&*page.source, page.instructions);
        let is_short = |guess: &mut Guess| {
            let mut present = prefilters.iter().filter(|prefilter| !guess.absent.contains(prefilter));
            let rest = guess.end as usize..source.len();
            present.any(|prefilter| prefilter.find(source, rest.clone(), End::First, instructions).is_some())
        };
        let Some(guess) = page.guess.take_if(is_short) else { return Ok(()) };
        page.tape =
            browser::build(source, Tape::new(page.tape[0].end), guess.reading, instructions, Stop::NEVER)?;
        page.parents.take();
        page.ids.take();
        page.version.take();
        Ok(())
    }
}
