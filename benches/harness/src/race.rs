//! Checks and times all who extract the same from one input.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::{Entrant, Input, Leaves, Page};

/// Quick work is repeated until a turn takes this long.
const TURN: Duration = Duration::from_millis(5);
/// An entrant has turns until it has run this long.
const ALLOWANCE: Duration = Duration::from_millis(200);
/// One that takes less than this for a pass has at least two.
const SLOW_PASS: Duration = Duration::from_secs(1);
/// A peer that takes this many times as long as the fastest drops out.
const HOPELESS: u32 = 2;
const LOOP: Duration = Duration::from_secs(3);

/// A pattern on one input.
pub struct Race {
    /// The pattern's name.
    pub pattern: &'static str,
    /// What it reads.
    pub input: Input,
    /// scrapec's interfaces.
    pub rows: Vec<Row>,
    /// The others.
    pub peers: Vec<Entrant>,
    /// The least that the first entrant of each row should reach, as a multiple of the fastest peer's speed.
    pub floor: Option<f64>,
}

/// One interface, through both back ends.
#[derive(Clone)]
pub struct Row {
    /// Its name.
    pub interface: String,
    /// Generated code.
    pub compiled: Option<Entrant>,
    /// The interpreter.
    pub interpreted: Option<Entrant>,
}

/// The best times for one pass over the pages.
pub(crate) struct Times {
    /// Compiled and interpreted.
    pub rows: Vec<[Option<Duration>; 2]>,
    /// The index of the fastest.
    pub peer: (usize, Duration),
}

impl Row {
    /// One with both back ends.
    pub fn new(interface: &str, compiled: Entrant, interpreted: Entrant) -> Row {
        Row { interface: interface.to_owned(), compiled: Some(compiled), interpreted: Some(interpreted) }
    }
}

impl Race {
    /// One with a single peer and no floor.
    pub fn against(peer: Entrant, pattern: &'static str, input: Input, rows: Vec<Row>) -> Race {
        Race { pattern, input, rows, peers: vec![peer], floor: None }
    }

    fn ours(&self) -> impl Iterator<Item = &Entrant> {
        self.rows.iter().flat_map(|row| row.compiled.iter().chain(&row.interpreted))
    }

    /// Counts the pages on which each peer agrees with scrapec, or says who is wrong.
    pub(crate) fn check(&self, pages: &'static [Page]) -> Result<Vec<usize>, String> {
        let (mut agreements, mut has_found) = (vec![0; self.peers.len()], false);
        for (number, page) in pages.iter().enumerate() {
            let answer = |entrant: &Entrant| entrant.answer.as_ref().map(|answer| answer(page));
            let first = self.ours().next().and_then(answer).expect("scrapec has an answer");
            let agrees = |entrant: &Entrant| match answer(entrant).filter(|other| *other != first) {
                Some(other) if entrant.is_exact || !self.input.is_real() => Err(format!(
                    "{} differs on page {number}: {}",
                    entrant.name,
                    Leaves::difference(&other, &first)
                )),
                other => Ok(other.is_none()),
            };
            self.ours().skip(1).try_for_each(|entrant| agrees(entrant).map(drop))?;
            for (peer, count) in self.peers.iter().zip(&mut agreements) {
                *count += usize::from(agrees(peer)?);
            }
            has_found |= !first.is_empty();
        }
        if has_found { Ok(agreements) } else { Err("the pattern finds nothing".into()) }
    }

    pub(crate) fn time(&self, pages: &'static [Page]) -> Times {
        let start = |entrant| Runner::start(entrant, pages);
        let mut ours: Vec<_> = self.ours().map(start).collect();
        let mut peers: Vec<_> = self.peers.iter().map(start).enumerate().collect();
        // Taking turns spreads the machine's noise over all entrants.
        loop {
            peers.sort_by_key(|(_, peer)| peer.best);
            let limit = (peers[0].1.best * HOPELESS).max(TURN);
            peers.retain(|(_, peer)| peer.best <= limit);
            let runners = ours.iter_mut().chain(peers.iter_mut().map(|(_, peer)| peer));
            let due: Vec<_> = runners.filter(|runner| !runner.is_done()).collect();
            if due.is_empty() {
                break;
            }
            due.into_iter().for_each(|runner| runner.take_turn(pages));
        }
        let mut times = ours.iter().map(|runner| runner.best);
        let row =
            |row: &Row| [&row.compiled, &row.interpreted].map(|one| one.as_ref().and_then(|_| times.next()));
        let fastest = peers.iter().map(|(index, peer)| (*index, peer.best)).min_by_key(|(_, time)| *time);
        Times { rows: self.rows.iter().map(row).collect(), peer: fastest.expect("a race has a peer") }
    }

    /// Runs only the entrant called `name`, and gives its best time.
    pub(crate) fn repeat(&self, name: &str, pages: &'static [Page]) -> Duration {
        let entrant = self.ours().chain(&self.peers).find(|one| one.name == name).expect("no such entrant");
        let mut runner = Runner::start(entrant, pages);
        while runner.spent < LOOP {
            runner.take_turn(pages);
        }
        runner.best
    }
}

struct Runner<'r> {
    entrant: &'r Entrant,
    /// For one pass over the pages.
    best: Duration,
    spent: Duration,
    turns: usize,
}

impl<'r> Runner<'r> {
    fn start(entrant: &'r Entrant, pages: &'static [Page]) -> Self {
        let mut runner = Runner { entrant, best: Duration::MAX, spent: Duration::ZERO, turns: 0 };
        runner.take_turn(pages);
        runner
    }

    fn is_done(&self) -> bool {
        self.spent >= ALLOWANCE && (self.turns > 1 || self.best >= SLOW_PASS)
    }

    fn take_turn(&mut self, pages: &'static [Page]) {
        let (passes, start) = (TURN.div_duration_f64(self.best).ceil() as u32, Instant::now());
        (0..passes).for_each(|_| pages.iter().for_each(|page| (self.entrant.run)(black_box(page))));
        let time = start.elapsed();
        (self.best, self.spent, self.turns) =
            (self.best.min(time / passes), self.spent + time, self.turns + 1);
    }
}
