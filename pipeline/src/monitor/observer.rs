//! How a run or a crawl tells its caller what happens meanwhile.

use std::io;

use super::summary::Summary;

/// What a message is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// A page has failed.
    Error,
    /// A result has a gap, or an option may not do what was meant.
    Warning,
    /// Nothing is wrong.
    Note,
    /// A crawl is winding down, and the text says how to go on with it.
    Interrupted,
    /// The text is a URL that belongs to another shard.
    OtherShard,
}

/// Is told of messages and progress, by one thread at a time.
pub trait Observer: Send {
    /// Takes a message. An error stops the run, as its results would have gaps that nobody knows of.
    fn message(&self, level: Level, text: &str) -> io::Result<()>;

    /// Whether the total of [`Observer::progress`] is worth listing all the inputs for.
    fn wants_total(&self) -> bool {
        false
    }

    /// Takes how far the run is, in any unit. A `total` of 0 is not known.
    fn progress(&mut self, _done: u64, _total: u64) {}

    /// Takes the counts so far.
    fn counted(&mut self, _summary: &Summary) {}

    /// Takes the final counts, also if the run has failed after it began.
    fn finish(&mut self, _summary: &Summary) {}
}
