//! The names of the months in English, German, French, Spanish, Italian, Portuguese and Dutch.

use crate::case::folded;
use crate::value::datum::strptime;

/// The number of the month whose whole or short name is `word`, in any case.
pub(super) fn month(word: &str) -> Option<i32> {
    if !(3..=10).contains(&word.len()) {
        return None;
    }
    strptime::month(word).or_else(|| beyond_english(&folded(word)))
}

#[rustfmt::skip]
fn beyond_english(name: &str) -> Option<i32> {
    Some(match name {
        "januar" | "jänner" | "jän" | "janvier" | "janv" | "enero" | "ene" | "gennaio" | "gen" | "genn"
        | "janeiro" | "januari" => 1,
        "februar" | "febr" | "février" | "fevrier" | "févr" | "fevr" | "fév" | "fev" | "febrero" | "febbraio"
        | "febb" | "fevereiro" | "februari" => 2,
        "märz" | "maerz" | "mär" | "mrz" | "mars" | "marzo" | "março" | "marco" | "maart" | "maa" | "mrt" => 3,
        "avril" | "avr" | "abril" | "abr" | "aprile" => 4,
        "mai" | "mayo" | "maggio" | "mag" | "magg" | "maio" | "mei" => 5,
        "juni" | "juin" | "junio" | "giugno" | "giu" | "junho" => 6,
        "juli" | "juillet" | "juil" | "juill" | "julio" | "luglio" | "lug" | "julho" => 7,
        "août" | "aout" | "aoû" | "agosto" | "ago" | "augustus" => 8,
        "sept" | "septembre" | "septiembre" | "setiembre" | "settembre" | "set" | "sett" | "setembro" => 9,
        "oktober" | "okt" | "octobre" | "octubre" | "ottobre" | "ott" | "outubro" | "out" => 10,
        "novembre" | "noviembre" | "novembro" => 11,
        "dezember" | "dez" | "décembre" | "decembre" | "déc" | "diciembre" | "dic" | "dicembre"
        | "dezembro" => 12,
        _ => return None,
    })
}
