//! Compiled and interpreted, vector and portable, with and without the passes: all give the same result.

#[path = "../../support/corpus.rs"]
mod corpus;

use std::sync::Arc;

use fastrand::Rng;
use scrapec::compiler::{Language, Source, explain, plan};
use scrapec::{Context, FetchError, Fetcher, Response};
use scrapec_backend_tests::generate::{LANGUAGES, needles, page, records};
use scrapec_backend_tests::passes::Plans;
use scrapec_backend_tests::{Pattern, streams};

/// Answers each URL with a page of its own, or now and then with 404.
struct GeneratedSite;

impl Fetcher for GeneratedSite {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        let mut rng = Rng::with_seed(url.bytes().map(u64::from).sum());
        let status = if rng.u8(..4) == 0 { 404 } else { 200 };
        Ok(Response { url: url.to_owned(), status, content_type: None, body: page(&mut rng).into() })
    }
}

fn context() -> Context {
    Context::new()
        .base_url("http://site.test/a/b")
        .fetcher(Arc::new(GeneratedSite))
        .now("2024-03-13T10:00:00Z".parse().unwrap())
}

#[test]
fn on_generated_pages_and_patterns() {
    for language in LANGUAGES {
        let (mut rng, mut runs, mut fruitful) = (Rng::with_seed(1), 0, 0);
        for text in language.random() {
            let pattern = Pattern::new(language.name, &text).unwrap();
            let for_nothing = pattern.extract("".into(), &context());
            for _ in 0..25 {
                let result = pattern.extract((&page(&mut rng)).into(), &context());
                runs += 1;
                fruitful += usize::from(result.is_ok() && result != for_nothing);
            }
        }
        assert!(fruitful * 4 > runs, "only {fruitful} of {runs} {} runs found anything", language.name);
    }
}

/// `SCRAPEC_ROUNDS` asks for a longer run.
#[test]
fn on_pages_that_hide_what_a_pattern_needs() {
    let rounds = std::env::var("SCRAPEC_ROUNDS").map_or(12, |rounds| rounds.parse().unwrap());
    let (context, mut runs, mut fruitful, mut hidden) = (context(), 0, 0, 0);
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        for (language, text, needle) in needles::patterns(seed) {
            let compiled = (seed == 0).then(|| Pattern::new(language, &text).unwrap());
            let plans = Plans::new(&text, Language::named(language).unwrap()).unwrap();
            let extract = |page: &[u8]| match &compiled {
                Some(pattern) => pattern.extract(page.into(), &context),
                None => plans.interpret(page.into(), &context).0,
            };
            let for_nothing = extract(b"");
            for _ in 0..if seed == 0 { 60 } else { 20 } {
                let page = needle.page(&mut rng);
                let is_found = extract(&page) != for_nothing;
                let is_hidden =
                    text.contains(needle.value) && !String::from_utf8_lossy(&page).contains(needle.value);
                runs += 1;
                fruitful += usize::from(is_found);
                hidden += usize::from(is_found && is_hidden);
            }
        }
    }
    println!("of {runs} runs, {fruitful} found something, {hidden} of them without the value in the page");
    assert!(fruitful * 5 > runs && hidden * 20 > runs);
}

#[test]
fn on_records_whose_fields_share_their_keys() {
    let (context, mut runs, mut fruitful) = (context(), 0, 0);
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        for (language, text, document) in records::patterns(seed) {
            let plans = Plans::new(&text, Language::named(language).unwrap()).unwrap();
            let compiled = (seed == 0).then(|| Pattern::new(language, &text).unwrap());
            for round in 0..if seed == 0 { 40 } else { 8 } {
                let document = document(&mut rng);
                let result = plans.interpret((&document).into(), &context).0;
                runs += 1;
                fruitful += usize::from(result.as_ref().is_ok_and(|rows| rows != "[]"));
                let cuts = streams::cuts(document.len(), 2, &mut rng);
                if let Some(pattern) = &compiled {
                    assert_eq!(pattern.extract((&document).into(), &context), result);
                    pattern.streams().check(document.as_bytes(), &cuts, &context);
                } else if round == 0 {
                    let subject = streams::Subject { text: &text, plan: &plans.plan, compiled: None };
                    subject.check(document.as_bytes(), &cuts, &context);
                }
            }
        }
    }
    assert!(fruitful * 2 > runs, "only {fruitful} of {runs} runs found a record");
}

#[test]
fn on_generated_pages_in_chunks() {
    for language in LANGUAGES {
        let mut rng = Rng::with_seed(4);
        for text in language.patterns() {
            let (pattern, page) = (Pattern::new(language.name, &text).unwrap(), page(&mut rng));
            pattern.streams().check(page.as_bytes(), &streams::cuts(page.len(), 2, &mut rng), &context());
        }
    }
}

#[test]
fn on_damaged_bytes() {
    for language in LANGUAGES {
        let mut rng = Rng::with_seed(2);
        for text in language.patterns() {
            let pattern = Pattern::new(language.name, &text).unwrap();
            for _ in 0..4 {
                let mut bytes = page(&mut rng).into_bytes();
                bytes.truncate(rng.usize(..=bytes.len()));
                bytes.iter_mut().step_by(rng.usize(1..40)).for_each(|byte| *byte = rng.u8(..));
                let result = pattern.extract((&bytes).into(), &context());
                let is_cut_off = result.as_ref().is_err_and(|error| error.to_string().contains("is cut off"));
                assert!(
                    is_cut_off || matches!(result, Ok(_) | Err(scrapec::Error::NoMatch { .. })),
                    "{result:?}"
                );
            }
        }
    }
}

#[test]
fn a_damaged_pattern_gives_a_plan_or_a_located_mistake() {
    for language in LANGUAGES {
        let mut rng = Rng::with_seed(3);
        for _ in 0..3000 {
            let mut chars: Vec<char> = (language.pattern)(&mut rng).chars().collect();
            for _ in 0..rng.usize(1..4) {
                let (from, to) = (rng.usize(..chars.len()), rng.usize(..chars.len()));
                chars[to] = if rng.bool() {
                    chars[from]
                } else {
                    rng.choice("{}*@#<>[]|'\"\\`\né€".chars().collect::<Vec<_>>()).unwrap()
                };
            }
            let text = String::from_iter(chars);
            match plan(&Source::new("damaged", &text, Language::named(language.name).unwrap())) {
                Ok(plan) => assert!(explain(&plan).starts_with("Result:")),
                Err(error) => assert!(error.to_string().contains("--> damaged:"), "{text}\n{error}"),
            }
        }
    }
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn on_real_pages() {
    let pages = corpus::pages();
    for language in LANGUAGES {
        for (index, text) in language.realistic.iter().enumerate() {
            let pattern = Pattern::new(language.name, text).unwrap();
            // The patterns take turns, since the portable path is slow.
            let mut pages = pages.iter().skip(index % 3).step_by(3);
            assert!(pages.all(|page| pattern.extract(page.into(), &context()).is_ok()), "{text}");
        }
    }
}
