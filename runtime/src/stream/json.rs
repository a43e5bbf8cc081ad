//! Cuts JSON into windows.

use super::window::{Cutter, Progress, Runner, UNCUT_BYTES};
use super::{Reach, StreamError};
use crate::json::starts_as_script;
use crate::json::survey::{Read, Survey};
use crate::page::Sharing;
use crate::{Error, Format};

pub(super) struct JsonCutter<'e> {
    reads: Vec<Read<'e>>,
    is_strict: bool,
    takes_records: bool,
    has_small_records: bool,
    survey: Survey,
    /// The length of the skeleton that the text starts with.
    known: usize,
    /// A value was dropped, and the comma that must follow it has not been checked yet.
    owes_comma: bool,
    /// What to add to an offset in the text to get the document's.
    shift: usize,
    has_given: bool,
    /// The document is known to start as JSON does, and not as a script.
    is_plain: bool,
}

impl<'e> JsonCutter<'e> {
    /// `parts` has each wanted part's index, its reach, and whether its records are taken.
    pub fn new(is_strict: bool, parts: &[(usize, &'e Reach, bool)]) -> Self {
        let reads = parts
            .iter()
            .flat_map(|&(_, reach, is_taken)| reach.reads.iter().map(move |read| (read, is_taken)));
        JsonCutter {
            reads: reads.collect(),
            is_strict,
            takes_records: parts.iter().any(|part| part.2),
            has_small_records: parts.iter().all(|part| !part.2 || part.1.has_small_records),
            survey: Survey::default(),
            known: 0,
            owes_comma: false,
            shift: 0,
            has_given: false,
            is_plain: false,
        }
    }

    /// Checks and blanks the comma after a dropped value, which the matcher can no longer check.
    /// False until enough has come to tell.
    fn join(&mut self, text: &mut String) -> Result<bool, Error> {
        let token_from = |at: usize| {
            let skipped =
                text[at..].bytes().position(|byte| !matches!(byte, b' ' | b'\t' | b'\n' | b'\r'))?;
            Some((at + skipped, text.as_bytes()[at + skipped]))
        };
        let is_array = self.survey.closers.starts_with(']');
        let Some((at, first)) = token_from(self.known) else { return Ok(false) };
        let (offset, problem) = match (first, is_array) {
            (b']', true) | (b'}', false) => return Ok(true),
            (b',', _) => match token_from(at + 1) {
                None => return Ok(false),
                Some((next, b']' | b'}')) => {
                    (next, if is_array { "expected a value" } else { "expected a key in double quotes" })
                }
                Some(_) => {
                    text.replace_range(at..=at, " ");
                    return Ok(true);
                }
            },
            (_, true) => (at, "expected `,` or `]`"),
            (_, false) => (at, "expected `,` or `}`"),
        };
        Err(self.located(Error::InvalidJson { offset, problem }))
    }

    fn located(&self, error: Error) -> Error {
        match error {
            Error::InvalidJson { offset, problem } => {
                Error::InvalidJson { offset: offset.wrapping_add(self.shift), problem }
            }
            other => other,
        }
    }
}

impl Cutter for JsonCutter<'_> {
    fn may_complete(&self, _: &[u8]) -> bool {
        true
    }

    fn advance(&mut self, text: &mut String, runner: &mut Runner<'_, '_>) -> Result<Progress, Error> {
        self.owes_comma = self.owes_comma && !self.join(text)?;
        let is_space =
            |c: char| if self.is_strict { matches!(c, ' ' | '\t' | '\n' | '\r') } else { c <= ' ' };
        let Some(start) = text.find(|c| !is_space(c)).filter(|_| !self.owes_comma) else {
            return Ok(Progress::Waiting { unfinished: text.len() - self.known });
        };
        if !text[start..].starts_with(['{', '['])
            || runner.context.format.is_some_and(|format| format != Format::Json)
        {
            return Ok(Progress::Uncuttable);
        }
        // In a script, what follows a closing bracket can still make it part of some code.
        if !self.is_strict && !self.is_plain {
            match starts_as_script(text) {
                None => return Ok(Progress::Waiting { unfinished: text.len() }),
                Some(true) => return Ok(Progress::Uncuttable),
                Some(false) => self.is_plain = true,
            }
        }
        self.survey.take(text, start, self.known, &self.reads, runner.context.instructions);
        let Survey { cut, closers, skeleton, has_records, .. } = &self.survey;
        // In strict JSON the last of two equal keys counts, so the records came from the wrong value.
        if self.is_strict && self.has_given && self.survey.repeats_key {
            return Err(StreamError::Changed("a repeated key").into());
        }
        // Strict JSON has to be valid to its end.
        if !self.is_strict && self.survey.is_settled {
            text.replace_range(cut.., closers);
            return Ok(Progress::Settled);
        }
        let unfinished = self
            .survey
            .unfinished
            .filter(|&start| self.has_small_records || !text[start..].starts_with(['{', '[']));
        let unfinished = text.len() - unfinished.or(closers.is_empty().then_some(*cut)).unwrap_or(text.len());
        if !self.takes_records || !(*has_records || self.is_committed() || text.len() > UNCUT_BYTES) {
            return Ok(Progress::Waiting { unfinished });
        }
        // Strict JSON is run even with no records, since what is dropped must have been checked.
        if *has_records || self.is_strict {
            if let Err(error) = runner.run_with_ending(text, *cut, closers, Sharing::None) {
                let located = self.located(error.clone());
                // The records before the fault are still good.
                if let Error::InvalidJson { offset, .. } = error
                    && (self.known..*cut).contains(&offset)
                {
                    text.truncate(text.floor_char_boundary(offset));
                    self.advance(text, runner)?;
                }
                return Err(located);
            }
            self.has_given |= has_records;
        }
        // The skeleton has none of the records, so the next window cannot give them again.
        text.replace_range(..*cut, skeleton);
        self.shift = self.shift.wrapping_add(*cut).wrapping_sub(skeleton.len());
        (self.known, self.owes_comma) = (skeleton.len(), self.is_strict && self.survey.has_spare_comma);
        Ok(Progress::Waiting { unfinished })
    }

    fn finish(&mut self, text: &mut String, runner: &mut Runner<'_, '_>) -> Result<(), Error> {
        // Otherwise the matcher finds out for itself, if it reads that far.
        if self.owes_comma {
            let part = if self.survey.closers.starts_with(']') { "an array" } else { "an object" };
            return Err(StreamError::CutOff(part.into()).into());
        }
        runner.run(text, Sharing::None, true).map_err(|error| self.located(error))
    }

    fn is_xml(&self) -> bool {
        false
    }

    fn has_given(&self) -> bool {
        self.has_given
    }

    fn is_committed(&self) -> bool {
        self.known > 0
    }
}
