//! The HTML standard's public tests, read from the folder that `SCRAPEC_HTML5LIB` names.

use std::path::PathBuf;

use scrapec_runtime::tokenizer::{Doctype, State, Syntax, Token, TokenKind, Tokenizer, comment_text};
use scrapec_runtime::{Instructions, TextKind, charset, decode};
use serde_json::{Map, Value, json};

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

fn tokens(input: &str, state: State, instructions: Instructions, chunk: usize) -> Vec<Token> {
    let mut tokenizer = Tokenizer::new(instructions, Syntax::default());
    tokenizer.state = state;
    let mut tokens = Vec::new();
    for arrived in (0..input.len()).step_by(chunk) {
        tokens.extend(std::iter::from_fn(|| tokenizer.next_so_far(&input.as_bytes()[..arrived])));
    }
    while tokens.last().is_none_or(|token| token.kind != TokenKind::End) {
        tokens.push(tokenizer.next(input.as_bytes()));
    }
    tokens
}

fn describe(input: &str, token: &Token) -> Option<Value> {
    let name = |range: std::ops::Range<usize>| decode(&input[range], TextKind::Raw).to_ascii_lowercase();
    let (bytes, source) = (input.as_bytes(), &input[token.start..token.end]);
    Some(match token.kind {
        TokenKind::StartTag => {
            let mut attributes = Map::new();
            for attribute in token.attributes(bytes) {
                let value = decode(&input[attribute.value], TextKind::Attribute);
                attributes.entry(name(attribute.name)).or_insert(json!(value));
            }
            let mut tag = vec![json!("StartTag"), json!(name(token.name_range(bytes))), attributes.into()];
            tag.extend(token.is_self_closing(bytes).then_some(json!(true)));
            tag.into()
        }
        TokenKind::EndTag => json!(["EndTag", name(token.name_range(bytes))]),
        TokenKind::Comment => json!(["Comment", decode(comment_text(source), TextKind::Raw)]),
        TokenKind::Doctype => {
            let doctype = Doctype::parse(source);
            json!(["DOCTYPE", doctype.name, doctype.public_id, doctype.system_id, !doctype.force_quirks])
        }
        _ => return None,
    })
}

fn output(input: &str, state: State, tokens: &[Token]) -> Value {
    let (mut output, mut text) = (Vec::new(), String::new());
    let (mut at, mut kind) = (0, state.text_kind());
    for token in tokens {
        text += &decode(&input[at..token.start], kind);
        (at, kind) = (token.end, TextKind::Data);
        let described = describe(input, token);
        if (described.is_some() || token.kind == TokenKind::End) && !text.is_empty() {
            output.push(json!(["Character", std::mem::take(&mut text)]));
        }
        output.extend(described);
    }
    output.into()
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
                        let found = output(input, state, &tokens(input, state, instructions, chunk));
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
