//! What each open element knows about itself and the elements around it, as bits. With these at
//! hand an ordinary tag never searches the stack.

/// The standard's insertion modes. The stack decides among those up to `Frameset`, so each open
/// element carries its own and none ever has to be reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Body,
    Cell,
    Caption,
    Table,
    TableBody,
    Row,
    ColumnGroup,
    Template,
    Head,
    AfterHead,
    Frameset,
    Initial,
    BeforeHtml,
    BeforeHead,
    AfterBody,
    AfterAfterBody,
    AfterFrameset,
    AfterAfterFrameset,
}

impl Mode {
    const CARRIED: [Mode; 11] = {
        use Mode::*;
        [Body, Cell, Caption, Table, TableBody, Row, ColumnGroup, Template, Head, AfterHead, Frameset]
    };

    pub const fn bit(self) -> u32 {
        1 << self as u32
    }

    #[inline]
    pub fn of(context: u32) -> Mode {
        Mode::CARRIED.get(context.trailing_zeros() as usize).copied().unwrap_or(Mode::Body)
    }
}

pub(super) const MODES: u32 = (1 << Mode::CARRIED.len()) - 1;
/// The modes that leave ordinary tags and text to the rules of the body.
pub(super) const FLOW_MODES: u32 = Mode::Body.bit() | Mode::Cell.bit() | Mode::Caption.bit();
pub(super) const TABLE_MODES: u32 = Mode::Table.bit() | Mode::TableBody.bit() | Mode::Row.bit();

pub(super) const P_IN_SCOPE: u32 = 1 << 11;
pub(super) const BUTTON_IN_SCOPE: u32 = 1 << 12;
pub(super) const SELECT_IN_SCOPE: u32 = 1 << 13;
/// An `<li>` here would close another.
pub(super) const IN_LIST_ITEM: u32 = 1 << 14;
/// A `<dd>` or `<dt>` here would close another.
pub(super) const IN_DEFINITION: u32 = 1 << 15;
/// An `a` has opened since the last marker.
pub(super) const IN_LINK: u32 = 1 << 16;
pub(super) const IN_TEMPLATE: u32 = 1 << 17;
/// Since the last marker, an element has opened that puts those before it out of scope.
pub(super) const WALLED: u32 = 1 << 18;

/// The unit of a three-bit count, from 1, of the formatting elements opened since the last marker.
pub(super) const ONE_FORMATTING: u32 = 1 << 19;
/// The count's top bit: with three open, a fourth may push its twin off the list.
pub(super) const CROWDED: u32 = ONE_FORMATTING << 2;
pub(super) const FORMATTING_COUNT: u32 = ONE_FORMATTING * 7;

/// The bits that children take over. The others are about the element itself.
pub(super) const INHERITED: u32 = (1 << 22) - 1;

pub(super) const IS_HEADING: u32 = 1 << 22;
/// An `<option>` here may close it.
pub(super) const YIELDS_TO_OPTION: u32 = 1 << 23;
/// Its end tag does more than close it.
pub(super) const ENDS_WITH_CARE: u32 = 1 << 24;
/// The list of formatting elements has taken in this element and those around it.
pub(super) const TRACKED: u32 = 1 << 25;
/// SVG or MathML that holds HTML.
pub(super) const HOLDS_HTML: u32 = 1 << 26;
/// MathML that holds text.
pub(super) const HOLDS_TEXT: u32 = 1 << 27;
/// The standard has taken it off the stack, but it ends only when its open child does.
pub(super) const REMOVED: u32 = 1 << 28;
/// It is `REMOVED` and has ended on the tape too. It only keeps the elements inside at their depths.
pub(super) const GAP: u32 = 1 << 29;
