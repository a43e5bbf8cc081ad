use fastrand::Rng;

use super::{Generator, NAMES, pick, several};

pub(super) const GENERATOR: Generator = Generator {
    name: "graphquery",
    pattern: query,
    realistic: &[
        include_str!("../../../../benches/patterns/links.gq"),
        include_str!("../../../../benches/patterns/article.gq"),
        include_str!("../../../../benches/patterns/typed_article.gq"),
        include_str!("../../../../benches/patterns/headings.gq"),
        include_str!("../../../../benches/patterns/rare.gq"),
        r##"{ a `css("#footer a[rel~=nofollow]");string()` b `xpath("//*[@itemprop='author']");eq("0")` }"##,
        r#"{ rows `css("ul > li:nth-child(odd):has(a)")` [ row `xpath("//a[last()]");string()` ]
             name `jsonld("NewsArticle, Article");json("author.name")` years `regex("\b20\d\d\b");eq("-1")` }"#,
    ],
};

/// In these, `%` stands for an element's name.
const SELECTORS: [&str; 22] = [
    "%",
    "%, %",
    "% %",
    "% > *",
    "% ~ %",
    "% + %",
    ".ab",
    "%[href*=ab]",
    "[id^='AB' i]",
    "%:nth-child(2n+1)",
    ":last-of-type:not(%)",
    "%:has(> %, %)",
    "%:contains(ab)",
    "[class='{$a}']",
    ".AB:not(:empty)",
    ":is(%, [class=ab s]) > :where(%)",
    "%:has(% %)",
    ":nth-child(odd of %, .ab)",
    ":nth-last-child(1 of :not(:scope > %))",
    ":scope > %, :scope % ~ %",
    "%:not(:scope % *)",
    "%:not(:lang(en)), :optional",
];
const PATHS: [&str; 15] = [
    "/html/body/%",
    "//%",
    "//%[2]",
    ".//%/@class",
    "//% | //%[@id]",
    "..",
    "//%/following-sibling::*[1]",
    "//text()[. = 12]",
    "(//%)[last()]/ancestor::*",
    "count(//%) div 3",
    "//*[position() mod 2 = 0][%]",
    "name(*)",
    "//%[@id = //%/@class]",
    "substring(normalize-space(), 2, 9)",
    "//*[contains(., '{$b}')]",
];
const TYPES: [&str; 13] = [
    "text", "text!", "[text]", "lines", "markdown", "[html]", "[url]", "number", "[int]!", "exists", "date",
    "json", "[json]!",
];
const OTHERS: [&str; 17] = [
    r#"remove("%")"#,
    "table()",
    "pairs()",
    r#"eq("1")"#,
    r#"eq("-1")"#,
    "text()",
    "string()",
    "trim()",
    r#"attr("class")"#,
    r#"regex("[a-z]+ ?(\d*)")"#,
    r#"replace("ab", "{$a}")"#,
    r#"template("[1, {\"k\": \"{$}\"}]");json("1.k")"#,
    r#"or("{$b}")"#,
    "absolute()",
    r#"link("__ROOT__")"#,
    r##"template("[{\"k\": [1, 2]}, {\"k\": 3}]");json("#(k.#>1)#.{k,\"n\":k|@reverse}")"##,
    r#"eq("{$}")"#,
];

fn query(rng: &mut Rng) -> String {
    let fields = fields(rng, 0);
    // A name must be in scope wherever it is used.
    let used = ["a", "b"].into_iter().filter(|name| fields.contains(&format!("{{${name}}}")));
    format!("{{ {}{fields} }}", String::from_iter(used.map(|name| format!("{name} `template(\"ab\")` "))))
}

fn fields(rng: &mut Rng, depth: usize) -> String {
    several(rng, 1..4, |rng| {
        let (name, calls) = (pick(rng, &["a", "b", "c", "__d__"]), several(rng, 1..3, call));
        let children = match rng.u8(..if depth < 2 { 6 } else { 1 }) {
            0..3 => match rng.u8(..6) {
                0 => return format!("{name} `{calls} || {}` ", call(rng)),
                1 => return format!("{name}: {} `{calls} || {}` ", pick(rng, &TYPES), call(rng)),
                2 => return format!("{name}: {} `{calls}` ", pick(rng, &TYPES)),
                _ => String::new(),
            },
            3 => format!("{{ {} }}", fields(rng, depth + 1)),
            4 => format!("[{{ {} }}]", fields(rng, depth + 1)),
            _ => format!("[ {} ]", fields(rng, depth + 1)),
        };
        format!("{name} `{calls}` {children} ")
    })
}

fn call(rng: &mut Rng) -> String {
    let call = match rng.u8(..3) {
        0 => format!("css(\"{}\");", pick(rng, &SELECTORS)),
        1 => format!("xpath(\"{}\");", pick(rng, &PATHS)),
        _ => format!("{};", pick(rng, &OTHERS)),
    };
    call.chars().map(|c| if c == '%' { pick(rng, &NAMES).to_owned() } else { c.to_string() }).collect()
}
