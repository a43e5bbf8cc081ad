//! Picks, of all the clues to an element, the one that is best searched for in a page's source.

use scrapec_runtime::Name;
use scrapec_runtime::prefilter::{Sign, Word};
use scrapec_runtime::set::Clue;

use crate::ir::{Expr, Literal, Search};

/// A browser makes these without a start tag.
const IMPLIED: [Name; 8] =
    [Name::HTML, Name::HEAD, Name::BODY, Name::TBODY, Name::TR, Name::COLGROUP, Name::P, Name::BR];
/// Pages have too many of these to read each one's tag.
const COMMON: [Name; 7] = [Name::A, Name::DIV, Name::SPAN, Name::LI, Name::P, Name::TD, Name::TR];
/// A search for fewer bytes stops too often.
const SHORTEST_WORD: usize = 3;

/// How seldom a sign is likely to be found where it means nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rarity {
    CommonName,
    Name,
    Word,
    NameAndWord,
}

/// Which elements a sign may be of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    /// The one that is wanted, and those around it which end before the page does.
    Holders,
    /// All that the page must have for one to be wanted.
    Required,
}

/// A sign for each way in which an element can pass `test`, and the least of their rarities.
pub(super) fn of_test(test: &Expr, clues: &[Clue], among: Among) -> Option<(Rarity, Vec<Sign>)> {
    let mut spellings = Vec::new();
    test.walk(&mut |expr| {
        if let Expr::Literal(Literal::TagName(_, spelling)) = expr {
            spellings.push(spelling.as_str());
        }
    });
    let best = |way: &[Clue]| {
        let own = way.rsplit(|clue| *clue == Clue::Anywhere).next().unwrap_or_default();
        let is_wrapper = |clue: &Clue| matches!(clue, Clue::Named(Name::HTML | Name::BODY));
        (if among == Among::Holders { own } else { way })
            .split(|clue| matches!(clue, Clue::Anywhere | Clue::Inside))
            .filter(|element| among == Among::Required || !element.iter().any(is_wrapper))
            .filter_map(|element| of_element(element, &spellings))
            .max_by_key(|(rarity, _)| *rarity)
    };
    let (rarities, signs): (Vec<Rarity>, _) =
        clues.split(|clue| *clue == Clue::Or).map(best).collect::<Option<_>>()?;
    Some((rarities.into_iter().min()?, signs))
}

/// A name alone will not do here, since a search also finds `< name >`.
pub(super) fn of_search(search: &Search, clues: &[Clue]) -> Option<Sign> {
    let own = clues.rsplit(|clue| *clue == Clue::Anywhere).next()?;
    of_element(own, &[&search.spelling]).filter(|(rarity, _)| *rarity >= Rarity::Word).map(|(_, sign)| sign)
}

fn of_element(clues: &[Clue], spellings: &[&str]) -> Option<(Rarity, Sign)> {
    let words = clues.iter().filter_map(|clue| match clue {
        Clue::Word(_, word) => Some((true, Word::searchable_length(word), word, true)),
        Clue::Part(_, part) => Some((true, Word::searchable_length(part), part, false)),
        Clue::Attribute(name) => Some((false, Word::searchable_length(name), name, true)),
        _ => None,
    });
    let word = words.filter(|(_, length, ..)| *length > 0).max();
    let is_long = word.is_some_and(|(_, length, ..)| length >= SHORTEST_WORD);
    let word = word.map(|(.., text, is_whole)| Word::new(text.clone(), is_whole));
    let named = clues.iter().find_map(|clue| match clue {
        Clue::Named(name) => Some((*name, spelling_of(*name, spellings)?)),
        _ => None,
    });
    Some(match (named, word) {
        (Some((name, spelling)), word @ Some(_)) if !COMMON.contains(&name) => {
            (Rarity::NameAndWord, Sign::Tag(spelling.into(), word))
        }
        (_, Some(word)) if is_long => (Rarity::Word, Sign::Word(word)),
        (Some((name, spelling)), _) if !IMPLIED.contains(&name) => {
            let rarity = if COMMON.contains(&name) { Rarity::CommonName } else { Rarity::Name };
            (rarity, Sign::Tag(spelling.into(), None))
        }
        _ => return None,
    })
}

/// The ASCII spelling that a name's number stands for, unless several of `spellings` share it.
fn spelling_of(name: Name, spellings: &[&str]) -> Option<String> {
    let mut namesakes = spellings.iter().filter(|spelling| Name::of(spelling.as_bytes()) == name);
    let first = namesakes.next().filter(|first| first.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    let is_plain = first.bytes().all(|byte| byte.is_ascii_graphic());
    (is_plain && namesakes.all(|other| other.eq_ignore_ascii_case(first))).then(|| first.to_ascii_lowercase())
}
