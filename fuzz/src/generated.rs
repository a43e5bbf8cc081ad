//! Generated code against the interpreter. An input is a compiled pattern's number and a document.

use std::sync::LazyLock;

use scrapec_backend_tests::Pattern;

use crate::streams::Subject;
use crate::{DIVIDER, generate, seeds};

static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| Pattern::all().collect());

pub fn check(input: &[u8]) {
    let (number, document) = crate::divide(input);
    let Ok(number) = number.parse::<usize>() else { return };
    let (pattern, context) = (&PATTERNS[number % PATTERNS.len()], crate::pattern::context());
    let mut rng = crate::rng_for(input);
    _ = pattern.extract(document.into(), &context);
    if rng.u8(..8) == 0 {
        let subject = Subject { text: &pattern.text, plan: &pattern.plan, compiled: Some(pattern.compiled) };
        crate::pattern::check_stream(&subject, document, &mut rng);
    }
}

/// The seeds of the languages, with a number in the place of each pattern.
pub fn seeds() -> Vec<Vec<u8>> {
    let written = generate::LANGUAGES.iter().flat_map(|language| seeds::patterns(language.name));
    let numbered = |seed: Vec<u8>| {
        let (text, document) = crate::divide(&seed);
        let number = PATTERNS.iter().position(|pattern| pattern.text == text)?;
        Some([number.to_string().as_bytes(), &[DIVIDER], document].concat())
    };
    written.filter_map(numbered).collect()
}
