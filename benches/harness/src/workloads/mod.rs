//! The inputs, peers and floor of each pattern in `benches/patterns`.

mod data;
mod markup;

use crate::inputs::LARGE;
use crate::peers::{self, Query};
use crate::{Entrant, Input, Race, Row};

/// The floor of a pattern that scah, lol_html or tl can express.
const OVER_FAST_PEERS: f64 = 2.5;
/// That of one which only scraper can.
const OVER_SCRAPER: f64 = 10.0;

/// All that is needed to race a pattern, but scrapec.
pub struct Workload {
    pattern: &'static str,
    /// What it is raced on.
    pub inputs: Vec<Input>,
    peers: Vec<Entrant>,
    floor: Option<f64>,
}

/// That of the file with this name, or of several files that are joined by `+`.
pub fn workload(pattern: &'static str) -> Workload {
    if let Some((inputs, peers)) = data::workload(pattern) {
        return Workload { pattern, inputs, peers, floor: None };
    }
    let (mut inputs, mut queries): (Vec<_>, Vec<_>) = pattern.split('+').map(markup::workload).unzip();
    let query = match queries.len() {
        1 => queries.remove(0),
        _ => Query::new(queries.into_iter().flat_map(|query| query.lists)),
    };
    let (inputs, query) = (inputs.remove(0), Box::leak(Box::new(query)));
    if ["feed.", "sitemap.", "entries."].iter().any(|stem| pattern.starts_with(stem)) {
        return Workload { pattern, inputs, peers: peers::on_xml(query), floor: None };
    }
    let mut peers = peers::on_html(query);
    // Only GraphQuery reads real pages as scraper does.
    peers.iter_mut().for_each(|peer| peer.is_exact &= pattern.split('+').all(|file| file.ends_with(".gq")));
    let floor = if peers.len() > 1 { OVER_FAST_PEERS } else { OVER_SCRAPER };
    Workload { pattern, inputs, peers, floor: Some(floor) }
}

/// The floor of a race that has one of its own.
fn own_floor(pattern: &str, input: Input) -> Option<f64> {
    Some(match (pattern, input) {
        ("rare.gq", Input::Corpus) => 6.0,
        ("links.gq" | "links.smark", Input::Corpus) => 4.0,
        ("article.gq" | "headings.gq", Input::Corpus) => 3.0,
        ("performances.json", _) => 2.0,
        ("answer.gq" | "answer.json", _) => 1.5,
        ("schedule.json", _) => 0.5,
        ("listing.gq" | "listing.smark", Input::Records(_, ..10)) => 2.0,
        ("listing.gq" | "listing.smark", _) => 3.0,
        ("feed.gq", _) => 3.5,
        _ => return None,
    })
}

/// What the peers extract for a pattern on markup.
pub fn query(pattern: &str) -> Query {
    markup::workload(pattern).1
}

impl Workload {
    /// Its race on one input.
    pub fn race(&self, input: Input, rows: Vec<Row>) -> Race {
        let mut peers = self.peers.clone();
        // scraper would take most of the time, and is never the fastest.
        if matches!(input, Input::Generated(_, LARGE)) && peers.len() > 1 {
            peers.retain(|peer| peer.name != "scraper");
        }
        let floor = own_floor(self.pattern, input).or(self.floor);
        Race { pattern: self.pattern, input, rows, peers, floor }
    }
}
