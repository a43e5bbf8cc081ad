//! The HTML standard's public tests, read from the folder that `SCRAPEC_HTML5LIB` names.

mod checks;

use std::path::PathBuf;

use checks::tokens::{output, tokens};
use scrapec_runtime::Instructions;
use scrapec_runtime::html::charset;
use scrapec_runtime::html::tokenizer::{State, Syntax, Token, Tokenizer};
use serde_json::{Value, json};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let root =
        std::env::var_os("SCRAPEC_HTML5LIB").expect("SCRAPEC_HTML5LIB names the html5lib-tests folder");
    let paths =
        std::fs::read_dir(PathBuf::from(root).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// Undoes the second round of escaping. `None` for a lone surrogate.
fn unescape(value: &Value) -> Option<Value> {
    serde_json::from_str(&value.to_string().replace("\\\\u", "\\u")).ok()
}

/// These tests have no tree rule to change the state.
fn no_state(_: &Token) -> Option<State> {
    None
}

fn state(name: &str, last_start_tag: &'static str) -> State {
    match name {
        "Data state" => State::Data,
        "PLAINTEXT state" => State::Plaintext,
        "RCDATA state" => State::Rcdata(last_start_tag),
        "RAWTEXT state" => State::RawText(last_start_tag),
        "Script data state" => State::ScriptData(last_start_tag),
        "CDATA section state" => State::Cdata,
        other => panic!("unknown state {other}"),
    }
}

#[test]
#[ignore = "needs SCRAPEC_HTML5LIB"]
fn tokenizer_on_every_path_whole_and_in_chunks() {
    let mut passed = 0;
    for path in files("tokenizer", "test").iter().filter(|path| !path.ends_with("xmlViolation.test")) {
        let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        for test in file["tests"].as_array().unwrap() {
            let test = if test["doubleEscaped"] == true { unescape(test) } else { Some(test.clone()) };
            let Some(test) = test else { continue };
            let input = test["input"].as_str().unwrap();
            let last_start_tag = test["lastStartTag"].as_str().unwrap_or_default().to_owned().leak();
            for name in test["initialStates"].as_array().unwrap_or(&vec![json!("Data state")]) {
                let state = state(name.as_str().unwrap(), last_start_tag);
                for instructions in Instructions::available() {
                    for chunk in [usize::MAX, 1, 2, 3, 7] {
                        let mut tokenizer = Tokenizer::new(instructions, Syntax::default());
                        tokenizer.state = state;
                        let found =
                            output(input, state, &tokens(input, tokenizer, no_state, || chunk), no_state);
                        assert_eq!(
                            found,
                            test["output"],
                            "{input:?} {state:?} {} by {chunk}",
                            instructions.name()
                        );
                    }
                }
            }
            passed += 1;
        }
    }
    println!("{passed} tokenizer tests");
    assert!(passed > 6000, "only {passed} tests were found");
}

#[test]
#[ignore = "needs SCRAPEC_HTML5LIB"]
fn declared_charsets() {
    let case = regex::bytes::Regex::new(r"(?s-u)#data\n(.*?)\n#encoding\n(\S+)").unwrap();
    let mut passed = 0;
    for path in files("encoding", "dat") {
        for (_, [page, label]) in
            case.captures_iter(&std::fs::read(path).unwrap()).map(|found| found.extract())
        {
            let found = charset::declared(page, None).unwrap_or(encoding_rs::WINDOWS_1252);
            assert_eq!(
                Some(found),
                encoding_rs::Encoding::for_label(label),
                "{}",
                String::from_utf8_lossy(page)
            );
            passed += 1;
        }
    }
    println!("{passed} encoding tests");
    assert!(passed > 80, "only {passed} tests were found");
}

#[test]
#[ignore = "needs SCRAPEC_HTML5LIB"]
fn an_undeclared_charset_is_guessed() {
    let bytes = std::fs::read(&files("encoding/chardet", "txt")[0]).unwrap();
    assert_eq!(charset::decode(&bytes, None), encoding_rs::BIG5.decode(&bytes).0);
}
