//! Runs the tokenizer on every path, and describes what it gives.

use fastrand::Rng;
use scrapec_runtime::html::tokenizer::{Doctype, State, Syntax, Token, TokenKind, Tokenizer, comment_text};
use scrapec_runtime::{Instructions, TextKind, decode};
use serde_json::{Map, Value, json};

/// Stands in for a tree rule: the state that a token puts the tokenizer in.
pub type Rule = fn(&Token) -> Option<State>;

/// The rule of HTML elements.
pub fn state_after(token: &Token) -> Option<State> {
    (token.kind == TokenKind::StartTag).then(|| State::inside(token.name))
}

/// The tokens of an input that arrives `chunk()` bytes at a time.
pub fn tokens(
    input: &str,
    mut tokenizer: Tokenizer,
    rule: Rule,
    mut chunk: impl FnMut() -> usize,
) -> Vec<Token> {
    let (input, mut tokens, mut arrived) = (input.as_bytes(), Vec::<Token>::new(), 0);
    while tokens.last().is_none_or(|token| token.kind != TokenKind::End) {
        let next = if arrived < input.len() {
            tokenizer.next_so_far(&input[..arrived])
        } else {
            Some(tokenizer.next(input))
        };
        let Some(token) = next else {
            arrived += chunk();
            continue;
        };
        tokenizer.state = rule(&token).unwrap_or(tokenizer.state);
        tokens.push(token);
    }
    tokens
}

/// The tokens, once they are found to be the same on every path however the input is cut, and their
/// tags to end where the attribute states say.
pub fn on_every_path(text: &str, syntax: Syntax, rng: &mut Rng) -> Vec<Token> {
    let whole = |instructions| tokens(text, Tokenizer::new(instructions, syntax), state_after, || text.len());
    let expected = whole(Instructions::PORTABLE);
    for tag in expected.iter().filter(|token| matches!(token.kind, TokenKind::StartTag | TokenKind::EndTag)) {
        assert_eq!(tag.attributes(text.as_bytes()).finish().map(|end| end.end), Some(tag.end), "{text:?}");
    }
    for instructions in Instructions::available() {
        let (tokenizer, longest) = (Tokenizer::new(instructions, syntax), rng.choice([2, 9, 200]).unwrap());
        assert_eq!(tokens(text, tokenizer, state_after, || rng.usize(1..longest)), expected, "{text:?}");
        assert_eq!(whole(instructions), expected, "{text:?}");
    }
    expected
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

/// The tokens and the text between them, in the notation of the html5lib tests.
pub fn output(input: &str, state: State, tokens: &[Token], rule: Rule) -> Value {
    let (mut output, mut text) = (Vec::new(), String::new());
    let (mut at, mut kind) = (0, state.text_kind());
    for token in tokens {
        text += &decode(&input[at..token.start], kind);
        (at, kind) = (
            token.end,
            if token.kind == TokenKind::CdataStart {
                TextKind::Cdata
            } else {
                rule(token).unwrap_or(State::Data).text_kind()
            },
        );
        let described = describe(input, token);
        if (described.is_some() || token.kind == TokenKind::End) && !text.is_empty() {
            output.push(json!(["Character", std::mem::take(&mut text)]));
        }
        output.extend(described);
    }
    output.into()
}
