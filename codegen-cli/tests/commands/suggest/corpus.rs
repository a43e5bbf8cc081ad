//! Real pages of sites that were set aside before `suggest` was written. The values are model-labelled.

use std::path::PathBuf;
use std::{env, fs};

use scrapec::{Language, Pattern};
use serde_json::{Value, json};

use super::suggest;
use crate::folder;

/// The result of the pattern that is suggested for a line of `labels.txt`, and the example values.
fn outcome(label: &[&str], names: [&str; 2]) -> (Value, Value) {
    let corpus = PathBuf::from(env::var_os("SCRAPEC_CORPUS").expect("SCRAPEC_CORPUS names the corpus"));
    let page = fs::read(corpus.join("html").join(label[0])).unwrap();
    let reader = Pattern::parse("{{ }}", Language::ScrapeMark).unwrap();
    let [first, second] = [label[1], label[2]].map(|span| {
        let (start, end) = span.split_once("..").unwrap();
        let markup = str::from_utf8(&page[start.parse().unwrap()..end.parse().unwrap()]).unwrap();
        reader.extract(markup).unwrap().as_str().unwrap().replace('\u{A0}', " ")
    });
    let fields = [format!("{}={first}", names[0]), format!("{}={second}", names[1])];
    let (status, query, _) = suggest(&folder(&[("page", &page)]), "page", &[&fields[0], &fields[1]]);
    let run = || Pattern::parse(&query, Language::GraphQuery).unwrap().extract(&page).unwrap();
    (if status == 0 { run() } else { Value::Null }, json!({names[0]: first, names[1]: second}))
}

/// How many of the articles or listings pass, and how many there are.
fn score(of_listings: bool, passes: impl Fn(&[&str]) -> bool) -> (usize, usize) {
    let lines = include_str!("labels.txt").lines().filter(|line| !line.starts_with('#'));
    let labels = lines.map(|line| Vec::from_iter(line.split(' ')));
    let labels = Vec::from_iter(labels.filter(|label| (label.len() > 3) == of_listings));
    let failed = Vec::from_iter(labels.iter().filter(|label| !passes(label)).map(|label| label[0]));
    println!("{} of {} pass; these do not: {failed:?}", labels.len() - failed.len(), labels.len());
    (labels.len() - failed.len(), labels.len())
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn articles_give_their_headline_and_date() {
    let (passed, count) = score(false, |label| {
        let (found, expected) = outcome(label, ["headline", "date"]);
        found == expected
    });
    assert!(count == 30 && passed >= 27);
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn one_record_leads_to_the_whole_list() {
    let (passed, count) = score(true, |label| {
        let (Value::Array(records), _) = outcome(label, ["a", "b"]) else { return false };
        let row =
            |record: &Value| format!("{}{}|", record["a"].as_str().unwrap(), record["b"].as_str().unwrap());
        let text = String::from_iter(records.iter().map(row)).replace(char::is_whitespace, "");
        let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let answer = format!("{}:{:016x}", records.len(), text.bytes().fold(0xcbf2_9ce4_8422_2325, fnv));
        label[3..].contains(&answer.as_str())
    });
    assert!(count == 10 && passed >= 8);
}
