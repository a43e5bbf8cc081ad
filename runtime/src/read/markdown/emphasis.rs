//! Keeps only the `*` and `**` that CommonMark reads as marks, since any other would show as text.
//!
//! Stars with punctuation on their inner side count only with a space or punctuation on the outer. So
//! `<b>Note:</b>text` has to become `**Note**:text`, and where moving them does not help, they go.

use super::inline::{Delimiter, Mark};

/// What stands beside a run of stars.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Space,
    Punctuation,
    Word,
    /// Either of the last two: the standard library lacks the Unicode categories that would tell.
    Unknown,
}

impl Side {
    pub fn of(c: char) -> Side {
        match c {
            ' ' | '\n' => Side::Space,
            _ if c.is_ascii_punctuation() => Side::Punctuation,
            '¡' | '«' | '·' | '»' | '¿' | '‐'..='‧' | '、' | '。' | '〈'..='】' => {
                Side::Punctuation
            }
            '！' | '（' | '）' | '，' | '：' | '；' | '？' => Side::Punctuation,
            // Letters in circles and squares are symbols.
            'Ⓐ'..='ⓩ' | '\u{1F130}'..='\u{1F189}' => Side::Unknown,
            _ if c.is_alphanumeric() => Side::Word,
            _ => Side::Unknown,
        }
    }

    fn parts_words(self) -> bool {
        matches!(self, Side::Space | Side::Punctuation)
    }
}

/// How many stars spell a mark. The two counts are also bits, so a sum tells which marks a run has.
fn stars(mark: Mark) -> usize {
    match mark {
        Mark::Emphasis => 1,
        Mark::Strong => 2,
        _ => 0,
    }
}

const BOTH: usize = 3;

/// Moves or removes the delimiters of emphasis in `text` that would not be read as they are meant.
pub(super) fn settle(delimiters: &mut Vec<Delimiter>, text: &str) {
    if delimiters.iter().all(|delimiter| stars(delimiter.mark) == 0) {
        return;
    }
    let mut is_kept = vec![true; delimiters.len()];
    // The offset and the stars of the last run, and whether the outer mark was opened in a run of three.
    let (mut run, mut open, mut follows_three) = ((0, 0), 0, false);
    for index in 0..delimiters.len() {
        let Delimiter { mark, opens, .. } = delimiters[index];
        if stars(mark) == 0 {
            run.1 = 0;
            continue;
        }
        let before = |at: usize| if run.0 == at { run.1 } else { 0 };
        if opens {
            let closer =
                (index + 1..delimiters.len()).find(|&later| delimiters[later].mark == mark).unwrap_or(index);
            let fits = fit(index, delimiters, text) && fit(closer, delimiters, text);
            let (outer, inner) = sides(index, delimiters, text);
            let may_close = outer != Side::Space && !(outer == Side::Punctuation && inner == Side::Word);
            // Stars that could also close are kept from closing the other mark only by the lengths of their runs.
            let is_ambiguous = may_close && open != 0 && follows_three;
            if !fits || is_ambiguous || before(delimiters[index].at) & stars(mark) != 0 {
                (is_kept[index], is_kept[closer]) = (false, false);
            }
        }
        if is_kept[index] {
            let at = delimiters[index].at;
            (run, open) = ((at, before(at) | stars(mark)), open ^ stars(mark));
            follows_three = open != 0 && (follows_three || opens && run.1 == BOTH);
        }
    }
    let mut is_kept = is_kept.into_iter();
    delimiters.retain(|_| is_kept.next() == Some(true));
}

/// Moves a delimiter inwards past punctuation if it does not count where it is. False if it still does not.
fn fit(index: usize, delimiters: &mut [Delimiter], text: &str) -> bool {
    let counts =
        |(outer, inner): (Side, Side)| inner == Side::Word || inner != Side::Space && outer.parts_words();
    if counts(sides(index, delimiters, text)) {
        return true;
    }
    let (Delimiter { at, opens, .. }, is_passed) = (delimiters[index], |c| Side::of(c).parts_words());
    let rest = if opens {
        text[at..delimiters[index + 1].at].trim_start_matches(is_passed)
    } else {
        text[delimiters[index - 1].at..at].trim_end_matches(is_passed)
    };
    if rest.is_empty() {
        return false;
    }
    delimiters[index].at =
        if opens { delimiters[index + 1].at - rest.len() } else { delimiters[index - 1].at + rest.len() };
    counts(sides(index, delimiters, text))
}

/// What stands on the outer and the inner side of the run of stars that a delimiter is in.
fn sides(index: usize, delimiters: &[Delimiter], text: &str) -> (Side, Side) {
    let Delimiter { at, opens, .. } = delimiters[index];
    let side = |others: &mut dyn Iterator<Item = &Delimiter>, c: Option<char>| {
        let is_syntax = others.take_while(|other| other.at == at).any(|other| stars(other.mark) == 0);
        if is_syntax { Side::Punctuation } else { c.map_or(Side::Space, Side::of) }
    };
    let before = side(&mut delimiters[..index].iter().rev(), text[..at].chars().next_back());
    let after = side(&mut delimiters[index + 1..].iter(), text[at..].chars().next());
    if opens { (before, after) } else { (after, before) }
}
