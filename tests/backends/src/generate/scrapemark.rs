use fastrand::Rng;

use super::{Generator, NAMES, WORDS, pick, several};

pub(super) const GENERATOR: Generator = Generator {
    name: "scrapemark",
    pattern: |rng| sequence(rng, 0) + "{* " + &sequence(rng, 1) + " *}",
    realistic: &[
        include_str!("../../../../benches/patterns/links.smark"),
        include_str!("../../../../benches/patterns/title.smark"),
        "{* <blockquote class='twitter-tweet'><a href='{{ [] }}'/></blockquote> *}",
        "{{ text }}{{ source|html }}",
        "{* <li>{* <a href='{{ [items].url|abs }}'/> *}{{ [items].text }}{* <img src='{{ [items].[images] }}'> *}</li> *}",
        "{* <meta property='og:{{ [tags].name }}' content='{{ [tags].value }}'> *}{* © {{ year|number }} rights *}",
        "{* <div class='content'><h2>{{ [parts].head }}</h2>{* <p>{{ [parts].body|html }}</p> *}</div> *}",
    ],
};

/// Each key always has the same shape and type, so that any mix of them is valid.
const CAPTURES: [&str; 14] = [
    "s",
    "h|html",
    "n|number",
    "o.i|int",
    "[l]",
    "[f]|float|bool",
    "[r].a",
    "[r].a",
    "[r].b|abs",
    "[r].o.c|bool",
    "[r].[v]",
    "[r].[q].x",
    "[r].[q].y|unescape",
    "[t].[cells]",
];

fn sequence(rng: &mut Rng, depth: usize) -> String {
    several(rng, if depth == 0 { 0..2 } else { 1..4 }, |rng| match rng.u8(..if depth < 3 { 14 } else { 6 }) {
        0 => format!(" {} ", pick(rng, &WORDS)),
        1..6 => capture(rng),
        6..10 => {
            let name = pick(rng, &NAMES[..7]);
            format!("<{name}{}>{}</{name}>", several(rng, 0..2, attribute), sequence(rng, depth + 1))
        }
        10..13 => format!("{{* {} *}}", sequence(rng, depth + 1)),
        _ => format!("{{* <a href='{{@ {} @}}'/> *}}", sequence(rng, 3)),
    })
}

fn capture(rng: &mut Rng) -> String {
    format!("{{{{ {} }}}}", pick(rng, &CAPTURES))
}

fn attribute(rng: &mut Rng) -> String {
    let value =
        several(rng, 0..3, |rng| if rng.u8(..3) == 0 { pick(rng, &WORDS).into() } else { capture(rng) });
    format!(" {}='{value}'", pick(rng, &["class", "href"]))
}
