//! In a set, in either back end, a pattern gives the result and the warnings that it gives alone.

use base64::prelude::*;
use fastrand::Rng;
use scrapec::runtime::set::Shared;
use scrapec::{Context, Input, Instructions, interpreter};
use scrapec_backend_tests::generate::{LANGUAGES, page};
use scrapec_backend_tests::{Pattern, cases};

use crate::context;

fn check(set: &[&Pattern], input: Input<'_>, mut context: Context) {
    let shared = Shared::new(input, set.iter().map(|pattern| pattern.plan.charset));
    for pattern in set {
        let interpreted = |input: Input<'_>, context: &mut Context| {
            interpreter::extract(&pattern.plan, input, context)
                .map(|result| serde_json::to_string(&result).unwrap())
        };
        let alone = ((pattern.compiled)(input, &mut context), context.take_warnings());
        for (backend, matcher) in
            [("compiled", &pattern.compiled as &dyn Fn(_, &mut _) -> _), ("interpreted", &interpreted)]
        {
            let together =
                (matcher(shared.input(pattern.plan.charset), &mut context), context.take_warnings());
            assert_eq!(together, alone, "{backend}: {}\non {input:?}", pattern.text);
        }
    }
}

#[test]
fn each_case_among_others() {
    let cases = cases::all();
    let patterns = Vec::from_iter(cases.iter().map(|case| Pattern::new(&case.language, &case.pattern).ok()));
    let mut rng = Rng::with_seed(1);
    for (index, case) in cases.iter().enumerate().filter(|&(index, _)| patterns[index].is_some()) {
        let input = match case.json["input_base64"].as_str() {
            Some(encoded) => BASE64_STANDARD.decode(encoded).unwrap(),
            None => case.json["input"].as_str().unwrap_or_default().into(),
        };
        // Its neighbours read the same kind of document, and so share its tree.
        let near = index.saturating_sub(2)..(index + 3).min(cases.len());
        let members = near.chain((0..5).map(|_| rng.usize(..cases.len())));
        check(
            &Vec::from_iter(members.filter_map(|index| patterns[index].as_ref())),
            (&input).into(),
            context(),
        );
    }
}

#[test]
fn generated_patterns_on_generated_pages() {
    let patterns =
        LANGUAGES.iter().flat_map(|one| one.patterns().map(|text| Pattern::new(one.name, &text).unwrap()));
    let (patterns, mut rng) = (Vec::from_iter(patterns), Rng::with_seed(2));
    for instructions in Instructions::available().into_iter().cycle().take(150) {
        let set = Vec::from_iter((0..rng.usize(2..60)).map(|_| &patterns[rng.usize(..patterns.len())]));
        let mut bytes = page(&mut rng).into_bytes();
        // Bytes that are not UTF-8 are transcoded.
        bytes.extend(rng.bool().then_some(*b"\xE9t\xE9").into_iter().flatten());
        check(&set, (&bytes).into(), context().instructions(instructions));
    }
}
