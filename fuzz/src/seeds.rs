//! Inputs to start from: the test cases, and generated patterns and pages.

use std::path::Path;

use fastrand::Rng;
use serde_json::Value;

use crate::cases::{self, Case};
use crate::checks::soup::Soup;
use crate::{DIVIDER, generate};

pub const LONGEST: usize = 2048;

fn cases(folder: &str) -> Vec<Case> {
    cases::in_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests").join(folder))
}

fn short(seeds: impl Iterator<Item = impl Into<Vec<u8>>>) -> Vec<Vec<u8>> {
    seeds.map(Into::into).filter(|seed| seed.len() <= LONGEST).collect()
}

fn joined(pattern: &str, document: impl AsRef<[u8]>) -> Vec<u8> {
    [pattern.as_bytes(), &[DIVIDER], document.as_ref()].concat()
}

fn documents(are_json: bool) -> impl Iterator<Item = String> {
    let all = generate::LANGUAGES.iter().flat_map(|language| cases(&format!("cases/{}", language.name)));
    all.filter_map(|case| case.json["input"].as_str().map(str::to_owned))
        .filter(move |document| scrapec_runtime::navigate::walk::looks_like_json(document) == are_json)
}

pub fn markup() -> Vec<Vec<u8>> {
    let soups = (0..200).map(|seed| Soup::new(seed).tokens().concat());
    // The tree rules take other paths under many open elements.
    let deep = (0..60).map(|seed| {
        let mut tokens = Soup::new(seed).tokens();
        tokens.insert(tokens.len() / 3, ["<q>", "<ul>", "<i><dl>"][seed as usize % 3].repeat(50));
        tokens.concat()
    });
    short(
        documents(false)
            .chain(soups)
            .chain(deep)
            .chain((0..20).map(|seed| generate::page(&mut Rng::with_seed(seed)))),
    )
}

pub fn json() -> Vec<Vec<u8>> {
    short(documents(true))
}

/// Patterns, each with a document.
pub fn patterns(language: &str) -> Vec<Vec<u8>> {
    let mut rng = Rng::with_seed(0);
    let of_cases = cases(&format!("cases/{language}"))
        .into_iter()
        .map(|case| joined(&case.pattern, case.json["input"].as_str().unwrap_or_default()));
    let needles = Vec::from_iter(generate::needles::patterns(0));
    let for_needles = needles.iter().filter(|(name, ..)| *name == language);
    let for_needles =
        Vec::from_iter(for_needles.map(|(_, text, needle)| joined(text, needle.page(&mut rng))));
    let random = generate::LANGUAGES.iter().filter(|one| one.name == language).flat_map(|one| one.random());
    let random =
        random.map(|text| joined(&text, String::from_iter(generate::page(&mut rng).chars().take(300))));
    short(of_cases.chain(for_needles).chain(random))
}

/// Job files, each with a document that it reads.
pub fn jobs() -> Vec<Vec<u8>> {
    short(cases("jobs/cases").into_iter().map(|case| {
        let files = ["files", "site"].into_iter().filter_map(|key| case.json[key].as_object()).flatten();
        joined(&case.pattern, files.map(|(_, text)| text).find_map(Value::as_str).unwrap_or_default())
    }))
}
