//! Feeds a document in chunks, and compares what comes out with the result for the whole.

use fastrand::Rng;
use scrapec::stream::{Extent, Feed, Flow, StreamError, Want};
use scrapec::{Context, Error, Input, Warning, interpreter};
use serde_json::Value;

use crate::Pattern;

/// What a stream gave.
#[derive(Debug, PartialEq)]
pub struct Streamed {
    /// For each part of the result, the records of its list, if they were wanted.
    pub records: Vec<Vec<Value>>,
    /// The result in the last window.
    pub end: Result<Value, Error>,
    /// Those that were left in the context.
    pub warnings: Vec<Warning>,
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

impl Pattern {
    /// Feeds `bytes`, cut at `cuts`, to one back end.
    pub fn stream(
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
            let result: Value = match is_compiled {
                true => serde_json::from_str(&(self.compiled)(window, context)?).unwrap(),
                false => {
                    let text = serde_json::to_string(&interpreter::extract(&self.plan, window, context)?);
                    serde_json::from_str(&text.unwrap()).unwrap()
                }
            };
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
        let end = stop.transpose().and_then(|_| feed.finish(&mut context, &mut run));
        Streamed {
            end: end.map(|()| last.expect("there is a last window")),
            records,
            warnings: context.take_warnings(),
        }
    }

    /// Checks all that can be asked of a stream, with each of `ways` to cut it, against the result for the whole.
    /// Gives the errors that streams ended in where the whole document has none.
    pub fn check_streams(&self, bytes: &[u8], ways: &[Vec<usize>], context: &Context) -> Vec<StreamError> {
        let extent = &self.plan.extent;
        assert_eq!((self.extent)(), extent, "{}", self.text);
        let mut whole_context = context.clone();
        let whole = (self.compiled)(bytes.into(), &mut whole_context)
            .map(|text| serde_json::from_str::<Value>(&text).unwrap());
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
                if way < 4 {
                    assert_eq!(self.stream(bytes, cuts, want, false, context), found, "{}", about());
                }
                match (want, &found.end, &whole) {
                    (Want::Result, ..) => {
                        assert_eq!((&found.end, &found.warnings), (&whole, &warnings), "{}", about())
                    }
                    (_, Err(Error::Stream(error)), _) => errors.push(error.clone()),
                    (_, end, _) => assert_eq!(end.as_ref().err(), whole.as_ref().err(), "{}", about()),
                }
                let (Want::Records { lists, fields }, Ok(whole)) = (want, &whole) else { continue };
                for &list in lists {
                    let (given, all) = (&found.records[list], part(whole, extent, list).as_array().unwrap());
                    match &found.end {
                        Ok(_) => assert_eq!(given, all, "{}", about()),
                        // These say that the records may be wrong.
                        Err(Error::Stream(StreamError::Changed(_) | StreamError::Charset)) => {}
                        // A data_def's tree differs if end tags never come.
                        Err(_) if self.plan.outline.is_some() => {}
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
