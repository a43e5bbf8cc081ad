//! Feeds a document in chunks, and compares what comes out with the result for the whole.

use fastrand::Rng;
use scrapec_compiler::Plan;
use scrapec_runtime::stream::{Cutting, Extent, Feed, Flow, StreamError, Want};
use scrapec_runtime::{Context, Error, Input, Warning};
use serde_json::Value;

/// Gives a compiled pattern's result as JSON text.
pub type Run = fn(Input<'_>, &mut Context) -> Result<String, Error>;

/// A pattern to stream documents through.
pub struct Subject<'p> {
    /// As it is written.
    pub text: &'p str,
    /// What the interpreter runs.
    pub plan: &'p Plan,
    /// The generated matcher, if there is one.
    pub compiled: Option<Run>,
}

/// What a stream gave.
#[derive(Debug, PartialEq)]
struct Streamed {
    /// For each part of the result, the records of its list, if they were wanted.
    records: Vec<Vec<Value>>,
    /// The result in the last window.
    end: Result<Value, Error>,
    warnings: Vec<Warning>,
    has_stopped_early: bool,
}

/// Ways to cut `length` bytes, as the offsets of the cuts: nowhere, everywhere, and `seeded` times at random.
pub fn cuts(length: usize, seeded: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let random = |_| {
        let rarity = rng.usize(2..40);
        (1..length).filter(|_| rng.usize(..rarity) == 0).collect()
    };
    [Vec::new(), (1..length).collect()].into_iter().chain((0..seeded).map(random)).collect()
}

fn part<'v>(result: &'v Value, extent: &Extent, index: usize) -> &'v Value {
    extent.parts[index].path.iter().fold(result, |value, key| &value[key])
}

impl Subject<'_> {
    fn run(&self, input: Input<'_>, context: &mut Context, is_compiled: bool) -> Result<Value, Error> {
        let text = match self.compiled.filter(|_| is_compiled) {
            Some(compiled) => compiled(input, context)?,
            None => serde_json::to_string(&scrapec_interpreter::extract(self.plan, input, context)?).unwrap(),
        };
        Ok(serde_json::from_str(&text).unwrap())
    }

    /// Feeds `bytes`, cut at `cuts`, to one back end.
    fn stream(
        &self,
        bytes: &[u8],
        cuts: &[usize],
        want: &Want,
        is_compiled: bool,
        context: &Context,
    ) -> Streamed {
        let (extent, mut context) = (&self.plan.extent, context.clone());
        let (mut records, mut last) = (vec![Vec::new(); extent.parts.len()], None);
        let mut run = |window: Input<'_>, context: &mut Context, is_last: bool| {
            let result = self.run(window, context, is_compiled)?;
            for &list in if let Want::Records { lists, .. } = want { &lists[..] } else { &[] } {
                records[list].extend_from_slice(part(&result, extent, list).as_array().unwrap());
            }
            assert!(last.is_none(), "a window came after the last");
            last = is_last.then_some(result);
            Ok(())
        };
        let mut feed = Feed::new(extent, want.clone());
        let ends = cuts.iter().copied().chain([bytes.len()]);
        let chunks =
            [0].into_iter().chain(cuts.iter().copied()).zip(ends).map(|(start, end)| &bytes[start..end]);
        let stop =
            chunks.map(|chunk| feed.feed(chunk, &mut context, &mut run)).find(|flow| *flow != Ok(Flow::More));
        let has_stopped_early = stop == Some(Ok(Flow::Done));
        let end = stop.transpose().and_then(|_| feed.finish(&mut context, &mut run));
        Streamed {
            end: end.map(|()| last.expect("there is a last window")),
            records,
            has_stopped_early,
            warnings: context.take_warnings(),
        }
    }

    /// Checks all that can be asked of a stream, with each of `ways` to cut it, against the result for the whole.
    /// Gives the errors that streams ended in where the whole document has none.
    pub fn check(&self, bytes: &[u8], ways: &[Vec<usize>], context: &Context) -> Vec<StreamError> {
        let extent = &self.plan.extent;
        let mut whole_context = context.clone();
        let whole = self.run(bytes.into(), &mut whole_context, true);
        let warnings = whole_context.take_warnings();

        let lists = (0..extent.parts.len()).filter(|&index| extent.parts[index].is_list);
        let streaming: Vec<usize> = lists.clone().filter(|&list| extent.parts[list].streams()).collect();
        let has_fields = extent.parts.iter().any(|part| !part.is_list);
        let mut wants = vec![Want::Result];
        wants.extend(lists.map(|list| Want::Records { lists: vec![list], fields: false }));
        wants
            .extend((streaming.len() > 1).then(|| Want::Records { lists: streaming.clone(), fields: false }));
        wants.extend(
            streaming
                .iter()
                .filter(|_| has_fields)
                .map(|&list| Want::Records { lists: vec![list], fields: true }),
        );

        let mut errors = Vec::new();
        for want in &wants {
            let is_cut = match want {
                Want::Result => extent.can_exit_early(),
                Want::Records { lists, .. } => streaming.contains(&lists[0]),
            };
            for (way, cuts) in ways.iter().enumerate().take(if is_cut { usize::MAX } else { 2 }) {
                let found = self.stream(bytes, cuts, want, true, context);
                let about = || {
                    format!(
                        "{}\n{want:?} cut at {cuts:?}\non {:?}\n{found:?}",
                        self.text,
                        String::from_utf8_lossy(bytes)
                    )
                };
                if way < 4 && self.compiled.is_some() {
                    assert_eq!(self.stream(bytes, cuts, want, false, context), found, "{}", about());
                }
                match (want, &found.end, &whole) {
                    // A stream that stops early does not get as far as the end.
                    (_, Ok(_), Err(Error::Stream(StreamError::CutOff(_))))
                        if found.has_stopped_early && extent.cutting == Cutting::Tree => {}
                    (Want::Result, ..) => {
                        assert_eq!((&found.end, &found.warnings), (&whole, &warnings), "{}", about())
                    }
                    (_, Err(Error::Stream(StreamError::MissingAnchor)), _) => {
                        assert!(matches!(whole, Err(Error::NoMatch { .. })), "{}", about())
                    }
                    (_, Err(Error::Stream(error)), _) if !matches!(error, StreamError::CutOff(_)) => {
                        errors.push(error.clone())
                    }
                    (_, end, _) => assert_eq!(end.as_ref().err(), whole.as_ref().err(), "{}", about()),
                }
                let (Want::Records { lists, fields }, Ok(whole)) = (want, &whole) else { continue };
                for &list in lists {
                    let (given, all) = (&found.records[list], part(whole, extent, list).as_array().unwrap());
                    match &found.end {
                        Ok(_) => assert_eq!(given, all, "{}", about()),
                        // These say that the records may be wrong.
                        Err(Error::Stream(StreamError::Changed(_) | StreamError::Charset)) => {}
                        Err(_) => assert!(all.starts_with(given), "{all:?}\n{}", about()),
                    }
                }
                let Ok(last) = &found.end else { continue };
                for field in (0..extent.parts.len()).filter(|&index| *fields && !extent.parts[index].is_list)
                {
                    assert_eq!(part(last, extent, field), part(whole, extent, field), "{}", about());
                }
                if extent.parts.len() == 1 {
                    assert_eq!(found.warnings, warnings, "{}", about());
                }
            }
        }
        errors.dedup();
        errors
    }
}
