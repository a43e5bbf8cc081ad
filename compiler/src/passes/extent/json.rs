//! Examines the parts of a plan that reads JSON. Paths are known beforehand, so the matcher reports nothing.

use scrapec_runtime::stream::{Cutting, JsonRead, JsonStep, Reach};

use super::json_paths::{Leg, Path, Paths, reads_of};
use super::slice::Slice;
use super::{Finding, Obstacle};
use crate::ir::Form;

pub(super) fn examine(slices: &[Slice<'_>]) -> Vec<Result<Finding, Obstacle>> {
    let examine = |slice: &Slice<'_>| {
        slice.with_record_loop(|record_loop| {
            let reads = reads_of(slice, record_loop)?;
            let clash = reads
                .records
                .as_ref()
                .is_some_and(|records| reads.values.iter().any(|value| clashes(value, records)));
            if clash {
                Err("a record reads the list that it is in, or a value that holds it")
            } else {
                Ok(reads)
            }
        })
    };
    let all: Vec<Result<(Paths, Option<Obstacle>), Obstacle>> = slices.iter().map(examine).collect();
    let lists: Vec<Path> = all.iter().flatten().filter_map(|(reads, _)| reads.records.clone()).collect();
    let finding = |(slice, reads): (&Slice<'_>, Result<(Paths, Option<Obstacle>), Obstacle>)| {
        let ((reads, grouping), is_strict) = (reads?, slice.opens_input_as(&Form::StrictJson));
        let reads_a_list = reads.values.iter().any(|value| lists.iter().any(|list| clashes(value, list)));
        let obstacle =
            (reads.records.is_none() && reads_a_list).then_some("it reads a list whose items are dropped");
        let is_outside =
            |value: &&Path| reads.records.as_ref().is_none_or(|records| !value.starts_with(records));
        let read = |path: &Path, gives_records| JsonRead {
            path: (0..path.len()).map(|depth| step(path, depth, &reads)).collect(),
            gives_records,
        };
        let mut paths = Vec::from_iter(reads.records.iter().map(|records| read(records, true)));
        for value in reads.values.iter().filter(is_outside).map(|value| read(value, false)) {
            paths.extend((!paths.contains(&value)).then_some(value));
        }
        let grouping = grouping.or(reads.is_flattened.then_some("`@flatten` takes each inner array whole"));
        let reach = Reach { can_settle: !is_strict, reads: paths, ..Reach::default() };
        Ok(Finding { cutting: Cutting::Json { is_strict }, reach, obstacle, grouping, ..Finding::default() })
    };
    slices.iter().zip(all).map(finding).collect()
}

fn step(path: &Path, depth: usize, reads: &Paths) -> JsonStep {
    match &path[depth] {
        Leg::To(step) => step.clone(),
        Leg::Each(item) => JsonStep::Each {
            takes_items: !reads.keyed.contains(item),
            takes_members: !reads.arrays.iter().any(|array| *array == path[..depth]),
        },
    }
}

/// Whether dropping the values at `records` can change the one at `value`.
fn clashes(value: &Path, records: &Path) -> bool {
    let shared = value.iter().zip(records).take_while(|(one, other)| one == other).count();
    match (value.get(shared), records.get(shared)) {
        (_, None) => false,
        (Some(Leg::To(JsonStep::Child(_, one))), Some(Leg::To(JsonStep::Child(_, other)))) => {
            one.is_some() && one == other
        }
        (Some(Leg::To(JsonStep::At(_))), Some(Leg::To(JsonStep::At(_)))) => false,
        _ => true,
    }
}
