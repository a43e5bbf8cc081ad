//! Checks and times all who extract the same from one input.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::{Entrant, Input, Leaves, Page};

/// Quick work is repeated until a turn takes this long.
const TURN: Duration = Duration::from_millis(5);
/// Rounds go on for this long, and there are at least [`FEWEST_ROUNDS`].
const RACE: Duration = Duration::from_millis(600);
const FEWEST_ROUNDS: usize = 3;
/// A peer that takes this many times as long as the fastest in the first round drops out.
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
        let start = |entrant| Runner { entrant, best: pass(entrant, pages, 1) };
        let mut ours: Vec<_> = self.ours().map(start).collect();
        let mut peers: Vec<_> = self.peers.iter().map(start).enumerate().collect();
        let (began, mut rounds) = (Instant::now(), 1);
        // Taking turns spreads the machine's noise over all entrants.
        while rounds < FEWEST_ROUNDS || began.elapsed() < RACE {
            peers.sort_by_key(|(_, peer)| peer.best);
            let limit = (peers[0].1.best * HOPELESS).max(TURN);
            peers.retain(|(_, peer)| peer.best <= limit);
            for runner in ours.iter_mut().chain(peers.iter_mut().map(|(_, peer)| peer)) {
                let repeats = TURN.div_duration_f64(runner.best).ceil() as u32;
                runner.best = runner.best.min(pass(runner.entrant, pages, repeats));
            }
            rounds += 1;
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
        let (began, mut best) = (Instant::now(), pass(entrant, pages, 1));
        while began.elapsed() < LOOP {
            best = best.min(pass(entrant, pages, TURN.div_duration_f64(best).ceil() as u32));
        }
        best
    }
}

struct Runner<'r> {
    entrant: &'r Entrant,
    best: Duration,
}

/// The mean time of a pass over the pages.
fn pass(entrant: &Entrant, pages: &'static [Page], repeats: u32) -> Duration {
    let start = Instant::now();
    (0..repeats).for_each(|_| pages.iter().for_each(|page| (entrant.run)(black_box(page))));
    start.elapsed() / repeats
}
