//! Changes inputs a whole word, item or bracket at a time, which keeps many more of them well formed
//! than changing bytes does.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;

/// Awkward text that the seeds may lack. Words are parted by white space, and `\u` escapes are JSON's.
const DICTIONARY: &str = include_str!("../dictionary.txt");

/// A piece is put only in the place of another of its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Number,
    Word,
    /// With its brackets, of which this is the first.
    Bracketed(u8),
    /// A stretch of a line or of what some brackets hold, with the separator that ends it.
    Item(u8),
    /// All that follows the pattern.
    Document,
}

fn pieces(input: &[u8]) -> Vec<(Kind, Range<usize>)> {
    let (mut found, mut at, mut line) = (Vec::new(), 0, 0);
    // Each open bracket, and the start of the item in it.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for run in input.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()) {
        let end = at + run.len();
        match (run[0], open.last_mut()) {
            (b'0'..=b'9', _) => found.push((Kind::Number, at..end)),
            (b'a'..=b'z' | b'A'..=b'Z', _) => found.push((Kind::Word, at..end)),
            (b'\n', _) => found.push((Kind::Item(b'\n'), std::mem::replace(&mut line, end)..end)),
            (b'(' | b'[' | b'{' | b'<', _) => open.push((at, end)),
            (separator @ (b',' | b';' | b'/' | b'|' | b'`'), Some((bracket, item))) => {
                let kind = Kind::Item(separator ^ input[*bracket]);
                found.push((kind, std::mem::replace(item, end)..end));
            }
            (b')' | b']' | b'}' | b'>', Some(&mut (start, _))) if run[0].wrapping_sub(input[start]) <= 2 => {
                found.push((Kind::Bracketed(input[start]), start..end));
                open.pop();
            }
            (crate::DIVIDER, _) => found.push((Kind::Document, at..input.len())),
            _ => {}
        }
        at = end;
    }
    found
}

/// The pieces of a target's seeds, and the dictionary's words.
pub struct Pieces {
    by_kind: BTreeMap<Kind, Vec<Vec<u8>>>,
    words: Vec<String>,
}

impl Pieces {
    /// Cuts up `seeds`.
    pub fn new(seeds: &[Vec<u8>]) -> Pieces {
        let unescaped = |word: &str| match word.contains("\\u00") {
            true => serde_json::from_str(&format!("\"{word}\"")).unwrap(),
            false => word.to_owned(),
        };
        let words = Vec::from_iter(DICTIONARY.split_ascii_whitespace().map(unescaped));
        let numbers = words.iter().filter(|word| word.parse::<f64>().is_ok());
        let mut all = BTreeSet::from_iter(numbers.map(|number| (Kind::Number, number.as_bytes())));
        for seed in seeds {
            all.extend(pieces(seed).into_iter().map(|(kind, range)| (kind, &seed[range])));
        }
        let mut by_kind: BTreeMap<Kind, Vec<Vec<u8>>> = BTreeMap::new();
        all.into_iter().for_each(|(kind, piece)| by_kind.entry(kind).or_default().push(piece.to_vec()));
        Pieces { by_kind, words }
    }

    /// `input`, with one piece replaced, dropped or repeated, or another put before it.
    pub fn change(&self, input: &[u8], rng: &mut Rng) -> Vec<u8> {
        let (kind, range) = rng.choice(pieces(input)).unwrap_or((Kind::Word, 0..0));
        let old = &input[range.clone()];
        let word = self.words[rng.usize(..self.words.len())].as_bytes();
        let other = self.by_kind.get(&kind).and_then(|pieces| rng.choice(pieces)).map_or(word, Vec::as_slice);
        let new = match rng.u8(..12) {
            0..5 => other.to_vec(),
            5..7 => [other, old].concat(),
            7 => Vec::new(),
            8 => old.repeat(if rng.u8(..8) == 0 { rng.usize(..70) } else { 2 }),
            9 => word.to_vec(),
            10 => [word, old].concat(),
            _ => [old, word].concat(),
        };
        [&input[..range.start], &new, &input[range.end..]].concat()
    }
}
