//! The elements that separate words.

use crate::{Name, NameSet};

#[rustfmt::skip]
static BLOCKS: NameSet = {
    use Name as N;
    NameSet::of(&[
        N::ADDRESS, N::ARTICLE, N::ASIDE, N::BLOCKQUOTE, N::BR, N::CAPTION, N::CENTER, N::DD, N::DETAILS,
        N::DIALOG, N::DIV, N::DL, N::DT, N::FIELDSET, N::FIGCAPTION, N::FIGURE, N::FOOTER, N::FORM, N::H1,
        N::H2, N::H3, N::H4, N::H5, N::H6, N::HEADER, N::HGROUP, N::HR, N::LEGEND, N::LI, N::MAIN, N::MENU,
        N::NAV, N::OL, N::OPTION, N::P, N::PRE, N::SECTION, N::SUMMARY, N::TABLE, N::TD, N::TH, N::TR, N::UL,
    ])
};

/// Whether the start and the end of such an element count as a space in text.
#[inline(always)]
pub(super) fn is_block(element: Name) -> bool {
    element.is_known() & BLOCKS.contains(element)
}
