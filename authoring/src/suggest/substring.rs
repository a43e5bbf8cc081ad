//! Ways to take a value out of a longer text.

use super::syntax::Syntax;
use super::text::{has_digit, is_figure};

/// Any amount, however its digits are grouped.
const AMOUNT: &str = r"\d+(?:[.,]\d+)*";
/// The cost of each delimiter with digits in it, which are mostly data too.
const FIGURES: f32 = 8.0;

/// How to find a value in a text.
#[derive(Clone, Default)]
pub struct Substring {
    /// For GraphQuery.
    pub regex: String,
    /// The delimiters, for ScrapeMark. Each is empty if the value is at that end of the text.
    pub before: String,
    pub after: String,
    /// How often `before` stands earlier in the text.
    pub skips: usize,
    /// Whether the spaces at the ends of the delimiters must be matched too.
    pub is_spaced: bool,
    pub cost: f32,
}

pub fn substrings(before: &str, value: &str, after: &str, syntax: Syntax) -> Vec<Substring> {
    let lefts =
        delimiters(before.chars().rev()).into_iter().map(|left| String::from_iter(left.chars().rev()));
    let (mut substrings, rights) = (Vec::new(), delimiters(after.chars()));
    for (left_rank, left) in lefts.enumerate() {
        for (right_rank, right) in rights.iter().enumerate() {
            let figures = [&left, right].iter().filter(|delimiter| has_digit(delimiter)).count();
            let cost = 0.4 * (left_rank + right_rank) as f32 + FIGURES * figures as f32;
            substrings.push(between(before, &left, right, after, cost));
        }
    }
    let better = match syntax {
        Syntax::GraphQuery => by_shape(before, value, after, &substrings),
        Syntax::ScrapeMark => {
            substrings.iter().filter_map(|substring| spaced(substring, before, after)).collect()
        }
    };
    [substrings, better].concat()
}

fn between(before: &str, left: &str, right: &str, after: &str, cost: f32) -> Substring {
    let is_mark = !left.is_empty() && !left.contains(char::is_alphanumeric);
    let skips = if is_mark { before.matches(left).count() - 1 } else { 0 };
    let start = if skips > 0 { format!("(?:.*?{}){{{}}}", literal(left), skips + 1) } else { literal(left) };
    let end = literal(right);
    let regex = match (left.is_empty(), right.is_empty()) {
        (_, true) => format!("{start}(.+)"),
        // A title may hold the mark that parts it from the site's name.
        (true, _) if after.matches(right).count() == 1 && right.starts_with(' ') => format!("^(.+){end}"),
        (true, _) => format!("^(.+?){end}"),
        _ => format!("{start}(.+?){end}"),
    };
    let (before, after) = (left.to_owned(), right.to_owned());
    Substring { regex, before, after, skips, is_spaced: false, cost: cost + 0.1 * skips as f32 }
}

/// Finds a figure by how it looks: alone, or beside one of the delimiters in `substrings`.
fn by_shape(before: &str, value: &str, after: &str, substrings: &[Substring]) -> Vec<Substring> {
    let Some(shape) = shape(value) else { return Vec::new() };
    let has_words = |text: &str| text.contains(char::is_alphabetic);
    // Another figure in the text could come first on the next page.
    let is_alone = !has_digit(before) && (!has_digit(after) || before.is_empty());
    let is_date = value.split(|c: char| !c.is_alphanumeric()).count() > 2;
    let is_code = has_words(value) && !value.contains(' ');
    let is_entry = has_words(value) && after.is_empty() && before.trim_end().ends_with(':');
    let cost = if (is_alone || is_date) && !is_code && !is_entry { -1.0 } else { 1.2 };
    let delimited =
        substrings.iter().filter(|substring| !has_words(value) && substring.skips == 0).map(|substring| {
            let regex = match has_words(&substring.before) || !has_words(&substring.after) {
                true => format!("{}({shape})", literal(&substring.before)),
                false => format!("({shape}){}", literal(&substring.after)),
            };
            Substring { regex, cost: substring.cost - 0.3, ..Substring::default() }
        });
    delimited.chain([Substring { regex: shape.clone(), cost, ..Substring::default() }]).collect()
}

/// ScrapeMark finds "on" in "Simon" unless the spaces around it are asked for. And where a figure
/// borders on the value, the space between them is all that will last.
fn spaced(substring: &Substring, before: &str, after: &str) -> Option<Substring> {
    let is_short = |delimiter: &str| {
        matches!(delimiter.trim().len(), 1..=3) && delimiter.trim().bytes().all(|b| b.is_ascii_alphabetic())
    };
    let mut new = Substring { is_spaced: true, cost: substring.cost - 0.1, ..substring.clone() };
    if is_short(&substring.before) && before.ends_with(&format!(" {}", substring.before)) {
        new.before.insert(0, ' ');
    }
    if is_short(&substring.after) && after.starts_with(&format!("{} ", substring.after)) {
        new.after.push(' ');
    }
    if has_digit(&substring.before) && substring.before.ends_with(' ') {
        (new.before, new.skips, new.cost) =
            (" ".to_owned(), before.matches(' ').count() - 1, new.cost + 2.0 - FIGURES);
    }
    if has_digit(&substring.after) && substring.after.starts_with(' ') {
        (new.after, new.cost) = (" ".to_owned(), new.cost + 2.0 - FIGURES);
    }
    (new.before != substring.before || new.after != substring.after).then_some(new)
}

/// Ever longer beginnings of the text beside a value, which is read outwards. The likeliest to be the
/// same on every page comes first.
fn delimiters(outwards: impl Iterator<Item = char>) -> Vec<String> {
    let text = Vec::from_iter(outwards.take(60));
    let kind = |c: char| (c.is_alphabetic(), c.is_numeric(), c == ' ');
    let ends_token = |&end: &usize| {
        text[end - 1] != ' ' && text.get(end).is_none_or(|&next| kind(next) != kind(text[end - 1]))
    };
    let mut delimiters = Vec::from_iter(
        (1..=text.len()).filter(ends_token).take(5).map(|end| String::from_iter(&text[..end])),
    );
    // A colon is known by the label that it follows.
    let is_label =
        |delimiter: &String| delimiter.contains([':', '：']) && delimiter.ends_with(char::is_alphabetic);
    if let Some(label) = delimiters
        .iter()
        .take(3)
        .position(is_label)
        .filter(|&at| at > 0 && !delimiters[at - 1].contains(char::is_alphanumeric))
    {
        delimiters[..=label].rotate_right(1);
    }
    if delimiters.is_empty() { vec![String::new()] } else { delimiters }
}

/// A regex for values like this one, if it is a number, a date or a code.
fn shape(value: &str) -> Option<String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (first, last) = (value.find(is_digit)?, value.rfind(is_digit)?);
    let number = &value[first..=last];
    let is_amount =
        number.chars().all(|c| is_digit(c) || c == '.' || c == ',') && number.matches('.').count() < 2;
    let is_short = value.split(' ').count() <= 7
        && value.len() <= 50
        && (is_figure(value) || value.split(' ').count() <= 3);
    is_short.then(|| match is_amount {
        true => format!("{}{AMOUNT}{}", tokens(&value[..first]), tokens(&value[last + 1..])),
        false => tokens(value),
    })
}

/// A regex with any word or number in place of each in the text.
fn tokens(text: &str) -> String {
    let (characters, is_digit) = (Vec::from_iter(text.chars()), |c: char| c.is_ascii_digit());
    let alike =
        |a: &char, b: &char| (is_digit(*a) && is_digit(*b)) || (a.is_alphabetic() && b.is_alphabetic());
    let tokens = Vec::from_iter(characters.chunk_by(alike));
    let mut shape = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let follows = |test: fn(char) -> bool| index > 0 && test(tokens[index - 1][0]);
        match token[0] {
            '0'..='9' if token.len() == 4 && tokens.len() >= 5 => shape.push_str(r"\d{4}"),
            '0'..='9' => shape.push_str(r"\d+"),
            // "Nov." is shortened, and "May" is not.
            '.' if follows(char::is_alphabetic) => shape.push_str(r"\.?"),
            c if c.is_lowercase() || c.is_uppercase() => shape.push_str(r"\pL+"),
            _ => shape.push_str(&literal(&String::from_iter(*token))),
        }
    }
    shape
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
