//! Grades a value or a name by how like it is to the one that is wanted.

use super::state::Tracer;
use crate::diagnosis::grade::{Focus, Grade, loss};

/// Texts count as alike from this similarity on.
const ALIKE: f64 = 0.6;
/// How much of a text is compared.
const COMPARED_BYTES: usize = 240;

/// From 0 to 1: how like `wanted` is `actual`, or the most alike run of its words.
fn similarity(wanted: &str, actual: &str) -> f64 {
    let of = |actual: &str| {
        let (short, long) = if wanted.len() < actual.len() { (wanted, actual) } else { (actual, wanted) };
        let share = short.len() as f64 / long.len().max(1) as f64;
        if short.len() >= 3 && long.contains(short) && (short == wanted || share >= 0.4) {
            ALIKE + (1.0 - ALIKE) * share
        } else {
            let by_edits =
                if share < ALIKE { 0.0 } else { strsim::normalized_damerau_levenshtein(wanted, actual) };
            if shares_stem(wanted, actual) { by_edits.max(ALIKE) } else { by_edits }
        }
    };
    let words = Vec::from_iter(actual.split(' '));
    // A run of words counts for a little less than the whole.
    let runs = words.windows(wanted.split(' ').count()).map(|run| 0.97 * of(&run.join(" ")));
    runs.fold(of(actual), f64::max)
}

/// Whether `actual` has three quarters of `wanted` from one of its ends, and at least four bytes.
fn shares_stem(wanted: &str, actual: &str) -> bool {
    let spare = wanted.len().saturating_sub((wanted.len() * 3).div_ceil(4).max(4));
    let ends = [wanted.get(..wanted.len() - spare), wanted.get(spare..)];
    spare > 0 && ends.into_iter().flatten().any(|stem| actual.contains(stem))
}

fn comparable(text: &str) -> String {
    let text = text.trim_start();
    Vec::from_iter(text[..text.floor_char_boundary(COMPARED_BYTES)].split_whitespace())
        .join(" ")
        .to_lowercase()
}

impl Tracer<'_, '_> {
    /// The grade of a value that is `actual` and should be `wanted`. `spell` writes each for the message.
    pub(super) fn wrong_value(
        &self,
        wanted: &str,
        actual: &str,
        focus: &Focus,
        spell: impl Fn(&str) -> String,
    ) -> Grade {
        let (ours, theirs) = (comparable(wanted), comparable(actual));
        let is_claimed = ours != theirs && self.facts.literals.contains(&theirs);
        let similarity = if is_claimed { 0.0 } else { similarity(&ours, &theirs) };
        let loss = match similarity {
            ALIKE.. => loss::CLOSE * ((1.1 - similarity) / (1.1 - ALIKE)) as f32,
            _ if is_claimed || theirs.is_empty() => loss::CLAIMED_VALUE,
            _ => loss::OTHER_VALUE,
        };
        let found = Some(spell(actual[..actual.floor_char_boundary(4 * COMPARED_BYTES)].trim()));
        let found = found.filter(|found| !found.is_empty());
        focus.lacks(loss, wanted, spell(wanted), found, similarity >= ALIKE)
    }

    /// The grade of an element that is called `actual` and should be called `wanted`.
    pub(super) fn wrong_name(&self, wanted: &str, actual: &str, focus: &Focus) -> Grade {
        let is_heading = |name: &str| matches!(name.as_bytes(), [b'h', b'1'..=b'6']);
        let is_alike = !self.facts.literals.contains(actual)
            && (is_heading(wanted) && is_heading(actual)
                || wanted.len() > 3 && similarity(wanted, actual) >= ALIKE);
        let found =
            focus.location.as_ref().map(|location| location.sample(self.input)).filter(|tag| !tag.is_empty());
        let found = found.map_or_else(
            || format!("<{actual}>"),
            |tag| tag[..tag.floor_char_boundary(COMPARED_BYTES)].to_owned(),
        );
        let loss = if is_alike { loss::ALIKE_NAME } else { loss::OTHER_NAME };
        focus.lacks(loss, wanted, format!("<{wanted}>"), Some(found), is_alike)
    }
}
