//! Compares results of different shapes.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

/// The texts and numbers of a result, in order, without its keys, nesting, nulls and empty texts.
#[derive(Default, PartialEq)]
pub struct Leaves {
    lines: Vec<u8>,
    is_in_key: bool,
}

impl Leaves {
    /// Those of one result.
    pub(crate) fn of(result: &impl Serialize) -> Leaves {
        Leaves::gather(|leaves| leaves.add(result))
    }

    /// Those of a file of JSON lines.
    pub fn of_lines(lines: Vec<u8>) -> Leaves {
        // Unlike serde_json's, its values keep their members in order.
        let values = sonic_rs::Deserializer::from_slice(&lines).into_stream::<sonic_rs::Value>();
        Leaves::gather(|leaves| values.map_while(Result::ok).for_each(|value| leaves.add(&value)))
    }

    /// Those that `work` adds.
    pub fn gather(work: impl FnOnce(&mut Leaves)) -> Leaves {
        let mut leaves = Leaves::default();
        work(&mut leaves);
        leaves
    }

    /// Appends those of a further record.
    pub fn add(&mut self, record: &impl Serialize) {
        record.serialize(&mut serde_json::Serializer::with_formatter(io::sink(), self)).unwrap();
    }

    /// Whether nothing was found.
    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The first leaf in which two results differ, from each.
    pub(crate) fn difference(&self, other: &Leaves) -> String {
        let [ours, theirs] = [self, other].map(|leaves| String::from_utf8_lossy(&leaves.lines));
        let (mut ours, mut theirs) = (ours.lines(), theirs.lines());
        let mut pairs = std::iter::from_fn(|| Some((ours.next(), theirs.next())));
        let (ours, theirs) = pairs.find(|(a, b)| a != b || a.is_none()).unwrap_or_default();
        format!("{:.80} against {:.80}", ours.unwrap_or("nothing"), theirs.unwrap_or("nothing"))
    }
}

/// A file that is compared as it is.
impl From<Vec<u8>> for Leaves {
    fn from(lines: Vec<u8>) -> Leaves {
        Leaves { lines, is_in_key: false }
    }
}

impl Formatter for &mut Leaves {
    fn begin_object_key<W: Write + ?Sized>(&mut self, _: &mut W, _: bool) -> io::Result<()> {
        self.is_in_key = true;
        Ok(())
    }

    fn end_object_key<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.is_in_key = false;
        Ok(())
    }

    fn write_string_fragment<W: Write + ?Sized>(&mut self, _: &mut W, text: &str) -> io::Result<()> {
        if self.is_in_key { Ok(()) } else { self.lines.write_all(text.as_bytes()) }
    }

    fn write_char_escape<W: Write + ?Sized>(&mut self, _: &mut W, escape: CharEscape) -> io::Result<()> {
        CompactFormatter.write_char_escape(&mut self.lines, escape)
    }

    fn end_string<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        if self.lines.last().is_some_and(|&last| last != b'\n') { writeln!(self.lines) } else { Ok(()) }
    }

    fn write_i64<W: Write + ?Sized>(&mut self, _: &mut W, number: i64) -> io::Result<()> {
        writeln!(self.lines, "{number}")
    }

    fn write_u64<W: Write + ?Sized>(&mut self, _: &mut W, number: u64) -> io::Result<()> {
        writeln!(self.lines, "{number}")
    }

    fn write_f64<W: Write + ?Sized>(&mut self, _: &mut W, number: f64) -> io::Result<()> {
        writeln!(self.lines, "{number}")
    }
}
