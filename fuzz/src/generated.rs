//! Generated code against the interpreter, on mutated documents. Counters in all those matchers would take
//! longer to compile than they save, so this is a seeded test.

use std::collections::HashMap;

use fastrand::Rng;
use scrapec_backend_tests::Pattern;

use crate::pattern::{check_stream, context};
use crate::streams::Subject;
use crate::{Pieces, divide, generate, seeds};

/// Changes pile up for this many rounds, and then a document starts again.
const ROUNDS_PER_DOCUMENT: u64 = 8;

/// `SCRAPEC_ROUNDS` asks for a longer run, and `SCRAPEC_SEED` for another.
#[test]
fn agrees_with_the_interpreter() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (rounds, mut rng) = (setting("SCRAPEC_ROUNDS", 1), Rng::with_seed(setting("SCRAPEC_SEED", 0)));
    let seeds =
        Vec::from_iter(generate::LANGUAGES.iter().flat_map(|language| seeds::patterns(language.name)));
    let documents: HashMap<String, &[u8]> = seeds.iter().map(|seed| divide(seed)).collect();
    let pieces = Pieces::new(&Vec::from_iter(documents.values().map(|document| document.to_vec())));
    let (context, mut patterns) = (context(), 0);
    for pattern in Pattern::all() {
        let Some(seed) = documents.get(&pattern.text) else { continue };
        let subject = Subject { text: &pattern.text, plan: &pattern.plan, compiled: Some(pattern.compiled) };
        let mut document = Vec::new();
        for round in 0..rounds {
            document =
                pieces.change(if round % ROUNDS_PER_DOCUMENT == 0 { seed } else { &document }, &mut rng);
            document.truncate(if rng.u8(..16) == 0 { rng.usize(..=document.len()) } else { seeds::LONGEST });
            _ = pattern.extract((&document).into(), &context);
            if rng.u8(..8) == 0 {
                check_stream(&subject, &document, &mut rng);
            }
        }
        patterns += 1;
    }
    println!("{patterns} patterns agree on {rounds} documents each");
    assert!(patterns > 500);
}
