//! What is read besides well-formed JSON.

use scrapec_runtime::json::{self, Operator, member, string};
use scrapec_runtime::{Context, Document, DocumentKind, Input, extraction};

use crate::{pairs, read, strings};

fn items(text: &str) -> String {
    strings(json::items(&read(text))).join("|")
}

#[test]
fn guards_comments_and_a_callback_may_come_first() {
    let guards = [")]}'\n", ")]}',\n", "for (;;);", "for(;;);", "while(1);", "// {\n /* [ */", "\u{A0}"];
    for before in guards.into_iter().chain(["cb(", "/**/ $.a_1.b( ", "for (;;); cb ("]) {
        assert_eq!(pairs(&format!("{before}{{\"n\":1}});")), "n=1", "{before}");
    }
    for text in ["var a = {}", "Error (404)", "a(b({}))", "/* {}", "<p>[1]</p>"] {
        assert!(!json::exists(&read(text)), "{text}");
    }
}

#[test]
fn keys_need_no_quotes_and_commas_may_be_spare_or_missing() {
    assert_eq!(
        pairs("{a: 1, $b_2 : 'x', 'c': 2, 7: 3, größe: 4,, \"d\"\n:\n5}"),
        "a=1 $b_2=x c=2 7=3 größe=4 d=5"
    );
    assert_eq!(
        pairs("{a: 1 b: true\n c: 'x'\n d: [] e: {} \"f\": \"y\" \"g\": 2}"),
        "a=1 b=true c=x d=[] e={} f=y g=2"
    );
    assert_eq!(items(r#"[,1 2,,"a" 'b' "c",[][]{} null,]"#), "1|2|a|b|c|[]|[]|{}|");
    assert_eq!(pairs("{/* a: 1, */ b /**/ : /**/ 2 /* , */, // c: 3\n d: 'x' // y\n}"), "b=2 d=x");
    assert_eq!(string(&json::keys(&read(r#"{a: 1, 'b"': 2, "c": 3}"#))), r#"["a","b\"","c"]"#);
}

#[test]
fn javascript_has_more_literals_and_escapes() {
    assert_eq!(
        items("[undefined, NaN, !0, !1, .5, -.5, 5., +1, 0xFF, -0b11, 1e3]"),
        "||true|false|0.5|-0.5|5|1|255|-3|1000"
    );
    assert_eq!(string(&read(r"'\x41\u{1F33F}\v\0\101\'\xZ\u{}'")), "A🌿\u{B}\0A'xZu{}");
    assert_eq!(string(&read("'one \\\nline \\\r\nonly'")), "one line only");
    assert!(json::compare(&read("0x10"), Operator::Equal, "16"));
}

#[test]
fn code_is_no_member_and_a_null_element() {
    let code = [
        "new Date(2030, 1, 2)",
        "function (a, b) { return {x: '}', y: \"]\"}; /* } */ }",
        "'/p/' + id",
        "\"a\"\n + b",
        "'a'.concat(b, c)",
        "2 * n",
        "2030-01-02",
        "12px",
        "true && x",
        "nullish",
        "void 0",
        "-Infinity",
        "!x",
        "`a, ${b}}`",
        r"/['\/},]/g",
        "s.replace(/\"/g, '')",
        "a / b",
        "/path",
        "s.split(/,/)",
        "/('|a){1,2}/",
        "[1, 2].join(',')",
        "x ? 1 : 2",
        "<b>x</b>",
    ];
    for code in code {
        assert_eq!(pairs(&format!("{{a: {code}, b: 1, a: 2}}")), "b=1 a=2", "{code}");
        assert_eq!(items(&format!("[{code}, 1]")), "|1", "{code}");
        assert_eq!(
            pairs(&format!("{{\"o\": {{\"a\": {code}}}, \"b\": 1}}")),
            format!("o={{\"a\": {code}}} b=1")
        );
    }
    assert_eq!(pairs("{a, ...b, [c]: 1, d(e, f) { g }, h: {i: 1}[j], k: , l: 2}"), "l=2");
    assert_eq!(string(&json::reverse(&read("[f(1), 2]"))), "[2,null]");
}

#[test]
fn a_stray_quote_is_part_of_its_string_at_any_offset() {
    assert_eq!(
        pairs(r#"{"a": "say "hi"", "b": 'it's', "c": "5". Then" }"#),
        r#"a=say "hi" b=it's c=5". Then"#
    );
    assert_eq!(string(&read(r#""a" b""#)), "a");
    for padding in 0..140 {
        let inner = format!(r#"{{"t":"{} 12" pan }} ]"}}"#, "x".repeat(padding));
        assert_eq!(pairs(&format!(r#"{{"o":{inner},"b":1}}"#)), format!("o={inner} b=1"));
    }
}

#[test]
fn what_the_end_cuts_is_not_found() {
    let cases = [
        ("[1,25", "1"),
        ("[1,25\n", "1"),
        ("[1,\"Lis", "1"),
        ("[1,tru", "1"),
        ("[true", "true"),
        ("['a'", "a"),
    ];
    for (text, expected) in cases.into_iter().chain([("25", "25"), ("\"Lis", ""), ("[[1,2", "[1,2")]) {
        assert_eq!(items(text), expected, "{text}");
    }
}

#[test]
fn only_the_input_fails_for_being_cut_off_and_only_where_it_is_read() {
    let outcome = |input: &str, kind: DocumentKind, key: &str| {
        extraction::run(
            Input::Text(input),
            None,
            1,
            &mut Context::new(),
            |Document { text, origin }, context| {
                Ok(string(&member(
                    &scrapec_runtime::read::open_json(origin.document(text, kind), context),
                    key,
                ))
                .into_owned())
            },
        )
    };
    let cut = r#" {"a":1,"b":[2,3"#;
    assert_eq!(outcome(cut, DocumentKind::Input, "a").unwrap(), "1");
    assert_eq!(outcome(cut, DocumentKind::Embedded, "b").unwrap(), "[2,3");
    assert!(
        outcome(cut.trim(), DocumentKind::Rewritten, "b").is_err(),
        "an input stays one when it is trimmed"
    );
    for (input, key) in
        [(cut, "b"), (cut, "c"), ("{a:30", "a"), ("cb({a:'x", "a"), ("{a:f(1,", "b"), ("\"x", "a")]
    {
        assert!(
            outcome(input, DocumentKind::Input, key).unwrap_err().to_string().contains("cut off"),
            "{input}"
        );
    }
}

#[test]
fn hard_scripts_take_linear_time() {
    for piece in ["a:/[,", "a:'x' ", "a:\"\" x", "a:[/**/", "a:{", "a:1 b /**/", "a:(/", "\"a\".b", "\"  "] {
        let text = format!("{{{}", piece.repeat(100_000));
        assert!(!json::exists(&member(&read(&text), "z")), "{piece}");
        assert_eq!(string(&read(&text)).len(), text.len(), "{piece}");
    }
}
