//! On any input, a stream gives the records of the whole document or ends in an error of its own.

use fastrand::Rng;
use scrapec::Context;

use crate::planned;
use crate::subject::{Subject, cuts};

const ROUNDS: u64 = 25;

const MARKUP_PATTERNS: [&str; 22] = [
    "{* <li>{{ []|html }}</li> *}",
    "<p>{{ a }}</p>{* <a href='{{ [r].u|abs }}'>{{ [r].t|int }}</a><td>{{ [r].d }}</td> *}",
    "<div>{* <p>{{ [] }}</p> *}</div><b>{{ b }}</b>",
    "{* <div><b>{{ [r].b }}</b>{* <a>{{ [r].[a] }}</a> *}</div> *}{* <td>{{ [t] }}</td> *}",
    "{* ab {{ [] }} k *}",
    "{* {{ [] }} <br> *}<li class='x'>k</li>",
    "<div id=x>{* <a>{{ [] }}</a> *} k</div>",
    "{* <li>{{ a }}</li> *}{* <div>{* <b>{{ b }}</b> *}</div> *}",
    r#"a `css("li")` [ b `string()` ]"#,
    r#"a `css("div a, td b, form p")` [{ b `string()` c `xpath("name(..)")` }]"#,
    r#"a `css("*")` [ b `xpath("count(*)")` c `xpath("name()")` ]"#,
    r#"{ t `css("p");string()` u `css("li:has(b)");eq("1")` a `css("a")` [ b `string()` ] c `css("tr")` [ d `text()` ] }"#,
    r#"{ t `css("b");eq("0")` a `css("p.x")` [{ b `link("t")` c `text()` }] }"#,
    r#"a `css("div");eq("1");css("p, b")` [ b `string()` ]"#,
    r#"{ t `xpath("//div/p[2]")` a `xpath("//div/li[1]/a")` [ b `string()` ] }"#,
    r#"{ t `xpath("//li/text()")` a `xpath("//p/text() | //a/@href")` [ b `text()` ] }"#,
    r#"a `xpath("//div[p]//a")` [ b `attr("href");absolute()` ]"#,
    r#"{ a `css("p");eq("1");string()` b `css("a");attr("href")` }"#,
    r#"{ t `xpath("count(//td)")` a `css("br, option, svg a")` [ b `string()` ] }"#,
    r#"{"data": {"key-path": [{"tag": "div"}, {"tag": "p"}], "values": [[{"tag": "b"}]]}}"#,
    r#"{"data": {"init-path": [{"tag": "div"}, {"tag": "div", "text": "k"}], "key-path": [{"tags": ["p", "li", "a"]}]}}"#,
    r#"{"data": {"init-path": [{"tag": "div"}, {"index": 1}], "key-path": [{"path": "all"}]}}"#,
];

const JSON_PATTERNS: [&str; 10] = [
    r#"a `json("@this")` [ b `string()` ]"#,
    r#"{ k `json("b.a")` a `json("a")` [{ b `string()` c `link("k")` }] z `json("c")` }"#,
    r#"{ a `json("a.1.b")` [ b `string()` ] z `json("a.0")` }"#,
    r#"{ a `json("a.#.b|@flatten")` [ b `string()` ] c `json("b.#(a>1)#")` [ d `string()` ] }"#,
    r#"{ a `json("a.b")` b `json("b.1")` }"#,
    r#"{"data": {"key-path": [{"key": "a"}, {"path": "all"}]}}"#,
    r#"{"data": {"key-path": [{"path": "all", "node": 1}, {"key": "a"}, {"path": "all"}], "values": [[{"path": 1}, {"key": "b"}]]}}"#,
    r#"{"data": {"key-path": [{"key": "b"}, {"path": "all", "select": "key"}], "values": [[{"path": "root"}, {"key": "c"}]]}}"#,
    r#"{"data-format": "json", "data": {"init-path": [{"index": 1}], "key-path": [{"path": "all"}, {"path": "all"}]}}"#,
    r#"{"data": {"key-path": [{"path": "all"}, {"key": "a"}], "values": [[{"key": "b"}, {"path": "all"}]]}}"#,
];

fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[rng.usize(..choices.len())]
}

/// Elements that nest properly. One tag in `faults` goes astray, unless that is 0.
fn markup(rng: &mut Rng, depth: usize, faults: u8) -> String {
    const ODD: [&str; 22] = [
        "<b>",
        "</b>",
        "<a href=z>",
        "</a>",
        "</div>",
        "</p>",
        "<p>",
        "<li>",
        "<table>",
        "<tr>",
        "<td>",
        "</table>",
        "<form>",
        "</form>",
        "<svg>",
        "<select>",
        "<option>",
        "<template>",
        "<body class=x>",
        "</body>",
        "<base href=/b/>",
        "</>",
    ];
    let child = |rng: &mut Rng| match rng.u8(..12) {
        _ if faults > 0 && rng.u8(..faults) == 0 => pick(rng, &ODD).to_owned(),
        kind if kind < 4 || depth > 3 => {
            pick(rng, &["ab", " k ", "12", "é>", "&amp;", "<br/>", "<!-- <li> -->", "<script>a>b</script>"])
                .to_owned()
        }
        4 => format!("<table><tr><td>{}</td><td>k</td></tr></table>", markup(rng, depth + 1, faults)),
        5..8 => {
            let name = pick(rng, &["p", "a", "b"]);
            format!("<{name} href='>{}' class=x>{}</{name}>", rng.u8(..), markup(rng, 4, faults))
        }
        _ => {
            let name = pick(rng, &["div", "div", "li"]);
            format!("<{name}{}>{}</{name}>", pick(rng, &["", "", " class=x"]), markup(rng, depth + 1, faults))
        }
    };
    (0..rng.usize(1..5)).map(|_| child(rng)).collect()
}

fn json(rng: &mut Rng, depth: usize, is_broken: bool) -> String {
    let comma = if is_broken && rng.u8(..8) == 0 {
        pick(rng, &[" ", ",,", ",{", "]", ",\"a\":"])
    } else {
        pick(rng, &[",", " , "])
    };
    match rng.u8(..if depth < 2 {
        4
    } else if depth < 4 {
        8
    } else {
        1
    }) + if depth < 4 { 0 } else { 4 }
    {
        0..2 => format!(
            "[{}]",
            Vec::from_iter((0..rng.usize(..4)).map(|_| json(rng, depth + 1, is_broken))).join(comma)
        ),
        2..4 => {
            let mut keys = ["a", "b", "c"];
            rng.shuffle(&mut keys);
            let members = keys[rng.usize(..2)..]
                .iter()
                .map(|key| format!("\"{key}\": {}", json(rng, depth + 1, is_broken)));
            format!("{{{}}}", Vec::from_iter(members).join(comma))
        }
        _ => pick(rng, &["1", "23.5", "null", "true", r#""é\"]""#]).to_owned(),
    }
}

/// `document` also says whether it is well-formed, in which case no stream may end in an error.
fn check(patterns: &[&str], document: impl Fn(&mut Rng) -> (String, bool)) {
    let rounds = std::env::var("SCRAPEC_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    for (index, text) in (0..).zip(patterns) {
        let plan = planned(text);
        assert!(
            plan.extent.can_exit_early()
                || plan.extent.parts.iter().any(|part| part.is_list && part.streams()),
            "{text}"
        );
        for round in 0..rounds {
            let mut rng = Rng::with_seed(round * 100 + index);
            let (document, is_well_formed) = document(&mut rng);
            let (ways, context) =
                (cuts(document.len(), 2, &mut rng), Context::new().base_url("http://site.test/"));
            let errors =
                Subject { text, plan: &plan, compiled: None }.check(document.as_bytes(), &ways, &context);
            assert!(errors.is_empty() || !is_well_formed, "{errors:?} for {text} on {document}");
        }
    }
}

#[test]
fn markup_with_and_without_faults() {
    check(&MARKUP_PATTERNS, |rng| {
        let (start, faults) = (
            pick(rng, &["", "<!DOCTYPE html><title>k</title>", "<?xml version='1.0'?>"]),
            [0, 4, 12][rng.usize(..3)],
        );
        (format!("{start}<div id=x>{}</div>{}", markup(rng, 0, faults), markup(rng, 3, faults)), faults == 0)
    });
}

#[test]
fn json_with_and_without_faults() {
    check(&JSON_PATTERNS, |rng| {
        let is_broken = rng.bool();
        (json(rng, 0, is_broken), !is_broken)
    });
}
