//! Sums up a document's warnings.

use std::collections::HashMap;
use std::mem::discriminant;

use scrapec_runtime::Warning;

/// One message for each kind and place: the first warning, and how many more there were.
pub(super) fn summarise(warnings: &[Warning]) -> Vec<String> {
    let mut groups: Vec<(&Warning, usize)> = Vec::new();
    let mut positions = HashMap::new();
    for warning in warnings {
        positions
            .entry((discriminant(warning), warning.place()))
            .and_modify(|position: &mut usize| groups[*position].1 += 1)
            .or_insert_with(|| {
                groups.push((warning, 0));
                groups.len() - 1
            });
    }
    let describe = |(first, repeats): (&Warning, usize)| match repeats {
        0 => first.to_string(),
        _ => format!("{first} (and {repeats} more like it)"),
    };
    groups.into_iter().map(describe).collect()
}
