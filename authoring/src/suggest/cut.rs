//! Ways to take a value out of a longer text.

use super::syntax::Syntax;
use super::text::{has_digit, is_figure};

/// Any amount, however its digits are grouped.
const AMOUNT: &str = r"\d+(?:[.,]\d+)*";
/// The cost of each border with digits in it, which are mostly data too.
const FIGURES: f32 = 8.0;

/// How to find a value in a text.
#[derive(Clone, Default)]
pub struct Cut {
    /// For GraphQuery.
    pub regex: String,
    /// The borders, for ScrapeMark. Each is empty if the value is at that end of the text.
    pub before: String,
    pub after: String,
    /// How often `before` stands earlier in the text.
    pub skips: usize,
    /// Whether the spaces at the ends of the borders must be matched too.
    pub is_spaced: bool,
    pub cost: f32,
}

pub fn cuts(before: &str, value: &str, after: &str, syntax: Syntax) -> Vec<Cut> {
    let lefts = borders(before.chars().rev()).into_iter().map(|left| String::from_iter(left.chars().rev()));
    let (mut cuts, rights) = (Vec::new(), borders(after.chars()));
    for (left_rank, left) in lefts.enumerate() {
        for (right_rank, right) in rights.iter().enumerate() {
            let figures = [&left, right].iter().filter(|border| has_digit(border)).count();
            let cost = 0.4 * (left_rank + right_rank) as f32 + FIGURES * figures as f32;
            cuts.push(between(before, &left, right, after, cost));
        }
    }
    let better = match syntax {
        Syntax::GraphQuery => by_shape(before, value, after, &cuts),
        Syntax::ScrapeMark => cuts.iter().filter_map(|cut| spaced(cut, before, after)).collect(),
    };
    [cuts, better].concat()
}

fn between(before: &str, left: &str, right: &str, after: &str, cost: f32) -> Cut {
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
    Cut { regex, before, after, skips, is_spaced: false, cost: cost + 0.1 * skips as f32 }
}

/// Finds a figure by how it looks: alone, or beside one of the borders in `cuts`.
fn by_shape(before: &str, value: &str, after: &str, cuts: &[Cut]) -> Vec<Cut> {
    let Some(shape) = shape(value) else { return Vec::new() };
    let has_words = |text: &str| text.contains(char::is_alphabetic);
    // Another figure in the text could come first on the next page.
    let is_alone = !has_digit(before) && (!has_digit(after) || before.is_empty());
    let is_date = value.split(|c: char| !c.is_alphanumeric()).count() > 2;
    let is_code = has_words(value) && !value.contains(' ');
    let is_entry = has_words(value) && after.is_empty() && before.trim_end().ends_with(':');
    let cost = if (is_alone || is_date) && !is_code && !is_entry { -1.0 } else { 1.2 };
    let bordered = cuts.iter().filter(|cut| !has_words(value) && cut.skips == 0).map(|cut| {
        let regex = match has_words(&cut.before) || !has_words(&cut.after) {
            true => format!("{}({shape})", literal(&cut.before)),
            false => format!("({shape}){}", literal(&cut.after)),
        };
        Cut { regex, cost: cut.cost - 0.3, ..Cut::default() }
    });
    bordered.chain([Cut { regex: shape.clone(), cost, ..Cut::default() }]).collect()
}

/// ScrapeMark finds "on" in "Simon" unless the spaces around it are asked for. And where a figure
/// borders on the value, the space between them is all that will last.
fn spaced(cut: &Cut, before: &str, after: &str) -> Option<Cut> {
    let is_short = |border: &str| {
        matches!(border.trim().len(), 1..=3) && border.trim().bytes().all(|b| b.is_ascii_alphabetic())
    };
    let mut new = Cut { is_spaced: true, cost: cut.cost - 0.1, ..cut.clone() };
    if is_short(&cut.before) && before.ends_with(&format!(" {}", cut.before)) {
        new.before.insert(0, ' ');
    }
    if is_short(&cut.after) && after.starts_with(&format!("{} ", cut.after)) {
        new.after.push(' ');
    }
    if has_digit(&cut.before) && cut.before.ends_with(' ') {
        (new.before, new.skips, new.cost) =
            (" ".to_owned(), before.matches(' ').count() - 1, new.cost + 2.0 - FIGURES);
    }
    if has_digit(&cut.after) && cut.after.starts_with(' ') {
        (new.after, new.cost) = (" ".to_owned(), new.cost + 2.0 - FIGURES);
    }
    (new.before != cut.before || new.after != cut.after).then_some(new)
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
