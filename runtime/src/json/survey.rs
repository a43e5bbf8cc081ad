//! Finds how much of some unfinished JSON is ready for a matcher, and what must be remembered of it.

use super::skip::{Quoted, container_end};
use super::token::Token;
use super::walk::Walk;
use crate::Instructions;
use crate::extent::{JsonRead, JsonStep};
use crate::simd::{Lanes, with_lanes};

/// An unfinished value that nothing reads is dropped piece by piece down to this depth.
const DEEPEST: usize = 128;

/// A path that is read, and whether the records need its value.
pub(crate) type Read<'r> = (&'r JsonRead, bool);

#[derive(Default)]
pub(crate) struct Survey {
    /// The text up to here, followed by `closers`, is a document with only complete records.
    pub cut: usize,
    pub closers: String,
    /// What stands for the text up to `cut` once its records are taken.
    pub skeleton: String,
    pub has_records: bool,
    /// The comma that should follow `cut` has nothing before it in the skeleton.
    pub has_spare_comma: bool,
    /// Where a record, a string or a word starts that is not complete.
    pub unfinished: Option<usize>,
    /// Every path has reached its value, or never will.
    pub is_settled: bool,
    /// A key on some path comes again, after the text that was there before.
    pub repeats_key: bool,
}

impl Survey {
    /// Surveys the container at `start`. The text before `known` is an earlier skeleton.
    pub fn take(
        &mut self,
        text: &str,
        start: usize,
        known: usize,
        reads: &[Read<'_>],
        instructions: Instructions,
    ) {
        let (mut closers, mut skeleton) =
            (std::mem::take(&mut self.closers), std::mem::take(&mut self.skeleton));
        closers.clear();
        skeleton.clear();
        *self = Survey { closers, skeleton, is_settled: true, ..Survey::default() };
        let end = Surveyor { text, known, instructions, survey: self }.container(start, reads, 0);
        self.cut = end.unwrap_or(self.cut);
    }
}

struct Surveyor<'s> {
    text: &'s str,
    known: usize,
    instructions: Instructions,
    survey: &'s mut Survey,
}

/// A container being walked.
struct Level<'r> {
    walk: Walk,
    /// The end of the last complete child.
    cut: usize,
    /// How many children have been passed, and how many of them are in the skeleton.
    passed: usize,
    written: usize,
    /// The paths that lead to no child so far.
    unmet: Vec<Read<'r>>,
}

impl Surveyor<'_> {
    /// Gives the container's end, if it has one yet.
    fn container(&mut self, start: usize, reads: &[Read<'_>], depth: usize) -> Option<usize> {
        let is_object = self.text.as_bytes()[start] == b'{';
        let (opener, closer) = if is_object { ('{', '}') } else { ('[', ']') };
        self.survey.skeleton.push(opener);
        let mut level =
            Level { walk: Walk::inside(start), cut: start + 1, passed: 0, written: 0, unmet: reads.to_vec() };
        let is_list = |(read, _): &Read<'_>| read.gives_records && read.path.len() == depth + 1;
        let is_numbered = |(read, _): &Read<'_>| {
            !is_object && matches!(read.path[depth], JsonStep::Each { takes_items: false, .. })
        };
        let is_open = if reads.iter().any(is_numbered) && !self.is_closed(start) {
            self.stop(&level, None)
        } else if !is_object && reads.iter().all(is_list) {
            self.items(&mut level, !reads.is_empty(), depth)
        } else {
            self.children(&mut level, start, reads, depth)
        };
        if is_open {
            self.survey.closers.push(closer);
            self.survey.is_settled &= level.unmet.is_empty();
            return None;
        }
        self.survey.skeleton.push(closer);
        level.walk.end()
    }

    /// Passes the items of an array that are all records, or all unread. True if the array is open.
    fn items(&mut self, level: &mut Level<'_>, are_records: bool, depth: usize) -> bool {
        let text = self.text;
        let (mut walk, mut cut, mut passed) = (level.walk, level.cut, 0);
        let unfinished = with_lanes!(self.instructions, lanes => loop {
            let Some(item) = walk.next_element(lanes, text) else { break None };
            let Some(end) = final_end(lanes, text, item, &walk) else { break Some(item) };
            walk.resume_at(end);
            (cut, passed) = (end, passed + 1);
        });
        (level.walk, level.cut, level.passed) = (walk, cut, passed);
        self.survey.has_records |= are_records && passed > 0;
        match unfinished {
            Some(item) if !are_records && can_enter(item, depth) => {
                self.container(item.start, &[], depth + 1).is_none()
            }
            None if walk.end().is_some() => false,
            _ => self.stop(level, Some(unfinished.map_or(cut, |item| item.start))),
        }
    }

    /// Passes any children of the container at `bracket`. True if it is open.
    fn children<'r>(
        &mut self,
        level: &mut Level<'r>,
        bracket: usize,
        reads: &[Read<'r>],
        depth: usize,
    ) -> bool {
        let (text, mut met) = (self.text, Vec::new());
        let counted = reads.iter().filter_map(|(read, _)| read.path[depth].position()).max().unwrap_or(0);
        let mut is_closed = None;
        loop {
            let next = with_lanes!(self.instructions, lanes => match text.as_bytes()[bracket] {
                b'{' => level.walk.next_member(lanes, text, None).map(|(key, child)| (Some(key), child)),
                _ => level.walk.next_element(lanes, text).map(|child| (None, child)),
            });
            let Some((key, child @ Token { start, .. })) = next else {
                return level.walk.end().is_none() && self.stop(level, Some(level.cut));
            };
            let leads_here = |(read, _): &Read<'_>| self.leads_to(&read.path[depth], key, level.passed);
            let inner: Vec<Read<'r>> = reads.iter().copied().filter(leads_here).collect();
            let is_one_of_many =
                inner.iter().any(|(read, _)| matches!(read.path[depth], JsonStep::Each { .. }));
            let has_records = inner.iter().any(|(read, _)| read.gives_records);
            let is_whole = inner.iter().any(|(read, _)| read.path.len() == depth + 1);
            let is_awaited = |unmet: &Read<'_>| unmet.1 && !unmet.0.gives_records && !leads_here(unmet);
            let has_to_wait = has_records && level.unmet.iter().any(is_awaited);
            if has_to_wait && !*is_closed.get_or_insert_with(|| self.is_closed(bracket)) {
                return self.stop(level, None);
            }
            let is_retained = !is_one_of_many && !inner.is_empty();
            if let Some(step) = inner.first().filter(|_| is_retained).map(|(read, _)| &read.path[depth]) {
                self.survey.repeats_key |= start >= self.known && met.contains(&step);
                met.extend((start < self.known).then_some(step));
            }

            let takes_one_item = |(read, _): &Read<'_>| {
                read.gives_records
                    && matches!(read.path.get(depth + 1), Some(JsonStep::Each { takes_members: false, .. }))
            };
            let is_one_item = text.as_bytes().get(start) == Some(&b'{') && inner.iter().any(takes_one_item);
            let may_enter = !is_whole && !is_one_item && can_enter(child, depth);
            let mut end = if may_enter && is_retained {
                None
            } else {
                with_lanes!(self.instructions, lanes => final_end(lanes, text, child, &level.walk))
            };
            if end.is_none() && !may_enter {
                return self.stop(level, Some(start).filter(|_| has_records || !is_whole));
            }
            if end.is_none() || is_retained || level.passed < counted {
                self.write_key(level, key);
                match end {
                    None => end = self.container(start, &inner, depth + 1),
                    Some(end) if is_whole && is_retained => {
                        self.survey.skeleton.push_str(&self.text[start..end])
                    }
                    Some(_) => self.survey.skeleton.push_str("null"),
                }
            }
            // A scalar where a list is wanted is its one record.
            let is_fresh_scalar = !may_enter && start >= self.known;
            self.survey.has_records |= has_records && end.is_some() && (is_one_of_many || is_fresh_scalar);
            if is_retained {
                let position = level.passed;
                level.unmet.retain(|(read, _)| !self.leads_to(&read.path[depth], key, position));
            }
            let Some(end) = end else { return true };
            level.walk.resume_at(end);
            (level.cut, level.passed) = (end, level.passed + 1);
        }
    }

    /// Cuts after the last complete child. Gives true, for a container that is open.
    fn stop(&mut self, level: &Level<'_>, unfinished: Option<usize>) -> bool {
        (self.survey.cut, self.survey.unfinished) = (level.cut, unfinished);
        self.survey.has_spare_comma = level.passed > 0 && level.written == 0;
        true
    }

    fn write_key(&mut self, level: &mut Level<'_>, key: Option<Quoted>) {
        self.survey.skeleton.extend((level.written > 0).then_some(','));
        self.survey.skeleton.extend(key.into_iter().flat_map(|key| [key.spelling(self.text), ":"]));
        level.written += 1;
    }

    fn leads_to(&self, step: &JsonStep, key: Option<Quoted>, position: usize) -> bool {
        match (step, key) {
            (JsonStep::Each { .. }, _) => true,
            (JsonStep::Child(name, _), Some(key)) => key.is(self.text, name),
            _ => step.position() == Some(position),
        }
    }

    fn is_closed(&self, bracket: usize) -> bool {
        with_lanes!(self.instructions, lanes => container_end(lanes, self.text, bracket)).is_some()
    }
}

fn can_enter(child: Token, depth: usize) -> bool {
    child.is_container() && depth < DEEPEST
}

/// The end of the `child` that `walk` has just given, unless more of it may come. What follows a
/// string or a word decides where it ends.
#[inline(always)]
fn final_end(lanes: impl Lanes, text: &str, child: Token, walk: &Walk) -> Option<usize> {
    if child.is_container() {
        container_end(lanes, text, child.start)
    } else {
        (!walk.is_cut_off()).then_some(child.end)
    }
}
