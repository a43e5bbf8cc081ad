//! Reads a number as people write it: among words, with a currency, grouped in any country's way.

use super::digits::ascii_digit;

/// The first number in `text`.
///
/// A lone `,` or `.` before exactly three digits could group them or start a fraction. It starts a
/// fraction if it is `decimal_mark`.
pub fn number(text: &str, decimal_mark: &str) -> Option<f64> {
    let (before, mut rest) = text.split_at(text.find(|c| ascii_digit(c).is_some())?);
    let mut literal = String::new();
    // `.5` and `$.99` are fractions, and `No.5` and `wait...5` are not.
    let bare_fraction = before
        .strip_suffix(|c| c == '.' || decimal_mark.starts_with(c))
        .filter(|before| !ends_in_word(before, ".,)"));
    if is_negative(bare_fraction.unwrap_or(before)) {
        literal.push('-');
    }
    if bare_fraction.is_some() {
        literal.push('.');
    }
    let leading = take_digits(&mut rest, &mut literal);
    if bare_fraction.is_none() {
        let group_mark = group_mark(leading, rest, decimal_mark);
        if let Some(mark) = group_mark {
            for _ in 0..groups(rest, mark).0 {
                rest = &rest[mark.len_utf8()..];
                take_digits(&mut rest, &mut literal);
            }
        }
        if let Some(mut fraction) = rest.strip_prefix(|c| is_decimal_mark(c) && Some(c) != group_mark) {
            literal.push('.');
            take_digits(&mut fraction, &mut literal);
        }
    }
    literal.parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_decimal_mark(c: char) -> bool {
    matches!(c, '.' | ',' | '\u{066B}' | '\u{FF0E}')
}

/// Spaces, apostrophes and the Arabic and full-width separators, which never start a fraction.
fn only_groups(c: char) -> bool {
    matches!(c, ' ' | '\u{A0}' | '\u{2009}' | '\u{202F}' | '\'' | '’' | '\u{066C}' | '\u{FF0C}')
}

/// The mark at the start of `rest`, if it groups digits after the `leading` ones.
fn group_mark(leading: usize, rest: &str, decimal_mark: &str) -> Option<char> {
    let mark = rest.chars().next()?;
    let (count, after) = groups(rest, mark);
    let groups = if only_groups(mark) {
        leading <= 3
    } else {
        let fraction_follows =
            after.strip_prefix(|c| is_decimal_mark(c) && c != mark).is_some_and(|s| digit_count(s) > 0);
        matches!(mark, '.' | ',') && (count > 1 || fraction_follows || !decimal_mark.starts_with(mark))
    };
    (count > 0 && groups).then_some(mark)
}

/// How many groups with `mark` start `text`, and what follows them. A group has three digits, or
/// two if it follows a comma and one of three comes later, as in India's `12,34,567`.
fn groups(text: &str, mark: char) -> (usize, &str) {
    let (mut accepted, mut count, mut rest) = ((0, text), 0, text);
    while let Some(group) = rest.strip_prefix(mark) {
        rest = group.trim_start_matches(|c| ascii_digit(c).is_some());
        count += 1;
        match digit_count(group) {
            3 => accepted = (count, rest),
            2 if mark == ',' && accepted.0 == 0 => {}
            _ => break,
        }
    }
    accepted
}

fn digit_count(text: &str) -> usize {
    text.chars().map_while(ascii_digit).count()
}

/// Moves the digits at the start of `text` to `literal`, and counts them.
fn take_digits(text: &mut &str, literal: &mut String) -> usize {
    let length = literal.len();
    literal.extend(text.chars().map_while(ascii_digit));
    *text = text.trim_start_matches(|c| ascii_digit(c).is_some());
    literal.len() - length
}

/// Whether a minus sign leads up to a number, as in `-3` and `-$3` but not `SKU-3`.
fn is_negative(before: &str) -> bool {
    let before =
        before.strip_suffix(|c| matches!(c, '$' | '¢'..='¥' | '\u{20A0}'..='\u{20CF}')).unwrap_or(before);
    before.ends_with('−')
        || before.strip_suffix(['-', '–', '－']).is_some_and(|before| !ends_in_word(before, "-"))
}

fn ends_in_word(text: &str, also: &str) -> bool {
    text.ends_with(|c: char| c.is_alphabetic() || also.contains(c))
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn reads_numbers_as_people_write_them() {
        let cases = [
            ("$1,299.00", 1299.0),
            ("1.299,00 €", 1299.0),
            ("1 299,5", 1299.5),
            ("1\u{202F}299,500", 1299.5),
            ("1'299", 1299.0),
            ("CHF 1’299.50", 1299.5),
            ("12,5 kg", 12.5),
            ("−3", -3.0),
            ("-$4.50", -4.5),
            ("1,299", 1299.0),
            ("1.299", 1.299),
            ("1.299.000", 1_299_000.0),
            ("1,299,000.", 1_299_000.0),
            ("₹12,34,567.50", 1_234_567.5),
            ("2,5001", 2.5001),
            ("Rs.500", 500.0),
            ("only $.99", 0.99),
            ("SKU-12", 12.0),
            ("10-20", 10.0),
            ("Size - 7", 7.0),
            ("4 stars, 120 votes", 4.0),
            ("2024 100", 2024.0),
            ("5 12", 5.0),
            ("7, 8", 7.0),
            ("19,-", 19.0),
            ("１，２００円", 1200.0),
            ("٣٫٥", 3.5),
        ];
        for (text, expected) in cases {
            assert_eq!(number(text, "."), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_named_mark_settles_only_the_ambiguous_case() {
        for (text, expected) in
            [("1,299", 1.299), ("1.299", 1299.0), ("12.5", 12.5), ("1,299.00", 1299.0), ("$.99", 0.99)]
        {
            assert_eq!(number(text, ","), Some(expected), "{text}");
        }
    }

    #[test]
    fn text_without_a_finite_number_has_none() {
        for text in ["", "free", "-.", &"9".repeat(400)] {
            assert_eq!(number(text, "."), None, "{text}");
        }
    }
}
