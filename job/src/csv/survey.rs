//! What the start of a document says about its separator.

use scrapec_runtime::Error;

use super::search::{Search, end_of_line, unquote};

const ROWS: usize = 20;
const USUAL: [char; 4] = [',', ';', '\t', '|'];

/// What a document's first line and first 20 rows show. Blank lines and quoted cells do not count.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// Where the rows start, which is after a spreadsheet's `sep=` line.
    pub start: usize,
    /// The character of that line, if it is not the separator.
    pub contradiction: Option<char>,
    /// The number of rows that were looked at.
    pub rows: usize,
    /// The number of those that have the separator.
    pub separated_rows: usize,
    /// The usual separators that all of them have.
    pub in_all_rows: Vec<char>,
    /// Those that any has.
    pub in_some_rows: Vec<char>,
}

pub(super) fn survey(search: &Search, text: &str, is_last: bool) -> Result<Option<Survey>, Error> {
    let has_separator = |text: &str| search.find(text, 0).map(|found| found.is_some());
    let Some((first_end, second_line)) = end_of_line(text, 0, is_last) else { return Ok(None) };
    let mut survey = Survey::default();
    if let Some(declared) = text[..first_end].strip_prefix("sep=")
        && let Ok(character) = declared.parse()
    {
        survey.start = second_line;
        survey.contradiction = (!has_separator(declared)?).then_some(character);
    }

    let (mut at, mut counts) = (survey.start, [0; USUAL.len()]);
    while survey.rows < ROWS && !(is_last && at == text.len()) {
        let Some((parts, next_row)) = unquoted_parts(text, at, is_last) else { return Ok(None) };
        let is_separated =
            parts.iter().try_fold(false, |found, part| Ok::<_, Error>(found || has_separator(part)?))?;
        let is_blank = !is_separated && matches!(parts[..], [line] if line.trim_matches(' ').is_empty());
        survey.rows += usize::from(!is_blank);
        survey.separated_rows += usize::from(is_separated);
        for (count, usual) in counts.iter_mut().zip(USUAL) {
            *count += usize::from(parts.iter().any(|part| part.contains(usual)));
        }
        at = next_row;
    }
    let in_at_least = |rows| {
        Vec::from_iter(USUAL.into_iter().zip(counts).filter(|&(_, count)| count >= rows).map(|one| one.0))
    };
    Ok(Some(Survey { in_all_rows: in_at_least(survey.rows.max(1)), in_some_rows: in_at_least(1), ..survey }))
}

/// What the row at `start` has around its quoted cells, and where the next row starts. The separator is in doubt,
/// so a cell may start after any of the usual ones.
fn unquoted_parts(text: &str, start: usize, is_last: bool) -> Option<(Vec<&str>, usize)> {
    let (mut parts, mut part_start, mut at) = (Vec::new(), start, start);
    let (mut line_end, mut next_row) = end_of_line(text, start, is_last)?;
    while let Some(quote) = text[at..line_end].find('"').map(|length| at + length) {
        at = quote + 1;
        if quote > start && !text[..quote].ends_with(USUAL) {
            continue;
        }
        match unquote(text, at) {
            Some((_, after)) => {
                parts.push(&text[part_start..quote]);
                (part_start, at) = (after, after);
            }
            None if is_last => break,
            None => return None,
        }
        if at > line_end {
            (line_end, next_row) = end_of_line(text, at, is_last)?;
        }
    }
    parts.push(&text[part_start..line_end]);
    Some((parts, next_row))
}
