//! Small pages with few names and values, so that a random selector has a fair chance.

use fastrand::Rng;

use crate::harness::{pick, several};

pub const NAMES: [&str; 6] = ["div", "p", "b", "li", "span", "x-y"];
pub const VALUES: [&str; 9] = ["on", "On", "on off", "off", "on-air", "1", "2", "2.5", ""];

pub fn page(rng: &mut Rng) -> String {
    let mut serial = 0;
    let body: String = (0..3).map(|_| element(rng, 3, &mut serial)).collect();
    pick(rng, &["<!DOCTYPE html>", "<!DOCTYPE html><!--top-->"]).to_owned() + &body
}

fn element(rng: &mut Rng, depth: usize, serial: &mut usize) -> String {
    *serial += 1;
    let (name, id) = (pick(rng, &NAMES), *serial);
    let attributes = several(rng, 2, " ", |rng| {
        // A character reference must not hide a value from the check that skips attribute parsing.
        let value = pick(rng, &VALUES).replace('o', pick(rng, &["o", "o", "&#111;"]));
        format!("{}='{value}'", pick(rng, &["class", "class", "title", "TITLE"]))
    });
    let content: String = (0..rng.usize(..=depth + 1))
        .map(|_| match rng.u8(..10) {
            0..6 if depth > 0 => element(rng, depth - 1, serial),
            6 => pick(rng, &["<!--on-->", "<br>", "</u>"]).to_owned(),
            _ => pick(rng, &["on", "1", "2", " o ff ", "é&amp;"]).to_owned(),
        })
        .collect();
    let end = if rng.u8(..12) == 0 { String::new() } else { format!("</{name}>") };
    format!("<{name} id=n{id} {attributes}>{content}{end}")
}
