//! Validity and values, against serde_json.

use fastrand::Rng;
use scrapec_runtime::Error;

use crate::checks::json_strict::check;

const WORDS: [&str; 12] = [
    "null",
    "true",
    "false",
    "0",
    "-7",
    "120",
    "0.5",
    "-12.25e+2",
    "3E2",
    "9007199254740993",
    "-9223372036854775808",
    "100000000000000000000",
];
const STRING_PARTS: [&str; 12] =
    ["a", "b", "é", "12x", " ", r"\\", r#"\""#, r"\n", r"\u0061", r"\/", "{[,:]}", "a stretch of plain text"];
const DAMAGE: [&str; 24] = [
    "", "{", "}", "[", "]", ",", ":", "\"", "\\", "0", "1", "-", "+", ".", "e", "u", " ", "\n", "\0",
    "\u{c}", "\u{1a}", "é", "[]", "\"k\":",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn string(rng: &mut Rng) -> String {
    format!("\"{}\"", (0..rng.usize(..4)).map(|_| pick(rng, &STRING_PARTS)).collect::<String>())
}

fn document(rng: &mut Rng, depth: u32) -> String {
    let count = rng.usize(..7);
    let value = match rng.u32(..if depth == 0 { 2 } else { 6 }) {
        0 => pick(rng, &WORDS).to_owned(),
        1 => string(rng),
        2 | 3 => format!("[{}]", (0..count).map(|_| document(rng, depth - 1)).collect::<Vec<_>>().join(",")),
        _ => {
            let members = (0..count).map(|_| format!("{}:{}", string(rng), document(rng, depth - 1)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
    };
    let spaces = ["", "", " ", "\r\n\t     "];
    [pick(rng, &spaces), &value, pick(rng, &spaces)].concat()
}

#[test]
fn generated_and_damaged_documents_agree() {
    let mut rng = Rng::with_seed(4);
    for round in 0..600 {
        let source = document(&mut rng, round % 5);
        assert_eq!(check(&source), None);
        for _ in 0..12 {
            let start = source.floor_char_boundary(rng.usize(..=source.len()));
            let end = source.floor_char_boundary(start + rng.usize(..2));
            let rest = if rng.u32(..8) == 0 { "" } else { &source[end..] };
            let damaged = [&source[..start], pick(&mut rng, &DAMAGE), rest].concat();
            if let Some(Error::InvalidJson { offset, .. }) = check(&damaged) {
                // A fault is reported at the start of its word or escape.
                assert!((start.saturating_sub(21)..=damaged.len()).contains(&offset), "{damaged:?}");
            }
        }
    }
}

#[test]
fn every_short_run_of_tokens_agrees_across_a_block_edge() {
    let tokens = ["{", "}", "[", "]", ",", ":", "\"k\"", "1"];
    let long_start = format!("[{}", "0,".repeat(30));
    for length in 0..=5 {
        for code in 0..tokens.len().pow(length) {
            let run: String = (0..length).map(|place| tokens[code >> (3 * place) & 7]).collect();
            check(&run);
            if length < 5 {
                check(&format!("{long_start}{run}]"));
            }
        }
    }
}
