//! Picks, of all the constraints on an element, the one that is best searched for in a page's source.

use scrapec_runtime::Name;
use scrapec_runtime::prefilter::{Prefilter, Word};
use scrapec_runtime::set::Constraint;

use crate::ir::{Expr, Search, Test};

/// A browser makes these without a start tag.
const IMPLIED: [Name; 8] =
    [Name::HTML, Name::HEAD, Name::BODY, Name::TBODY, Name::TR, Name::COLGROUP, Name::P, Name::BR];
/// Pages have too many of these to read each one's tag.
const COMMON: [Name; 7] = [Name::A, Name::DIV, Name::SPAN, Name::LI, Name::P, Name::TD, Name::TR];
/// A search for fewer bytes stops too often.
const SHORTEST_WORD: usize = 3;

/// How seldom a prefilter is likely to match where the wanted tag is not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rarity {
    CommonName,
    Name,
    Word,
    NameAndWord,
}

/// Which elements a prefilter may be of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    /// The one that is wanted, and those around it which end before the page does.
    Holders,
    /// All that the page must have for one to be wanted.
    Required,
}

/// A prefilter for each way in which an element can pass `test`, and the least of their rarities.
pub(super) fn of_test(
    test: &Expr,
    constraints: &[Constraint],
    among: Among,
) -> Option<(Rarity, Vec<Prefilter>)> {
    let mut spellings = Vec::new();
    test.walk(&mut |expr| {
        if let Expr::Is(is) = expr
            && let Test::Name(spelling) = &is.test
        {
            spellings.push(spelling.as_str());
        }
    });
    let best = |way: &[Constraint]| {
        let own = way.rsplit(|constraint| *constraint == Constraint::Anywhere).next().unwrap_or_default();
        let is_wrapper =
            |constraint: &Constraint| matches!(constraint, Constraint::Named(Name::HTML | Name::BODY));
        (if among == Among::Holders { own } else { way })
            .split(|constraint| matches!(constraint, Constraint::Anywhere | Constraint::Inside))
            .filter(|element| among == Among::Required || !element.iter().any(is_wrapper))
            .filter_map(|element| of_element(element, &spellings))
            .max_by_key(|(rarity, _)| *rarity)
    };
    let (rarities, prefilters): (Vec<Rarity>, _) =
        constraints.split(|constraint| *constraint == Constraint::Or).map(best).collect::<Option<_>>()?;
    Some((rarities.into_iter().min()?, prefilters))
}

/// A name alone will not do here, since a search also finds `< name >`.
pub(super) fn of_search(search: &Search, constraints: &[Constraint]) -> Option<Prefilter> {
    let own = constraints.rsplit(|constraint| *constraint == Constraint::Anywhere).next()?;
    of_element(own, &[&search.spelling])
        .filter(|(rarity, _)| *rarity >= Rarity::Word)
        .map(|(_, prefilter)| prefilter)
}

fn of_element(constraints: &[Constraint], spellings: &[&str]) -> Option<(Rarity, Prefilter)> {
    let words = constraints.iter().filter_map(|constraint| match constraint {
        Constraint::Word(_, word) => Some((true, Word::searchable_length(word), word, true)),
        Constraint::Part(_, part) => Some((true, Word::searchable_length(part), part, false)),
        Constraint::Attribute(name) => Some((false, Word::searchable_length(name), name, true)),
        _ => None,
    });
    let word = words.filter(|(_, length, ..)| *length > 0).max();
    let is_long = word.is_some_and(|(_, length, ..)| length >= SHORTEST_WORD);
    let word = word.map(|(.., text, is_whole)| Word::new(text.clone(), is_whole));
    let named = constraints.iter().find_map(|constraint| match constraint {
        Constraint::Named(name) => Some((*name, spelling_of(*name, spellings)?)),
        _ => None,
    });
    Some(match (named, word) {
        (Some((name, spelling)), word @ Some(_)) if !COMMON.contains(&name) => {
            (Rarity::NameAndWord, Prefilter::Tag(spelling.into(), word))
        }
        (_, Some(word)) if is_long => (Rarity::Word, Prefilter::Word(word)),
        (Some((name, spelling)), _) if !IMPLIED.contains(&name) => {
            let rarity = if COMMON.contains(&name) { Rarity::CommonName } else { Rarity::Name };
            (rarity, Prefilter::Tag(spelling.into(), None))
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
