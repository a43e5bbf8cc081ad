use scrapec_runtime::jiff::Timestamp;

use crate::sandbox::Sandbox;

crate::tests! {
    today_follows_the_clock_and_the_zone,
    a_variable_is_json_or_else_text,
    malformed_settings_are_mistakes,
    other_patterns_ignore_the_settings,
    errors_name_the_option_that_helps,
    a_value_replaces_the_result,
}

fn today_follows_the_clock_and_the_zone() {
    let sandbox = Sandbox::new(&[]);
    let today = |words| sandbox.listing(&format!("run --value today {words}"));
    today("--now 2024-03-14T00:30:00+01:00").expect(0, "\"2024-03-13\"\n", "");
    today("--now 2024-03-13T23:30:00Z --timezone europe/amsterdam").expect(0, "\"2024-03-14\"\n", "");
    let clock = || Timestamp::now().strftime("\"%F\"\n").to_string();
    let (before, printed, after) = (clock(), today("").stdout, clock());
    assert!(printed == before || printed == after, "{printed}");
}

fn a_variable_is_json_or_else_text() {
    for (written, value) in [
        ("-3", "-3"),
        ("1.5", "1.5"),
        (r#""3""#, r#""3""#),
        ("007", r#""007""#),
        ("a=b", r#""a=b""#),
        ("", r#""""#),
        ("[1,", r#""[1,""#),
        ("12345678901234567890123", r#""12345678901234567890123""#),
        (r#"[1,"b",true]"#, r#""1,b,True""#),
        (r#"{"z":0,"a":2,"m":3,"z":1}"#, r#""1,2,3""#),
    ] {
        let line = format!("{{\"url\":\"u\",\"headers\":{{}},\"data\":{{\"day\":{value}}}}}\n");
        Sandbox::new(&[]).listing(&format!("url --var url=u --var day={written}")).expect(0, &line, "");
    }
}

fn malformed_settings_are_mistakes() {
    for (words, message) in [
        ("--now 2024-03-13T10:00:00", "with an offset"),
        ("--timezone Mars/Olympus", "IANA name"),
        ("--var secret", "--var takes NAME=VALUE"),
        ("--var =secret", "--var takes NAME=VALUE"),
        ("--filter secret", "--filter takes NAME=JSON"),
        ("--filter id=[secret]", "--filter id takes a JSON list"),
        (r#"--filter id="secret""#, "--filter id takes a JSON list"),
    ] {
        for command in ["run", "url"] {
            let outcome = Sandbox::new(&[]).listing(&format!("{command} {words}"));
            assert!(!outcome.expect(2, "", message).stderr.contains("secret"), "{}", outcome.stderr);
        }
    }
}

fn other_patterns_ignore_the_settings() {
    let words = "a --now 2024-03-13T10:00:00Z --timezone UTC --var a=1 --filter b=[] --skip-functions";
    Sandbox::new(&[("a", "A")]).run(words).expect(0, "\"A\"\n", "");
}

fn errors_name_the_option_that_helps() {
    let sandbox = Sandbox::new(&[("a", "call")]);
    sandbox.listing("run a").expect(1, "", "101; with --skip-functions");
    sandbox.listing("run a --skip-functions").expect(0, "\"call\"\n", "");
    sandbox.listing("url").expect(2, "", "--var url=VALUE");
    sandbox.listing("run --fetch").expect(2, "", "--var url=VALUE");
}

fn a_value_replaces_the_result() {
    let sandbox = Sandbox::new(&[("a", "four")]);
    sandbox.listing("run a a --value length").expect(0, "4\n4\n", "");
    sandbox.listing("run a --value size").expect(2, "", "no value \"size\"; the pattern has: length, today");
    sandbox.run("a --value size").expect(2, "", "the pattern has: none");
}
