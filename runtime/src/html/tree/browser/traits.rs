//! What the standard says about each element, as one table.

use super::context::*;
use crate::Name as N;
use crate::html::tokenizer::State;

/// Where a search up the stack stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Default,
    ListItem,
    Button,
    Table,
    /// At any special element.
    Inline,
    /// At any HTML element.
    Foreign,
}

impl Scope {
    pub const COUNT: usize = 6;

    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[rustfmt::skip]
mod names {
    use super::N;

    pub const HEADINGS: &[N] = &[N::H1, N::H2, N::H3, N::H4, N::H5, N::H6];
    pub const SECTIONS: &[N] = &[N::TBODY, N::THEAD, N::TFOOT];
    pub const TABLE_PARTS: &[N] =
        &[N::CAPTION, N::COL, N::COLGROUP, N::TBODY, N::TD, N::TFOOT, N::TH, N::THEAD, N::TR];
    pub const BLOCKS: &[N] = &[
        N::ADDRESS, N::ARTICLE, N::ASIDE, N::BLOCKQUOTE, N::CENTER, N::DETAILS, N::DIALOG, N::DIR, N::DIV,
        N::DL, N::FIELDSET, N::FIGCAPTION, N::FIGURE, N::FOOTER, N::HEADER, N::HGROUP, N::MAIN, N::MENU,
        N::NAV, N::OL, N::P, N::SEARCH, N::SECTION, N::SUMMARY, N::UL, N::PRE, N::LISTING,
    ];
    pub const FORMATTING: &[N] = &[
        N::A, N::B, N::BIG, N::CODE, N::EM, N::FONT, N::I, N::NOBR, N::S, N::SMALL, N::STRIKE, N::STRONG,
        N::TT, N::U,
    ];
    pub const MARKERS: &[N] = &[N::APPLET, N::CAPTION, N::MARQUEE, N::OBJECT, N::TD, N::TEMPLATE, N::TH];
    /// Besides those that the source rule knows.
    pub const OLD_VOID: &[N] = &[N::BASEFONT, N::BGSOUND, N::FRAME, N::KEYGEN];
    pub const HEAD_CONTENT: &[N] = &[
        N::BASE, N::BASEFONT, N::BGSOUND, N::LINK, N::META, N::NOFRAMES, N::SCRIPT, N::STYLE, N::TEMPLATE,
        N::TITLE,
    ];
    pub const IMPLIED_ENDS: &[N] =
        &[N::DD, N::DT, N::LI, N::OPTGROUP, N::OPTION, N::P, N::RB, N::RP, N::RT, N::RTC];
    /// Besides blocks, headings, markers, table parts, and void and raw text elements.
    pub const OTHER_SPECIAL: &[N] = &[
        N::BODY, N::BUTTON, N::DD, N::DT, N::FORM, N::FRAMESET, N::HEAD, N::HTML, N::LI, N::SELECT, N::TABLE,
    ];
    pub const RULE_OUT_FRAMESET: &[N] = &[
        N::APPLET, N::AREA, N::BR, N::BUTTON, N::DD, N::DT, N::EMBED, N::HR, N::IFRAME, N::IMG, N::KEYGEN,
        N::LI, N::LISTING, N::MARQUEE, N::OBJECT, N::PRE, N::SELECT, N::TABLE, N::TEXTAREA, N::WBR, N::XMP,
    ];
    /// Besides headings.
    pub const LEAVE_FOREIGN: &[N] = &[
        N::B, N::BIG, N::BLOCKQUOTE, N::BODY, N::BR, N::CENTER, N::CODE, N::DD, N::DIV, N::DL, N::DT, N::EM,
        N::EMBED, N::HEAD, N::HR, N::I, N::IMG, N::LI, N::LISTING, N::MENU, N::META, N::NOBR, N::OL, N::P,
        N::PRE, N::RUBY, N::S, N::SMALL, N::SPAN, N::STRONG, N::STRIKE, N::SUB, N::SUP, N::TABLE, N::TT,
        N::U, N::UL, N::VAR,
    ];
    /// Start tags that always do more than open an element, besides those of raw text.
    pub const NEVER_PLAIN: &[N] = &[
        N::BASE, N::BODY, N::CAPTION, N::COL, N::COLGROUP, N::FORM, N::FRAME, N::FRAMESET, N::HEAD, N::HTML,
        N::IMAGE, N::LISTING, N::MATH, N::NOBR, N::OPTGROUP, N::PRE, N::RB, N::RP, N::RT, N::RTC,
        N::SELECTEDCONTENT, N::SVG, N::TEMPLATE,
    ];
}
pub(super) use names::{HEADINGS, SECTIONS};

pub(super) const BLOCK: u16 = 1;
pub(super) const FORMATTING: u16 = 1 << 1;
pub(super) const MARKER: u16 = 1 << 2;
pub(super) const TABLE_PART: u16 = 1 << 3;
pub(super) const HEAD_CONTENT: u16 = 1 << 4;
pub(super) const IMPLIED_END: u16 = 1 << 5;
pub(super) const RULES_OUT_FRAMESET: u16 = 1 << 6;
pub(super) const LEAVES_FOREIGN: u16 = 1 << 7;
pub(super) const CLOSES_P: u16 = 1 << 8;
/// What is put in it by mistake goes before the table.
pub(super) const FOSTERS: u16 = 1 << 9;

#[derive(Clone, Copy)]
pub(super) struct Traits {
    /// The bits of context in which its start tag does more than open it.
    pub triggers: u32,
    /// Its context is its parent's, masked by `keeps`, plus `adds`.
    pub keeps: u32,
    pub adds: u32,
    categories: u16,
    /// The scopes that it ends.
    pub walls: u8,
    pub is_void: bool,
}

const fn when(condition: bool, bits: u32) -> u32 {
    if condition { bits } else { 0 }
}

/// The bits that no element inside a wall of the default scope inherits.
const SCOPED: u32 = P_IN_SCOPE | BUTTON_IN_SCOPE | SELECT_IN_SCOPE | WALLED;
const DEFAULT_WALLS: u8 = Scope::Default.bit() | Scope::ListItem.bit() | Scope::Button.bit();

impl Traits {
    /// For most SVG and MathML, and for removed elements.
    pub const NEUTRAL: Traits =
        Traits { triggers: MODES, keeps: INHERITED, adds: 0, categories: 0, walls: 0, is_void: false };
    /// For the SVG and MathML elements that may hold HTML.
    pub const FOREIGN_WALL: Traits = Traits {
        keeps: INHERITED & !(SCOPED | IN_LIST_ITEM | IN_DEFINITION),
        adds: WALLED,
        walls: DEFAULT_WALLS | Scope::Inline.bit(),
        ..Traits::NEUTRAL
    };

    #[inline(always)]
    pub fn of(name: N) -> &'static Traits {
        static HTML: [Traits; N::KNOWN] = {
            let (mut table, mut index) = ([Traits::NEUTRAL; N::KNOWN], 0);
            while index < N::KNOWN {
                table[index] = Traits::work_out(N::at(index));
                index += 1;
            }
            table
        };
        &HTML[name.index()]
    }

    #[inline(always)]
    pub fn is(&self, categories: u16) -> bool {
        self.categories & categories != 0
    }

    /// Its context in a parent whose count of formatting elements has room for it.
    #[inline(always)]
    pub fn context_in_uncrowded(&self, parent: u32) -> u32 {
        (parent & self.keeps) + self.adds
    }

    #[inline]
    pub fn context_in(&self, parent: u32) -> u32 {
        let is_full = parent & self.keeps & CROWDED != 0;
        self.context_in_uncrowded(parent) - when(is_full, self.adds & ONE_FORMATTING)
    }

    const fn work_out(name: N) -> Traits {
        let is_void = crate::html::tree::nesting::is_void(name) || name.is_among(names::OLD_VOID);
        let is_raw = !matches!(state_inside(name), State::Data);
        let is_heading = name.is_among(HEADINGS);
        let is_marker = name.is_among(names::MARKERS);
        let is_block = name.is_among(names::BLOCKS);
        let is_table_part = name.is_among(names::TABLE_PARTS);
        let is_formatting = name.is_among(names::FORMATTING);
        let is_counted = is_formatting && !matches!(name, N::A);
        let is_wall = is_marker || matches!(name, N::HTML | N::TABLE | N::SELECT);
        let is_special = (is_void || is_raw || is_heading || is_marker || is_table_part)
            || (is_block && !matches!(name, N::DIALOG))
            || name.is_among(names::OTHER_SPECIAL);
        let closes_p =
            (is_block || is_heading) || matches!(name, N::LI | N::DD | N::DT | N::HR | N::XMP | N::PLAINTEXT);
        let has_implied_end = name.is_among(names::IMPLIED_ENDS);

        let mode = mode_inside(name);
        let (own, conflicts) = match name {
            N::P => (P_IN_SCOPE, 0),
            N::BUTTON => (BUTTON_IN_SCOPE, BUTTON_IN_SCOPE),
            N::SELECT => (SELECT_IN_SCOPE, SELECT_IN_SCOPE),
            N::INPUT | N::HR => (0, SELECT_IN_SCOPE),
            N::OPTION => (0, YIELDS_TO_OPTION),
            N::LI => (IN_LIST_ITEM, IN_LIST_ITEM),
            N::DD | N::DT => (IN_DEFINITION, IN_DEFINITION),
            N::A => (IN_LINK, IN_LINK),
            N::TABLE => (0, P_IN_SCOPE),
            N::TEMPLATE => (IN_TEMPLATE | ENDS_WITH_CARE, 0),
            N::HTML | N::HEAD | N::BODY | N::FORM => (ENDS_WITH_CARE, 0),
            _ if is_heading => (IS_HEADING, IS_HEADING),
            _ => (0, 0),
        };
        let sets = (mode | own)
            | when(is_wall && !is_marker && !matches!(name, N::HTML), WALLED)
            | when(has_implied_end && !matches!(name, N::OPTGROUP), YIELDS_TO_OPTION);
        let clears = when(mode != 0, MODES)
            | when(is_wall, SCOPED)
            | when(matches!(name, N::BUTTON), P_IN_SCOPE)
            | when(is_special && !matches!(name, N::ADDRESS | N::DIV | N::P), IN_LIST_ITEM | IN_DEFINITION)
            | when(is_marker, IN_LINK | FORMATTING_COUNT);
        let plain_modes = match name {
            _ if is_raw || name.is_among(names::NEVER_PLAIN) => 0,
            N::TBODY | N::THEAD | N::TFOOT => Mode::Table.bit(),
            N::TR => Mode::TableBody.bit(),
            N::TD | N::TH => Mode::Row.bit(),
            _ => FLOW_MODES | when(name.is_among(names::HEAD_CONTENT), Mode::Head.bit()),
        };
        let categories = when(is_block, BLOCK as u32)
            | when(is_formatting, FORMATTING as u32)
            | when(is_marker, MARKER as u32)
            | when(is_table_part, TABLE_PART as u32)
            | when(name.is_among(names::HEAD_CONTENT), HEAD_CONTENT as u32)
            | when(has_implied_end, IMPLIED_END as u32)
            | when(name.is_among(names::RULE_OUT_FRAMESET), RULES_OUT_FRAMESET as u32)
            | when(is_heading || name.is_among(names::LEAVE_FOREIGN), LEAVES_FOREIGN as u32)
            | when(closes_p, CLOSES_P as u32)
            | when(mode & TABLE_MODES != 0, FOSTERS as u32);
        let walls = when(is_wall, DEFAULT_WALLS as u32)
            | when(matches!(name, N::OL | N::UL), Scope::ListItem.bit() as u32)
            | when(matches!(name, N::BUTTON), Scope::Button.bit() as u32)
            | when(matches!(name, N::HTML | N::TABLE | N::TEMPLATE), Scope::Table.bit() as u32)
            | when(is_special, Scope::Inline.bit() as u32);
        Traits {
            triggers: MODES & !plain_modes
                | conflicts
                | when(closes_p, P_IN_SCOPE)
                | when(is_counted, CROWDED),
            keeps: INHERITED & !(clears | sets),
            adds: sets + when(is_marker || is_counted, ONE_FORMATTING),
            categories: categories as u16,
            walls: walls as u8 | Scope::Foreign.bit(),
            is_void,
        }
    }
}

/// The bit of the mode that an element sets, or 0 if it keeps its parent's.
const fn mode_inside(element: N) -> u32 {
    let mode = match element {
        N::BODY => Mode::Body,
        N::TD | N::TH => Mode::Cell,
        N::CAPTION => Mode::Caption,
        N::TABLE => Mode::Table,
        N::TBODY | N::THEAD | N::TFOOT => Mode::TableBody,
        N::TR => Mode::Row,
        N::COLGROUP => Mode::ColumnGroup,
        N::TEMPLATE => Mode::Template,
        N::HEAD => Mode::Head,
        N::FRAMESET => Mode::Frameset,
        _ => return 0,
    };
    mode.bit()
}

/// The tokenizer's state for the content of an HTML element, with scripting on.
pub(crate) const fn state_inside(element: N) -> State {
    match element {
        N::NOSCRIPT => State::RawText(element.spelling()),
        _ => State::inside(element),
    }
}
