//! Every set of instructions against the others, a walk and serde_json.

use scrapec_runtime::json::{self, Json};
use scrapec_runtime::navigate::walk;
use scrapec_runtime::{Context, Datum, extraction};
use serde_json::Value;

use crate::checks::json_cursor::{check_any, check_valid};

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn text(&mut self, most_pieces: usize) -> String {
        let pieces: Vec<_> =
            "\"|\"|\\|\\\\\\|{|[|{|[|}|]|,|:|\n  |\0|a|é|🌿|-1.50|true|n|\\ud83c|\"a\":|                 "
                .split('|')
                .collect();
        (0..self.below(most_pieces)).map(|_| pieces[self.below(pieces.len())]).collect()
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 5 } else { 9 }) {
            0 => [Value::Null, true.into(), false.into()][self.below(3)].clone(),
            1 => (self.below(1 << 30) as i64 - 1000).into(),
            2 => (self.below(1 << 30) as f64 / 1000.0).into(),
            3 | 4 => self.text(40).into(),
            5 | 6 => (0..self.below(6)).map(|_| self.value(depth - 1)).collect(),
            _ => (0..self.below(6)).map(|_| (self.text(5), self.value(depth - 1))).collect(),
        }
    }
}

#[test]
fn valid_documents_agree_with_serde_json() {
    let mut random = Random(1);
    for _ in 0..400 {
        let value = random.value(4);
        check_valid(&format!("{value}"));
        check_valid(&format!("{value:#}"));
    }
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn real_documents_agree_with_serde_json() {
    for path in crate::corpus("json") {
        check_valid(&std::fs::read_to_string(path).unwrap());
    }
}

#[test]
fn every_path_reads_arbitrary_text_alike_and_stays_inside_the_value() {
    let mut random = Random(2);
    for _ in 0..5000 {
        let text = ["[", "{"][random.below(2)].to_owned() + &random.text(200);
        check_any(&text);
    }
}

#[test]
fn every_path_reads_arbitrary_script_alike_and_stays_inside_the_value() {
    let pieces = Vec::from_iter(
        r#""a"|"b":|"|'|'c'|`|/|//|/*|*/|\|{|[|{|[|}|]|(|)|,|,|,|:|a:|+|-2|.5|.f(|!0|x|é| |{"a":1,|"b":[|"@type":"a"|"@id":"i""#
            .split('|')
            .chain(["\n", "\u{A0}", "                                  "]),
    );
    let mut random = Random(3);
    for _ in 0..10_000 {
        let rest = String::from_iter((0..random.below(40)).map(|_| pieces[random.below(pieces.len())]));
        check_any(&(["[", "{"][random.below(2)].to_owned() + &rest));
    }
}

#[test]
fn one_pass_notices_a_cut_exactly_when_a_search_for_each_key_does() {
    let whole =
        r#"[{"a":1,"c":[2],"b":"x\"y","d":true}, { "b": {"a":0}, "\u0061": null }, {a:[1].f(), a:[3]}]"#;
    for text in (0..=whole.len()).map(|end| &whole[..end]) {
        let first_items = |count, is_one_pass| {
            extraction::run(text.into(), None, 1, &mut Context::new(), |document, context| {
                let read = |item: Json<'_>| {
                    let mut found = [Json::MISSING, Json::MISSING];
                    if is_one_pass {
                        json::members_by_key(
                            &item,
                            |key| [b"a", b"b"].iter().position(|one| *one == key),
                            &mut found,
                        );
                    } else {
                        found = ["a", "b"].map(|key| json::member(&item, key));
                    }
                    found.map(|value| json::exists(&value))
                };
                Ok(Vec::from_iter(
                    json::items(&scrapec_runtime::read::open_json(document, context)).take(count).map(read),
                ))
            })
        };
        (1..=4).for_each(|count| assert_eq!(first_items(count, true), first_items(count, false), "{text}"));
    }
}

#[test]
fn numbers_have_the_values_that_the_standard_library_gives_them() {
    let mut random = Random(4);
    for _ in 0..20_000 {
        let mut digits =
            |most| String::from_iter((0..=random.below(most)).map(|_| random.below(10).to_string()));
        let (whole, fraction) = (digits(17).parse::<u64>().unwrap(), format!(".{}", digits(10)));
        let [sign, fraction, exponent] = ["-", &fraction, "e-2"].map(|part| ["", part][random.below(2)]);
        let text = format!("{sign}{whole}{fraction}{exponent}");
        let float: f64 = text.parse().unwrap();
        let padded = format!("{text}{}", " ".repeat(random.below(10)));
        assert_eq!(json::as_number(&crate::read(&padded)).map(f64::to_bits), Some(float.to_bits()), "{text}");
        let page = walk::open_json(padded.as_str().into(), &Context::new()).unwrap();
        let expected = text.parse().map_or(Datum::Float(float), Datum::Int);
        assert_eq!(format!("{:?}", walk::value(walk::root(&page), &page)), format!("{expected:?}"));
    }
}
