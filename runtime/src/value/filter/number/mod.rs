//! Reads a number as people write it: among words, with a currency, grouped in any country's way.

mod currency;

use super::digits::ascii_digit;

/// Stands before and after the text of a `<sup>`.
const RAISED: char = '\u{1F}';

/// The first number in `text`.
///
/// A lone `,` or `.` before exactly three digits could group them or start a fraction. It starts a
/// fraction if it is `decimal_mark`, or if it follows a lone 0 or over three digits. Raised text, such
/// as the cents in `19<sup>99</sup>`, has U+001F on both sides.
pub fn number(text: &str, decimal_mark: &str) -> Option<f64> {
    let (is_negative, literal) = first_literal(text, decimal_mark)?;
    let size = literal.parse().ok().filter(|size: &f64| size.is_finite())?;
    Some(if is_negative { -size } else { size })
}

/// Whether the first [`number`] is negative, and its size as a literal such as `1299.5e-3`. If
/// `decimal_mark` is empty, both `,` and `.` group where they can.
#[inline]
pub(crate) fn first_literal(text: &str, decimal_mark: &str) -> Option<(bool, String)> {
    let (before, digits) = text.split_at(text.find(is_digit)?);
    let (mut literal, mut rest) = (String::new(), digits);
    // `.5` and `$.99` are fractions, and `No.5` and `wait...5` are not.
    let bare_fraction = before
        .strip_suffix(|c| c == '.' || decimal_mark.starts_with(c))
        .filter(|before| !ends_in_word(before, ".,)"));
    if bare_fraction.is_some() {
        literal.push('.');
    }
    let leading = take_digits(&mut rest, &mut literal);
    if bare_fraction.is_none() {
        let may_group = leading <= 3 && literal != "0";
        let group_mark = if may_group { group_mark(before, rest, decimal_mark) } else { None };
        if let Some(mark) = group_mark {
            for _ in 0..groups(rest, mark).0 {
                rest = &rest[mark.len_utf8()..];
                take_digits(&mut rest, &mut literal);
            }
        }
        let fraction = rest.strip_prefix(|c| is_decimal_mark(c) && Some(c) != group_mark);
        if let Some(fraction) =
            fraction.filter(|text| starts_with_digit(text)).or_else(|| cents(before, rest))
        {
            rest = fraction;
            literal.push('.');
            take_digits(&mut rest, &mut literal);
        }
    }
    // `S1E5` is an episode.
    if let Some(power) = rest.strip_prefix(['e', 'E']).filter(|_| !ends_in_word(before, "")) {
        let mut digits = power.strip_prefix(['+', '-', '−']).unwrap_or(power);
        if starts_with_digit(digits) {
            literal.push_str(if power.starts_with(['-', '−']) { "e-" } else { "e" });
            take_digits(&mut digits, &mut literal);
        }
    }
    Some((is_negative(bare_fraction.unwrap_or(before)), literal))
}

fn is_decimal_mark(c: char) -> bool {
    matches!(c, '.' | ',' | '\u{066B}' | '\u{FF0E}')
}

/// Spaces, apostrophes and the Arabic and full-width separators, which never start a fraction.
fn only_groups(c: char) -> bool {
    matches!(c, ' ' | '\u{A0}' | '\u{2009}' | '\u{202F}' | '\'' | '’' | '\u{066C}' | '\u{FF0C}')
}

/// The mark at the start of `rest`, if it groups the digits of a number that comes after `before`.
fn group_mark(before: &str, rest: &str, decimal_mark: &str) -> Option<char> {
    let mark = rest.chars().next().filter(|&mark| matches!(mark, '.' | ',') || only_groups(mark))?;
    let (count, after) = groups(rest, mark);
    let fraction_follows = || {
        let fraction = after.strip_prefix(|c| is_decimal_mark(c) && c != mark);
        // The dash of `2.499,-` stands for no cents.
        fraction.is_some_and(|text| starts_with_digit(text) || text.starts_with(|c| is_minus(c) || c == '—'))
            || cents(before, after).is_some()
    };
    (count > 1 || (count == 1 && (!decimal_mark.starts_with(mark) || fraction_follows()))).then_some(mark)
}

/// The text from the two digits on that are the cents of a whole amount, as in `19<sup>99</sup>` and
/// `27€ 49`. The amount stands between `before` and `after`.
fn cents<'t>(before: &str, after: &'t str) -> Option<&'t str> {
    let digits = after.trim_start_matches(|c| is_gap(c) || is_decimal_mark(c) || currency::is_sign(c));
    if digit_count(digits) != 2 {
        return None;
    }
    let (joint, rest) = (&after[..after.len() - digits.len()], digits.trim_start_matches(is_digit));
    let goes_on = rest.strip_prefix(is_decimal_mark).is_some_and(starts_with_digit) || rest.starts_with('%');
    let is_raised = |text: &str| text.matches(RAISED).count() % 2 == 1;
    if goes_on || is_raised(before) {
        return None;
    }
    let (signs, is_priced) = (
        joint.matches(currency::is_sign).count(),
        currency::before(before.trim_end_matches(is_gap)).is_some(),
    );
    if is_raised(joint) {
        return (signs + usize::from(is_priced) <= 1).then_some(digits);
    }
    // The sign of `$20 $15` and `2 $15` belongs to the second number, and `20€ 15€` is two prices.
    let bare = joint.trim_matches(RAISED);
    let leads_on = bare.starts_with(char::is_whitespace) && bare.ends_with(currency::is_sign);
    let is_price = rest.chars().next().is_some_and(|mark| only_groups(mark) && groups(rest, mark).0 > 0)
        || currency::starts(rest.trim_start_matches(is_gap));
    (signs == 1 && !joint.contains(is_decimal_mark) && !is_priced && !leads_on && !is_price).then_some(digits)
}

/// White space, the edge of raised text, or a mark of direction.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

fn is_invisible(c: char) -> bool {
    matches!(c, RAISED | '\u{61C}' | '\u{200E}' | '\u{200F}')
}

fn is_minus(c: char) -> bool {
    matches!(c, '-' | '−' | '\u{2010}'..='\u{2013}' | '－')
}

fn is_digit(c: char) -> bool {
    ascii_digit(c).is_some()
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(is_digit)
}

/// How many groups with `mark` start `text`, and what follows them. A group has three digits, or
/// two if it follows a comma and one of three comes later, as in India's `12,34,567`.
fn groups(text: &str, mark: char) -> (usize, &str) {
    let (mut accepted, mut count, mut rest) = ((0, text), 0, text);
    while let Some(group) = rest.strip_prefix(mark) {
        rest = group.trim_start_matches(is_digit);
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
    *text = text.trim_start_matches(is_digit);
    literal.len() - length
}

/// Whether a minus touches the number after `before`, or its currency: `-3`, `CHF-3` and `-R$ 3`, but
/// not `SKU-3` or `Mug - $3`.
fn is_negative(before: &str) -> bool {
    let is_signed = |text: &str| {
        let text = text.trim_end_matches(is_invisible);
        text.strip_suffix(is_minus).is_some_and(|word| {
            text.ends_with('−') || !ends_in_word(word, "-") || currency::before(word).is_some()
        })
    };
    before.contains(is_minus)
        && (is_signed(before) || currency::before(before.trim_end_matches(is_gap)).is_some_and(is_signed))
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

    fn assert_reads(cases: &[(&str, f64)]) {
        for &(text, expected) in cases {
            assert_eq!(number(&text.replace('^', "\u{1F}"), "."), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_minus_touches_the_digits_or_their_currency() {
        assert_reads(&[
            ("-R$ 4,50", -4.5),
            ("-kr 845", -845.0),
            ("-kr. 845", -845.0),
            ("-Rs.500", -500.0),
            ("€ -5", -5.0),
        ]);
        assert_reads(&[
            ("CHF-7.25", -7.25),
            ("-EUR\u{A0}3", -3.0),
            ("-US$.50", -0.5),
            ("-^$^4", -4.0),
            ("zł-2", -2.0),
        ]);
        assert_reads(&[
            ("Mug - $5", 5.0),
            ("Mug-$5", 5.0),
            ("RS-232", 232.0),
            ("-page 3", 3.0),
            ("-ABCD$3", 3.0),
        ]);
    }

    #[test]
    fn some_marks_cannot_group() {
        assert_reads(&[
            ("0,125", 0.125),
            ("2048,125", 2048.125),
            ("0 125", 0.0),
            ("2.499,-", 2499.0),
            ("2.499,–", 2499.0),
        ]);
        assert_eq!(number("0.125", ","), Some(0.125));
        assert_eq!(number("1,299.-", ","), Some(1299.0));
    }

    #[test]
    fn exponents_are_read() {
        assert_reads(&[
            ("2.5E-3", 0.0025),
            ("-1e+3 m", -1000.0),
            ("3,5e2", 350.0),
            ("2e étage", 2.0),
            ("S1E5", 1.0),
            ("5EUR", 5.0),
        ]);
    }

    #[test]
    fn two_digits_are_cents_when_raised_or_after_the_sign() {
        assert_reads(&[
            ("19^99^", 19.99),
            ("^$^19^99^", 19.99),
            ("19,^99^ €", 19.99),
            ("19^€99^", 19.99),
            ("19^€^99", 19.99),
        ]);
        assert_reads(&[
            ("1.299^99^", 1299.99),
            ("27€ 49", 27.49),
            ("27€49", 27.49),
            ("1 027 € 49 TTC", 1027.49),
        ]);
        assert_reads(&[
            ("10^3^", 10.0),
            ("19.50^12^", 19.5),
            ("^1^ 25", 1.0),
            ("14€ 950", 14.0),
            ("20€ 15€", 20.0),
            ("20€15 EUR", 20.0),
        ]);
        assert_reads(&[
            ("$20 $15", 20.0),
            ("$20$15", 20.0),
            ("^$^20^$^15", 20.0),
            ("2 $15", 2.0),
            ("20€ 15,99", 20.0),
            ("20€ 15% off", 20.0),
        ]);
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
