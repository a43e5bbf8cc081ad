//! The tokenizer against html5ever's, on every set of instructions, whole and in chunks.

use std::cell::RefCell;

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use scrapec_runtime::html::tokenizer::{State, Syntax};
use serde_json::{Map, Value, json};

use crate::checks::tokens;

pub fn check(input: &[u8]) {
    let (text, mut rng) = (String::from_utf8_lossy(input), crate::rng_for(input));
    let syntax = Syntax { cdata: rng.bool(), ..Syntax::default() };
    let found = tokens::on_every_path(&text, syntax, &mut rng);
    assert_eq!(
        tokens::output(&text, State::Data, &found, tokens::state_after),
        reference(&text, syntax),
        "{text:?}"
    );
    tokens::on_every_path(&text, Syntax { xml: rng.bool(), cdata: rng.bool(), spaced_tags: true }, &mut rng);
}

/// html5ever's tokens, in the notation of the html5lib tests.
fn reference(text: &str, syntax: Syntax) -> Value {
    let sink = Sink { output: RefCell::default(), has_cdata: syntax.cdata };
    let tokenizer = Tokenizer::new(sink, TokenizerOpts { discard_bom: false, ..TokenizerOpts::default() });
    let queue = BufferQueue::default();
    queue.push_back(text.into());
    let _ = tokenizer.feed(&queue);
    tokenizer.end();
    tokenizer.sink.output.take().into()
}

struct Sink {
    output: RefCell<Vec<Value>>,
    has_cdata: bool,
}

impl Sink {
    fn push_text(&self, text: &str) {
        let mut output = self.output.borrow_mut();
        match output.last_mut().filter(|last| last[0] == "Character").map(|last| &mut last[1]) {
            Some(Value::String(earlier)) => earlier.push_str(text),
            _ => output.extend((!text.is_empty()).then(|| json!(["Character", text]))),
        }
    }
}

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let push = |token: Value| self.output.borrow_mut().push(token);
        match token {
            Token::CharacterTokens(text) => self.push_text(&text),
            Token::NullCharacterToken => self.push_text("\0"),
            Token::CommentToken(text) => push(json!(["Comment", *text])),
            Token::DoctypeToken(doctype) => {
                let [name, public, system] = [doctype.name, doctype.public_id, doctype.system_id]
                    .map(|part| part.as_ref().map(StrTendril::to_string));
                push(json!(["DOCTYPE", name, public, system, !doctype.force_quirks]));
            }
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => push(json!(["EndTag", *tag.name])),
            Token::TagToken(tag) => {
                let attributes = tag.attrs.iter().map(|one| (one.name.local.to_string(), json!(*one.value)));
                let parts = [json!("StartTag"), json!(*tag.name), Map::from_iter(attributes).into()];
                push(parts.into_iter().chain(tag.self_closing.then_some(json!(true))).collect());
                return state_inside(&tag.name);
            }
            Token::EOFToken | Token::ParseError(_) => {}
        }
        TokenSinkResult::Continue
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.has_cdata
    }
}

fn state_inside(element: &str) -> TokenSinkResult<()> {
    match element {
        "title" | "textarea" => TokenSinkResult::RawData(RawKind::Rcdata),
        "style" | "xmp" | "iframe" | "noembed" | "noframes" => TokenSinkResult::RawData(RawKind::Rawtext),
        "script" => TokenSinkResult::RawData(RawKind::ScriptData),
        "plaintext" => TokenSinkResult::Plaintext,
        _ => TokenSinkResult::Continue,
    }
}
