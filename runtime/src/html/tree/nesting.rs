//! What the source rule knows about HTML's elements: which are empty, and which end tags may be left out.

use crate::Name;
use crate::html::tokenizer::State;

const VOID: [Name; 14] = [
    Name::AREA,
    Name::BASE,
    Name::BR,
    Name::COL,
    Name::EMBED,
    Name::HR,
    Name::IMG,
    Name::INPUT,
    Name::LINK,
    Name::META,
    Name::PARAM,
    Name::SOURCE,
    Name::TRACK,
    Name::WBR,
];

/// A table and its own parts. Only their end tags may close an element around an open table.
pub(crate) const TABLE_PARTS: [Name; 10] = {
    use Name as N;
    [N::TABLE, N::CAPTION, N::COLGROUP, N::COL, N::THEAD, N::TBODY, N::TFOOT, N::TR, N::TD, N::TH]
};

/// Any of `start_tags` closes the outermost of `closes` inside the nearest of `boundaries`.
struct OmittedEnd {
    start_tags: &'static [Name],
    closes: &'static [Name],
    /// `None` stands for every other element.
    boundaries: Option<&'static [Name]>,
}

const OMITTED_ENDS: [OmittedEnd; 8] = {
    use Name as N;
    const fn rule(start_tags: &'static [N], closes: &'static [N], boundaries: &'static [N]) -> OmittedEnd {
        OmittedEnd { start_tags, closes, boundaries: Some(boundaries) }
    }
    [
        rule(&[N::LI], &[N::LI], &[N::UL, N::OL, N::MENU, N::TABLE]),
        rule(&[N::DT, N::DD], &[N::DT, N::DD], &[N::DL, N::TABLE]),
        rule(&[N::TD, N::TH], &[N::TD, N::TH], &[N::TR, N::TABLE]),
        rule(&[N::TR], &[N::TR, N::TD, N::TH], &[N::TABLE, N::THEAD, N::TBODY, N::TFOOT]),
        rule(
            &[N::THEAD, N::TBODY, N::TFOOT],
            &[N::THEAD, N::TBODY, N::TFOOT, N::TR, N::TD, N::TH],
            &[N::TABLE],
        ),
        rule(&[N::OPTION], &[N::OPTION], &[N::SELECT, N::DATALIST, N::OPTGROUP]),
        rule(&[N::OPTGROUP], &[N::OPTGROUP, N::OPTION], &[N::SELECT]),
        OmittedEnd { start_tags: &[N::P], closes: &[N::P], boundaries: None },
    ]
};

/// How one name nests. The masks have a bit for each of [`OMITTED_ENDS`].
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Nesting {
    /// The rules that its start tag sets off.
    pub triggers: u8,
    /// The rules that close it.
    pub closed_by: u8,
    /// The rules that it is no boundary for.
    pub lets_through: u8,
    pub is_void: bool,
    pub holds_text_only: bool,
}

/// A [`Nesting`] for each name's index.
pub(super) type Nestings = [Nesting; Name::KNOWN];

const AS_WRITTEN: Nesting =
    Nesting { triggers: 0, closed_by: 0, lets_through: u8::MAX, is_void: false, holds_text_only: false };

pub(super) static XML: Nestings = [AS_WRITTEN; Name::KNOWN];

pub(super) static HTML: Nestings = {
    let mut table = [AS_WRITTEN; Name::KNOWN];
    let mut index = 0;
    while index < Name::KNOWN {
        let (name, nesting) = (Name::at(index), &mut table[index]);
        nesting.is_void = name.is_among(&VOID);
        nesting.holds_text_only = !matches!(State::inside(name), State::Data);
        let mut bit = 0;
        while bit < OMITTED_ENDS.len() {
            let rule = &OMITTED_ENDS[bit];
            let is_boundary = match rule.boundaries {
                Some(boundaries) => name.is_among(boundaries),
                None => true,
            };
            nesting.triggers |= (name.is_among(rule.start_tags) as u8) << bit;
            nesting.closed_by |= (name.is_among(rule.closes) as u8) << bit;
            nesting.lets_through &= !((is_boundary as u8) << bit);
            bit += 1;
        }
        index += 1;
    }
    table
};

/// The nestings in which no start tag closes an element, and `also_void` have no content.
pub(super) fn without_omitted_ends(xml: bool, also_void: &[&str]) -> Nestings {
    let mut table = if xml { XML } else { HTML.map(|nesting| Nesting { triggers: 0, ..nesting }) };
    for name in also_void.iter().map(|name| Name::of(name.as_bytes())).filter(|name| name.is_known()) {
        table[name.index()] = Nesting { is_void: true, ..AS_WRITTEN };
    }
    table
}

/// Whether an HTML element never has content.
pub const fn is_void(element: Name) -> bool {
    HTML[element.index()].is_void
}

/// Whether `start_tag` ends an `open` element whose end tag is left out.
pub fn closes(start_tag: Name, open: Name) -> bool {
    HTML[start_tag.index()].triggers & HTML[open.index()].closed_by != 0
}
