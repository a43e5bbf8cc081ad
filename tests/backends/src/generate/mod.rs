//! Seeded patterns and pages. They draw on the same few names and words, so that many match.

#![allow(dead_code, reason = "the build script needs only the patterns")]

mod data_def;
mod graphquery;
mod haystacks;
pub mod needles;
pub mod records;
mod scrapemark;

use fastrand::Rng;

/// How to make patterns of one language.
pub struct Generator {
    /// The language.
    pub name: &'static str,
    /// A pattern, which may have a mistake.
    pub pattern: fn(&mut Rng) -> String,
    /// Patterns for real pages.
    pub realistic: &'static [&'static str],
}

/// One for each language.
pub const LANGUAGES: [Generator; 3] = [scrapemark::GENERATOR, graphquery::GENERATOR, data_def::GENERATOR];

impl Generator {
    /// The random patterns that are compiled ahead.
    pub fn random(&self) -> impl Iterator<Item = String> {
        (0..120).map(|seed| (self.pattern)(&mut Rng::with_seed(seed)))
    }

    /// All the patterns that are compiled ahead.
    pub fn patterns(&self) -> impl Iterator<Item = String> {
        self.random().chain(self.realistic.iter().map(|&pattern| pattern.to_owned()))
    }
}

const NAMES: [&str; 8] = ["div", "a", "b", "li", "p", "td", "x-y", "br"];
const WORDS: [&str; 8] = ["ab", "AB c", "12", "3.5", "é", "&amp;", "k", ":"];

fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[rng.usize(..choices.len())]
}

fn several(rng: &mut Rng, count: std::ops::Range<usize>, mut part: impl FnMut(&mut Rng) -> String) -> String {
    (0..rng.usize(count)).map(|_| part(rng)).collect()
}

/// Tag soup, with the constructs that make a tokenizer change state.
pub fn page(rng: &mut Rng) -> String {
    const ODD: [&str; 30] = [
        "<!-- <a> -->",
        "<!-->",
        "<!",
        "<",
        ">",
        "\"",
        "'",
        "= \"",
        "&",
        "&#32;",
        "&eacute",
        "\r\n",
        "\0",
        "\u{A0}",
        "<script>a<b; ab</script>",
        "<script><!--<script></script>-->",
        "</script>",
        "<title>",
        "</title>",
        "< b >",
        "<![CDATA[",
        "]]>",
        "</>",
        "<ul>",
        "<table><tr>",
        "<base href=/z/>",
        "<?p ?>",
        "<svg>",
        "</table>",
        "<select>",
    ];
    let attribute = |rng: &mut Rng| {
        let quote = pick(rng, &["\"", "\"", "'", ""]);
        let value =
            several(rng, 0..4, |rng| pick(rng, &[&WORDS[..], &[" ", " ", ">", "=", "/"]].concat()).into());
        format!(" {}={quote}{value}{quote}", pick(rng, &["class", "href", "HREF", "id"]))
    };
    let start = pick(rng, &["", "", "", "\u{FEFF}", "<!DOCTYPE html>", "<?xml version='1.0'?>"]);
    let soup = several(rng, 0..150, |rng| match rng.u8(..20) {
        0..7 => format!(
            "<{}{}{}",
            pick(rng, &NAMES),
            several(rng, 0..3, attribute),
            pick(rng, &[">", ">", ">", "/>"])
        ),
        7..11 => format!("</{}>", pick(rng, &NAMES)),
        11..16 => pick(rng, &WORDS).into(),
        16..18 => " ".repeat(rng.usize(1..70)),
        _ => pick(rng, &ODD).into(),
    });
    // XML that is left open is an error, so only some of it is.
    let is_closed = start.starts_with("<?xml") && !soup.len().is_multiple_of(4);
    if is_closed { format!("{start}<feed>{soup}</feed>") } else { format!("{start}{soup}") }
}
