//! The index never hides a match, however a page spells its attributes and text.

use fastrand::Rng;
use scrapec::{Context, Instructions, Language, Pattern, PatternSet};

/// In these, `%` stands for an element's name, `@@` for an attribute's and `§` for a word.
const SELECTORS: [&str; 20] = [
    ".§",
    "%.§.§",
    "#§",
    ".§ %",
    "%#§ > %",
    ".§ * %",
    ".§ + %",
    "% ~ .§",
    "%:has(.§)",
    "%:not(.§)",
    ".§, % #§",
    "[@@]",
    "%[@@='§ §']",
    "[@@*='§' i]",
    "[@@^='§ ']",
    "[@@$=§]",
    "[@@|=§]",
    "[@@!=§]",
    "%:has(> %.§, #§) %",
    "[@@='']",
];
const PATHS: [&str; 14] = [
    "//%[@@@='§']",
    "//*['§' = @@@]//%",
    "//*[contains(@@@, '§')]",
    "//%[contains(concat(' ', normalize-space(@@@), ' '), ' § ')]",
    "//*[contains(concat(@@@, '§'), '§')]",
    "//*[starts-with(@@@, '§') or @@@]",
    "//%[not(@@@ = '§')]",
    "//%[ancestor::*[@@@='§']][parent::%]",
    "//*[%[@@@='§']]",
    "//*[.//%[@@@]]",
    "//*[contains('§ §', @@@)]",
    "//%[2]",
    "//%[@@@='§'][last()]",
    "//*[@@@='§']//%[position() < 3]",
];
const MARKUP: [&str; 10] = [
    "{* <% @@='§'>{{ [a] }}</%> *}",
    "<% @@='§ §'>{{ }}</%>",
    "{* <% @@='§{{ [a] }}'></%> *}",
    "{* <% @@='{{ [a] }}§{{ [b] }} §'></%> *}",
    "{* <%><% @@='§'>{{ [a] }}</%></%> *}",
    "{* <% @@='{{ [a] }}'></%> *}",
    "{* § {{ [a]|html }} <%></%> *}",
    "{* § § {{ [a] }} § *}",
    "<%>{{ a }} § {{ b }}</%>",
    "{* <%><a href='{@ {{ [a] }} @}'/><% @@='§'>{{ [b] }}</%></%> *}",
];
const NAMES: [&str; 8] = ["div", "b", "p", "body", "html", "td", "x-y", "a"];
const ATTRIBUTES: [&str; 5] = ["class", "class", "id", "data-id", "href"];
const WORDS: [&str; 7] = ["kit", "Kit", "fjord", "kit-fjord", "é", "a-very-long-name-of-a-class", "k"];
const SPELLINGS: [&str; 14] = [
    "KIT",
    "&#107;it",
    "k&#x69;t",
    "\u{212A}it",
    "k\u{130}t",
    "k&Idot;t",
    "&fjlig;ord",
    "ki<!-- -->t",
    "k<!---->i<!>t",
    "&eacute;",
    "É",
    "kit&#32;k",
    "kit\r\nk",
    "k\0",
];
const ODD: [&str; 12] = [
    "<table>",
    "<tr>",
    "</table>",
    "<noscript>",
    "</noscript>",
    "<svg><style>",
    "</svg>",
    "<script>class=\"kit\"</script>",
    "<!-- id=\" -->",
    " class='",
    "<![CDATA[k]]>it",
    "< b >",
];

fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[rng.usize(..choices.len())]
}

fn pattern(rng: &mut Rng) -> (String, Language) {
    let query = |function, argument| {
        (format!("a `{function}(\"{argument}\")` [ a `string()` ]"), Language::GraphQuery)
    };
    let (mut text, language) = match rng.u8(..3) {
        0 => query("css", pick(rng, &SELECTORS)),
        1 => query("xpath", pick(rng, &PATHS)),
        _ => (pick(rng, &MARKUP).replace('%', pick(rng, &NAMES)), Language::ScrapeMark),
    };
    for (mark, choices) in [("%", &NAMES[..]), ("@@", &ATTRIBUTES), ("§", &WORDS)] {
        while let Some(at) = text.rfind(mark) {
            text.replace_range(at..at + mark.len(), pick(rng, choices));
        }
    }
    (text, language)
}

fn words(rng: &mut Rng) -> String {
    let word = |rng: &mut Rng| if rng.u8(..4) == 0 { pick(rng, &SPELLINGS) } else { pick(rng, &WORDS) };
    (0..rng.usize(1..3)).map(|_| word(rng)).collect::<Vec<_>>().join(pick(rng, &[" ", " ", "\t", ""]))
}

fn attribute(rng: &mut Rng) -> String {
    let (before, name) = (pick(rng, &[" ", " ", "\n", "/", ""]), pick(rng, &ATTRIBUTES));
    let name = if rng.u8(..6) == 0 { name.to_uppercase() } else { name.to_owned() };
    let (sign, quote) = (pick(rng, &["=", "=", "=", " = ", "\n\t=", " "]), pick(rng, &["\"", "\"", "'", ""]));
    format!("{before}{name}{sign}{quote}{}{quote}", words(rng))
}

fn page(rng: &mut Rng) -> String {
    let part = |rng: &mut Rng| match rng.u8(..10) {
        0..4 => format!(
            "<{} {}>",
            pick(rng, &NAMES),
            String::from_iter((0..rng.usize(..3)).map(|_| attribute(rng)))
        ),
        4..7 => format!("</{}>", pick(rng, &NAMES)),
        7..9 => words(rng),
        _ => pick(rng, &ODD).to_owned(),
    };
    pick(rng, &["", "", "", "<?xml version='1.0'?><r>"]).to_owned()
        + &String::from_iter((0..rng.usize(..120)).map(|_| part(rng)))
}

/// How many of the patterns find something.
fn check(set: &PatternSet, page: &str, mut context: Context) -> usize {
    let together = set.extract_each(page, &mut context);
    let (warnings, mut fruitful) = (context.take_warnings(), 0);
    for ((text, pattern), (_, result)) in set.iter().zip(together) {
        assert_eq!(result, pattern.extract_with(page, &mut context), "{text}\non {page:?}");
        fruitful += usize::from(result != pattern.extract(""));
    }
    assert_eq!(warnings, context.take_warnings(), "on {page:?}");
    fruitful
}

#[test]
fn on_pages_with_disguised_words() {
    let (mut rng, mut runs, mut fruitful) = (Rng::with_seed(1), 0, 0);
    for instructions in Instructions::available().into_iter().cycle().take(30) {
        let patterns = (0..40).map(|_| pattern(&mut rng));
        let set = PatternSet::from_iter(
            patterns.map(|(text, language)| (text.clone(), Pattern::parse(&text, language).unwrap())),
        );
        for _ in 0..15 {
            runs += set.iter().len();
            fruitful += check(&set, &page(&mut rng), crate::context().instructions(instructions));
        }
    }
    assert!(fruitful * 5 > runs, "only {fruitful} of {runs} runs found anything");
}

#[test]
fn overlapping_false_values_are_given_up_on() {
    let class = |name: &str| Pattern::parse(&format!("a `css(\".{name}\")`"), Language::GraphQuery).unwrap();
    let set = PatternSet::from_iter(["a", "b", "c", "d"].map(|name| (name, class(name))));
    assert_eq!(check(&set, &("/class=".repeat(200_000) + " <p class=c>found"), Context::new()), 1);
}
