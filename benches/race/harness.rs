//! Checks, times and reports one race.

use std::hint::black_box;
use std::time::{Duration, Instant};

use scrapec::compiler::{Plan, Source, plan};
use scrapec::{Compiled, Context, Instructions, interpreter};
use serde_json::{Value, to_value};

const ROUNDS: usize = 15;
/// Small inputs are repeated until a round has this many bytes.
const BYTES_PER_ROUND: usize = 8 << 20;

type Answer = Box<dyn Fn(&str) -> Value>;
type Work = Box<dyn Fn(&str)>;

/// A pattern, its inputs, and all who extract the same from them.
pub struct Race<'p> {
    pub name: String,
    pages: &'p [String],
    plan: &'static Plan,
    /// The compiled pattern's result, as JSON.
    result: fn(&str) -> Value,
    ours: Vec<(String, Work)>,
    peers: Vec<(String, Work)>,
    /// What each peer finds, as JSON, and whether it has to agree on every page.
    answers: Vec<(Answer, bool)>,
}

impl<'p> Race<'p> {
    /// `P` is the compiled form of `benches/patterns/FILE`.
    pub fn new<P: Compiled>(file: &str, input: &str, pages: &'p [String]) -> Self {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/patterns").join(file);
        let plan: &Plan = Box::leak(Box::new(plan(&Source::read(&path).unwrap()).unwrap()));
        let compiled = |instructions: Instructions| -> (String, Work) {
            let work = move |page: &str| {
                black_box(P::extract_with(page.into(), &mut Context::new().instructions(instructions)).ok());
            };
            (format!("scrapec, {}", instructions.name()), Box::new(work))
        };
        let mut ours: Vec<_> = Instructions::available()
            .into_iter()
            .filter(|one| one.name() != "SSE4.2")
            .map(compiled)
            .collect();
        let interpreted =
            move |page: &str| drop(black_box(interpreter::extract(plan, page.into(), &mut Context::new())));
        ours.push(("scrapec, interpreted".to_owned(), Box::new(interpreted)));
        let result = |page: &str| to_value(P::extract_with(page.into(), &mut Context::new()).ok()).unwrap();
        Race {
            name: format!("{file} on {input}"),
            pages,
            plan,
            result,
            ours,
            peers: Vec::new(),
            answers: Vec::new(),
        }
    }

    /// Adds a peer. `as_json` puts its result in the pattern's shape, and is not timed.
    pub fn peer<T: 'static>(
        mut self,
        name: &str,
        extract: impl Fn(&str) -> T + Clone + 'static,
        as_json: fn(T) -> Value,
    ) -> Self {
        let timed = extract.clone();
        self.peers.push((name.to_owned(), Box::new(move |page| drop(black_box(timed(page))))));
        self.answers.push((Box::new(move |page| as_json(extract(page))), false));
        self
    }

    /// Adds a peer whose result must be the pattern's on every page.
    pub fn reference<T: 'static>(
        self,
        name: &str,
        extract: impl Fn(&str) -> T + Clone + 'static,
        as_json: fn(T) -> Value,
    ) -> Self {
        let mut race = self.peer(name, extract, as_json);
        race.answers.last_mut().unwrap().1 = true;
        race
    }

    pub fn run(&self) {
        if self.pages.is_empty() {
            return println!("\n{}: ignored, because SCRAPEC_CORPUS is not set", self.name);
        }
        let agreements = self.check();
        let bytes: usize = self.pages.iter().map(String::len).sum();
        let repeats = (BYTES_PER_ROUND / bytes).max(1);
        let entrants: Vec<_> = self.ours.iter().chain(&self.peers).collect();
        let mut best = vec![Duration::MAX; entrants.len()];
        // Taking turns spreads the machine's noise over all entrants.
        for _ in 0..ROUNDS {
            for ((_, work), best) in entrants.iter().zip(&mut best) {
                let start = Instant::now();
                (0..repeats).for_each(|_| self.pages.iter().for_each(|page| work(black_box(page))));
                *best = start.elapsed().min(*best);
            }
        }
        let fastest_peer = best[self.ours.len()..].iter().min().expect("a race has a peer");
        println!("\n{}: {} documents, {bytes} bytes", self.name, self.pages.len());
        for (index, ((name, _), time)) in entrants.iter().zip(&best).enumerate() {
            let speed = (bytes * repeats) as f64 / time.as_secs_f64() / 1e6;
            let agreement = index
                .checked_sub(self.ours.len())
                .map(|peer| format!("  same result on {}", agreements[peer]));
            let ratio = fastest_peer.div_duration_f64(*time);
            println!("  {name:<24}{speed:>9.0} MB/s{ratio:>7.2}x{}", agreement.unwrap_or_default());
        }
    }

    /// Compares compiled code with the interpreter, and counts the pages on which each peer agrees.
    fn check(&self) -> Vec<usize> {
        let mut agreements = vec![0; self.peers.len()];
        for page in self.pages {
            let result = (self.result)(page);
            let interpreted = interpreter::extract(self.plan, page.into(), &mut Context::new()).ok();
            assert!(result == to_value(interpreted).unwrap(), "{}: the back ends differ", self.name);
            for ((answer, is_exact), count) in self.answers.iter().zip(&mut agreements) {
                let agrees = answer(page) == result;
                assert!(agrees || !is_exact, "{}: the reference differs", self.name);
                *count += usize::from(agrees);
            }
        }
        agreements
    }
}
