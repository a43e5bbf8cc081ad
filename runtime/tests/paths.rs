//! The tokenizer's shortcuts never change a token: not the vector stage, not chunks.

use fastrand::Rng;
use scrapec_runtime::Instructions;
use scrapec_runtime::tokenizer::{State, Syntax, Token, TokenKind, Tokenizer};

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

fn tokens(
    input: &[u8],
    syntax: Syntax,
    instructions: Instructions,
    mut chunk: impl FnMut() -> usize,
) -> Vec<Token> {
    let mut tokenizer = Tokenizer::new(instructions, syntax);
    let (mut tokens, mut arrived): (Vec<Token>, usize) = (Vec::new(), 0);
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
        if token.kind == TokenKind::StartTag {
            tokenizer.state = State::inside(token.name);
        }
        tokens.push(token);
    }
    tokens
}

#[test]
fn tags_end_where_the_attribute_states_say_on_every_path_however_the_input_is_cut() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let part = |rng: &mut Rng| {
            if rng.u8(..12) == 0 { " ".repeat(rng.usize(..130)) } else { rng.choice(PARTS).unwrap().into() }
        };
        let text: String = (0..rng.usize(..120)).map(|_| part(&mut rng)).collect();
        let (input, xml) = (text.as_bytes(), rng.bool());
        let syntax = Syntax { xml, cdata: xml, spaced_tags: rng.bool() };
        let expected = tokens(input, syntax, Instructions::PORTABLE, || input.len());
        for tag in
            expected.iter().filter(|token| matches!(token.kind, TokenKind::StartTag | TokenKind::EndTag))
        {
            assert_eq!(tag.attributes(input).finish().map(|end| end.end), Some(tag.end), "{text:?}");
        }
        for instructions in Instructions::available() {
            let longest = rng.choice([2, 9, 200, 9999]).unwrap();
            assert_eq!(tokens(input, syntax, instructions, || rng.usize(1..longest)), expected, "{text:?}");
        }
    }
}

#[test]
fn a_huge_token_in_small_chunks_is_not_read_again_for_each() {
    let input = format!("<a b='{}'>", "<>".repeat(2_000_000));
    let found = tokens(input.as_bytes(), Syntax::default(), Instructions::best(), || 16);
    assert_eq!((found[0].kind, found[0].end), (TokenKind::StartTag, input.len()));
}
