//! The literals that scripts assign.

use scrapec_runtime::{Text, json};

fn assigned(script: &str, name: &str) -> Option<String> {
    let value = json::assigned([script.into()], name);
    json::exists(&value).then(|| serde_json::to_string(&json::to_datum(&value)).unwrap())
}

#[test]
fn a_name_has_many_spellings() {
    let names = ["a.b", "window.a.b", "self.a['b']", "window[\"a\"] . b", "var a.b", " const  a.b "];
    for (written, wanted) in names.iter().flat_map(|written| names.map(|wanted| (written, wanted))) {
        assert_eq!(assigned(&format!("{written}/* is */=\n7"), wanted).as_deref(), Some("7"), "{written}");
    }
    assert_eq!(assigned("rows[1] = 1; rows[0] = 2", "rows[0]").as_deref(), Some("2"));
    for name in ["", "a b", "a.", "a[", "window"] {
        assert_eq!(assigned("window.a = 1", name), None, "{name}");
    }
}

#[test]
fn only_an_assignment_of_a_literal_to_the_whole_name_counts() {
    let decoys = r#"// x = 1
        /* x = 1 */
        <!-- don't x = 1
        log("x = 1", 'x = 1', "\" x = 1")
        t = `x = 1 ${ {a: `x = 1`}.a + "`" } x = 1 \` '`
        r = /x = 1,"[/']/g
        if (a) /'/.test(b)
        function f() { return /"/ }
        n = a / 2, s = "/ x = 1"
        n = (a) / 2 + b[0] / 2 + a.in / 2 + i++ / 2, s = '/'
        xx = 1, ax = 1, $x = 1, a.x = 1, a?.x = 1, f().x = 1, a[i].x = 1, this.#x = 1, x.y = 1, x[i] = 1
        x == 1, x === 1, x != 1, x <= 1, x += 1, x => 1
        x = x || {}
        x = 1 + 2, x = "a" + b, x = [1].concat(b), x = 1_000, x = nullable, x = "a" in b, x = 0 || b
        x = `${a}`, x = /'/, x = JSON.parse(a), x = JSON.parse("[" + a), x = JSON.parse("[1]")[0]"#;
    for decoy in decoys.lines() {
        assert_eq!(assigned(decoy, "x"), None, "{decoy}");
        assert_eq!(assigned(&format!("{decoy}\nx = 6"), "x").as_deref(), Some("6"), "{decoy}");
    }
}

#[test]
fn any_literal_is_read() {
    for (script, expected) in [
        ("var a = 1, x = {b: 'c }', d: f(), e: [!0,],};", r#"{"b":"c }","e":[true]}"#),
        ("x = y.z = y[i] = -2.5", "-2.5"),
        ("x = null; x = 1", "null"),
        ("x = [1] || []", "[1]"),
        ("x = 'a'\n(function () {})()", r#""a""#),
        ("x = `a \"b\"`", r#""a \"b\"""#),
        ("`${x = 3}`", "3"),
        (r#"x = JSON.parse( ' {\x22a\x22: "\\u00e9"}' );"#, r#"{"a":"é"}"#),
        ("x = JSON.parse(`[1]`)", "[1]"),
        ("x = {a: [1, 2], b: 'cu", r#"{"a":[1,2]}"#),
    ] {
        assert_eq!(assigned(script, "x").as_deref(), Some(expected), "{script}");
    }
}

#[test]
fn the_first_script_with_one_counts_and_is_borrowed() {
    let found = json::assigned(["x = y /*", "x = 'a'", "x = 'b'"].map(Text::from), "x");
    assert!(matches!(json::string(&found), Text::Borrowed("a")));
}

#[test]
fn hostile_scripts_take_linear_time() {
    for (opening, closing) in
        [("x = ", ""), ("x = [", "] + 1"), ("x.", ""), ("x = `${", "}`"), ("x;/[", ""), ("x['", "")]
    {
        assert_eq!(assigned(&(opening.repeat(50_000) + &closing.repeat(50_000)), "x"), None, "{opening}");
    }
}

#[test]
fn no_script_makes_it_panic() {
    let pieces =
        Vec::from_iter("x|x=|=|1|é|.|'|\"|`|${|{|}|[|]|(|)|/|*|\\|\n| |,|a:|<!--|++|JSON.parse(".split('|'));
    let mut random = fastrand::Rng::with_seed(4);
    let mut script =
        || String::from_iter((0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]));
    assert!((0..50_000).filter_map(|_| assigned(&script(), "x")).count() > 100);
}
