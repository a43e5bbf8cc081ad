//! The tokenizer's shortcuts never change a token: not the vector stage, not chunks.

mod checks;

use checks::tokens::{on_every_path, state_after, tokens};
use fastrand::Rng;
use scrapec_runtime::Instructions;
use scrapec_runtime::html::tokenizer::{Syntax, TokenKind, Tokenizer};

const PARTS: [&str; 34] = [
    "<a",
    "</a",
    "<DIV",
    "<noscript",
    "<x-y",
    "<script",
    "</script",
    "<title",
    "</title",
    ">",
    ">",
    ">",
    "/>",
    "<",
    "< b >",
    " c=",
    " c = ",
    "=",
    "\"",
    "\"",
    "'",
    "\" ",
    "text",
    "é",
    "\0",
    "<!--",
    "-->",
    "--!>",
    "<!doctype [",
    "]>",
    "<?",
    "?>",
    "<![CDATA[",
    "]]>",
];

#[test]
fn tags_end_where_the_attribute_states_say_on_every_path_however_the_input_is_cut() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let part = |rng: &mut Rng| {
            if rng.u8(..12) == 0 { " ".repeat(rng.usize(..130)) } else { rng.choice(PARTS).unwrap().into() }
        };
        let text: String = (0..rng.usize(..120)).map(|_| part(&mut rng)).collect();
        let xml = rng.bool();
        let syntax = Syntax { xml, cdata: xml, spaced_tags: rng.bool() };
        on_every_path(&text, syntax, &mut rng);
    }
}

#[test]
fn a_huge_token_in_small_chunks_is_not_read_again_for_each() {
    let input = format!("<a b='{}'>", "<>".repeat(2_000_000));
    let found = tokens(&input, Tokenizer::new(Instructions::best(), Syntax::default()), state_after, || 16);
    assert_eq!((found[0].kind, found[0].end), (TokenKind::StartTag, input.len()));
}
