//! The inputs, peers and floor of each pattern in `benches/patterns`.

mod data;
mod markup;

use crate::inputs::LARGE;
use crate::peers::{self, Query};
use crate::{Entrant, Input, Race, Row};

/// The floor of a pattern that lol_html can express.
const OVER_LOL_HTML: f64 = 2.5;
/// That of one which only scraper can.
const OVER_SCRAPER: f64 = 10.0;

/// All that is needed to race a pattern, but scrapec.
pub struct Workload {
    pattern: &'static str,
    /// What it is raced on.
    pub inputs: Vec<Input>,
    peers: Vec<Entrant>,
    floor: Option<f64>,
    /// A higher one, on real documents.
    real_floor: Option<f64>,
}

/// That of the file with this name, or of several files that are joined by `+`.
pub fn workload(pattern: &'static str) -> Workload {
    let (inputs, peers, floor) = match data::workload(pattern) {
        Some((inputs, peers)) => (inputs, peers, None),
        None => {
            let (mut inputs, mut queries): (Vec<_>, Vec<_>) =
                pattern.split('+').map(markup::workload).unzip();
            let query = match queries.len() {
                1 => queries.remove(0),
                _ => Query::new(queries.into_iter().flat_map(|query| query.lists)),
            };
            let mut peers = peers::all(query);
            // Only GraphQuery reads real pages as scraper does.
            peers
                .iter_mut()
                .for_each(|peer| peer.is_exact &= pattern.split('+').all(|file| file.ends_with(".gq")));
            let floor = if peers.len() > 1 { OVER_LOL_HTML } else { OVER_SCRAPER };
            (inputs.remove(0), peers, Some(floor))
        }
    };
    let real_floor = match pattern {
        "rare.gq" => Some(6.0),
        "links.gq" | "links.smark" => Some(4.0),
        "article.gq" | "headings.gq" => Some(3.0),
        "performances.json" => Some(2.0),
        _ => None,
    };
    Workload { pattern, inputs, peers, floor, real_floor }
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
        let floor = self.real_floor.filter(|_| input.is_real()).or(self.floor);
        Race { pattern: self.pattern, input, rows, peers, floor }
    }
}
