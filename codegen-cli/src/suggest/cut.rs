//! Ways to take a value out of a longer text.

use super::draft::Syntax;
use super::text::{has_digit, is_figure};

/// How to find a value between the texts on its two sides.
#[derive(Clone, Default)]
pub struct Cut {
    /// For GraphQuery.
    pub regex: String,
    /// For ScrapeMark. Each is empty if the value is at that end of the text.
    pub before: String,
    pub after: String,
    pub cost: f32,
}

pub fn cuts(before: &str, value: &str, after: &str, syntax: Syntax) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let shape = shape(value).filter(|_| syntax == Syntax::GraphQuery);
    let by_shape = |regex, cost| Cut { regex, cost, ..Cut::default() };
    if let Some(shape) = &shape {
        // Another figure in the text could come first on the next page.
        let is_alone = !has_digit(before) && (!has_digit(after) || before.is_empty());
        let is_code = !value.contains(' ') && value.contains(char::is_alphabetic);
        let is_distinct = value.split(|c: char| !c.is_alphanumeric()).count() > 2;
        cuts.push(by_shape(
            shape.clone(),
            if is_code {
                1.5
            } else if is_alone || is_distinct {
                -1.0
            } else {
                1.2
            },
        ));
    }
    let (lefts, rights) = (borders(before.chars().rev()), borders(after.chars()));
    for (left_rank, left) in lefts.iter().enumerate() {
        let left = String::from_iter(left.chars().rev());
        for (right_rank, right) in rights.iter().enumerate() {
            // Digits beside a value are mostly data too.
            let data = [&left, right].iter().filter(|border| has_digit(border)).count();
            let cost = 0.4 * (left_rank + right_rank) as f32 + 3.0 * data as f32;
            let (start, end) = (literal(&left), literal(right));
            if let Some(shape) =
                shape.as_ref().filter(|_| is_figure(value) && !value.contains(char::is_alphabetic))
            {
                let is_named = |border: &str| border.contains(char::is_alphabetic);
                let regex = if is_named(&left) || !is_named(right) {
                    format!("{start}({shape})")
                } else {
                    format!("({shape}){end}")
                };
                cuts.push(by_shape(regex, cost - 0.3));
            }
            let regex = match (left.is_empty(), right.is_empty()) {
                (_, true) => format!("{start}(.+)"),
                // A title may hold the mark that parts it from the site's name.
                (true, _) if after.matches(right.as_str()).count() == 1 && right.starts_with(' ') => {
                    format!("^(.+){end}")
                }
                (true, _) => format!("^(.+?){end}"),
                _ => format!("{start}(.+?){end}"),
            };
            cuts.push(Cut { regex, before: left.clone(), after: right.clone(), cost });
        }
    }
    cuts
}

/// Ever longer beginnings of the text beside a value, which is read outwards. The likeliest to be the
/// same on every page comes first.
fn borders(outwards: impl Iterator<Item = char>) -> Vec<String> {
    let text = Vec::from_iter(outwards.take(60));
    let kind = |c: char| (c.is_alphabetic(), c.is_numeric(), c == ' ');
    let ends_token = |&end: &usize| {
        text[end - 1] != ' ' && text.get(end).is_none_or(|&next| kind(next) != kind(text[end - 1]))
    };
    let mut borders = Vec::from_iter(
        (1..=text.len()).filter(ends_token).take(5).map(|end| String::from_iter(&text[..end])),
    );
    // A colon is known by the label that it follows.
    let is_label = |border: &String| border.contains([':', '：']) && border.ends_with(char::is_alphabetic);
    if let Some(label) = borders
        .iter()
        .take(3)
        .position(is_label)
        .filter(|&at| at > 0 && !borders[at - 1].contains(char::is_alphanumeric))
    {
        borders[..=label].rotate_right(1);
    }
    if borders.is_empty() { vec![String::new()] } else { borders }
}

/// A regex for values like this one, if it is a number, a date or a code.
fn shape(value: &str) -> Option<String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_amount =
        value.starts_with(is_digit) && value.ends_with(is_digit) && value.matches('.').count() < 2;
    if is_amount && value.chars().all(|c| is_digit(c) || c == '.' || c == ',') {
        return Some(r"\d+(?:[.,]\d+)*".to_owned());
    }
    let characters = Vec::from_iter(value.chars());
    let alike =
        |a: &char, b: &char| (is_digit(*a) && is_digit(*b)) || (a.is_alphabetic() && b.is_alphabetic());
    let tokens = Vec::from_iter(characters.chunk_by(alike));
    let words = tokens.iter().filter(|token| token[0].is_alphabetic()).count();
    let is_price = tokens.len() <= 6 && value.contains(['$', '€', '£', '¥']);
    let mut shape = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let follows = |test: fn(char) -> bool| index > 0 && test(tokens[index - 1][0]);
        match token[0] {
            '0'..='9' if is_price && shape.ends_with(r"\d[\d.,]*") => {}
            '.' | ',' if is_price && shape.ends_with(r"\d[\d.,]*") => {}
            '0'..='9' if is_price => shape.push_str(r"\d[\d.,]*"),
            '0'..='9' if token.len() == 4 && tokens.len() >= 5 => shape.push_str(r"\d{4}"),
            '0'..='9' => shape.push_str(r"\d+"),
            // "Nov." is shortened, and "May" is not.
            '.' if follows(char::is_alphabetic) => shape.push_str(r"\.?"),
            c if c.is_lowercase() || c.is_uppercase() => shape.push_str(r"\pL+"),
            _ => shape.push_str(&literal(&String::from_iter(*token))),
        }
    }
    (value.contains(is_digit) && words <= 3 && tokens.len() <= 20).then_some(shape)
}

/// A regex for exactly this text. It neither holds `{$` nor ends in a backslash, as no argument may.
pub fn literal(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' => r"\x5C".to_owned(),
        _ if ".+*?()|[]{}^$".contains(c) => format!("\\{c}"),
        _ if c.is_control() => format!("\\x{{{:X}}}", c as u32),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
