//! Tag names as integers.

use crate::simd::ONES;

/// A tag name, without regard to case.
///
/// Each common name has a number of its own. Any other has a hash, which other names may share,
/// so equal names that are not [known](Name::is_known) must also be compared by spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u16);

macro_rules! known_names {
    ($($constant:ident $spelling:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { Nameless, $($constant),* }

        const SPELLINGS: &[&str] = &["", $($spelling),*];

        impl Name {
            $(#[doc = concat!("`<", $spelling, ">`")]
            pub const $constant: Name = Name(Known::$constant as u16);)*
        }
    };
}

// HTML, the SVG and MathML that pages use or tree construction names, then feeds and sitemaps.
known_names! {
    A "a" ABBR "abbr" ADDRESS "address" ANNOTATION_XML "annotation-xml" APPLET "applet" AREA "area"
    ARTICLE "article" ASIDE "aside" AUDIO "audio" B "b" BASE "base" BASEFONT "basefont" BDI "bdi" BDO "bdo"
    BGSOUND "bgsound" BIG "big" BLOCKQUOTE "blockquote" BODY "body" BR "br" BUTTON "button" CANVAS "canvas"
    CAPTION "caption" CENTER "center" CIRCLE "circle" CITE "cite" CLIPPATH "clippath" CODE "code" COL "col"
    COLGROUP "colgroup" DATA "data" DATALIST "datalist" DD "dd" DEFS "defs" DEL "del" DESC "desc"
    DETAILS "details" DFN "dfn" DIALOG "dialog" DIR "dir" DIV "div" DL "dl" DT "dt" ELLIPSE "ellipse"
    EM "em" EMBED "embed" FIELDSET "fieldset" FIGCAPTION "figcaption" FIGURE "figure" FONT "font"
    FOOTER "footer" FOREIGNOBJECT "foreignobject" FORM "form" FRAME "frame" FRAMESET "frameset" G "g"
    H1 "h1" H2 "h2" H3 "h3" H4 "h4" H5 "h5" H6 "h6" HEAD "head" HEADER "header" HGROUP "hgroup" HR "hr"
    HTML "html" I "i" IFRAME "iframe" IMAGE "image" IMG "img" INPUT "input" INS "ins" KBD "kbd"
    KEYGEN "keygen" LABEL "label" LEGEND "legend" LI "li" LINE "line" LINK "link" LISTING "listing"
    MAIN "main" MALIGNMARK "malignmark" MAP "map" MARK "mark" MARQUEE "marquee" MATH "math" MENU "menu"
    META "meta" MGLYPH "mglyph" MI "mi" MN "mn" MO "mo" MS "ms" MTEXT "mtext" NAV "nav" NOBR "nobr"
    NOEMBED "noembed" NOFRAMES "noframes" NOSCRIPT "noscript" OBJECT "object" OL "ol" OPTGROUP "optgroup"
    OPTION "option" P "p" PARAM "param" PATH "path" PICTURE "picture" PLAINTEXT "plaintext"
    POLYGON "polygon" POLYLINE "polyline" PRE "pre" Q "q" RB "rb" RECT "rect" RP "rp" RT "rt" RTC "rtc"
    RUBY "ruby" S "s" SAMP "samp" SCRIPT "script" SEARCH "search" SECTION "section" SELECT "select"
    SELECTEDCONTENT "selectedcontent" SLOT "slot" SMALL "small" SOURCE "source" SPAN "span" STOP "stop"
    STRIKE "strike" STRONG "strong" STYLE "style" SUB "sub" SUMMARY "summary" SUP "sup" SVG "svg"
    SYMBOL "symbol" TABLE "table" TBODY "tbody" TD "td" TEMPLATE "template" TEXT "text" TEXTAREA "textarea"
    TFOOT "tfoot" TH "th" THEAD "thead" TIME "time" TITLE "title" TR "tr" TRACK "track" TT "tt" U "u"
    UL "ul" USE "use" VAR "var" VIDEO "video" WBR "wbr" XMP "xmp" AUTHOR "author" CATEGORY "category"
    CHANNEL "channel" CONTENT "content" ENCLOSURE "enclosure" ENTRY "entry" GUID "guid" ID "id" ITEM "item"
    LASTMOD "lastmod" LOC "loc" NAME "name" PRIORITY "priority" PUBDATE "pubdate" SITEMAP "sitemap"
    UPDATED "updated" URL "url" CHANGEFREQ "changefreq" DESCRIPTION "description" PUBLISHED "published"
}

/// Sends each known name's key to a slot of its own, which building [`SLOTS`] checks.
const MULTIPLIER: u64 = 0x1773_308C_DC6B_13AB;
const SLOT_BITS: u32 = 11;

/// The key of each known name, by number.
const KEYS: [u64; Name::KNOWN] = {
    let mut keys = [u64::MAX; Name::KNOWN];
    let mut number = 1;
    while number < SPELLINGS.len() {
        assert!(SPELLINGS[number].len() <= 16, "`is_same_long_name` would miss its middle");
        keys[number] = key_of(SPELLINGS[number].as_bytes()).expect("known names are ASCII");
        number += 1;
    }
    keys
};

/// The number of the known name in each slot.
static SLOTS: [u8; 1 << SLOT_BITS] = {
    let mut slots = [0; 1 << SLOT_BITS];
    let mut number = 1;
    while number < SPELLINGS.len() {
        assert!(slots[slot_of(KEYS[number])] == 0, "two names share a slot: pick another MULTIPLIER");
        slots[slot_of(KEYS[number])] = number as u8;
        number += 1;
    }
    slots
};

const fn slot_of(key: u64) -> usize {
    (key.wrapping_mul(MULTIPLIER) >> (64 - SLOT_BITS)) as usize
}

/// Packs an ASCII name of up to eight bytes, in lower case, and hashes a longer one.
const fn key_of(spelling: &[u8]) -> Option<u64> {
    let (mut key, mut rest) = (0u64, spelling);
    if let Some(last) = spelling.last_chunk()
        && spelling.len() > 8
    {
        // The last word may overlap the one before.
        let Some(last) = lower_case(last) else { return None };
        key = last ^ spelling.len() as u64;
        while let Some((word, later)) = rest.split_first_chunk() {
            let Some(word) = lower_case(word) else { return None };
            (key, rest) = ((key.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15), later);
        }
        return Some(key | 1 << 63);
    }
    while let [earlier @ .., byte] = rest {
        if *byte == 0 || !byte.is_ascii() {
            return None;
        }
        (key, rest) = (key << 8 | byte.to_ascii_lowercase() as u64, earlier);
    }
    Some(key)
}

/// Eight bytes in lower case, if they are ASCII and not NUL.
const fn lower_case(bytes: &[u8; 8]) -> Option<u64> {
    let word = u64::from_le_bytes(*bytes);
    if (word | word.wrapping_sub(ONES)) & (ONES * 0x80) != 0 {
        return None;
    }
    let capitals =
        (word + ONES * (0x80 - b'A' as u64)) & !(word + ONES * (0x7F - b'Z' as u64)) & (ONES * 0x80);
    Some(word | capitals >> 2)
}

/// Whether two ASCII names of 9 to 16 bytes are the same, ignoring case.
const fn is_same_long_name(a: &[u8], b: &[u8]) -> bool {
    const fn is_same(a: Option<&[u8; 8]>, b: Option<&[u8; 8]>) -> bool {
        let (Some(a), Some(b)) = (a, b) else { return false };
        matches!((lower_case(a), lower_case(b)), (Some(a), Some(b)) if a == b)
    }
    a.len() == b.len() && is_same(a.first_chunk(), b.first_chunk()) && is_same(a.last_chunk(), b.last_chunk())
}

impl Name {
    /// The name of whatever is not a tag.
    pub const NONE: Name = Name(Known::Nameless as u16);
    /// Known names have numbers below this.
    pub(crate) const KNOWN: usize = 256;
    /// Shared by all names that are not ASCII, since their case is folded by other rules.
    const NOT_ASCII: Name = Name(u16::MAX);

    /// The name that is spelled so.
    pub const fn of(spelling: &[u8]) -> Name {
        let Some(key) = key_of(spelling) else { return Name::NOT_ASCII };
        match Name::known(key) {
            Some(name) if spelling.len() <= 8 || is_same_long_name(name.spelling().as_bytes(), spelling) => {
                name
            }
            _ => Name(Name::KNOWN as u16 + (key.wrapping_mul(MULTIPLIER) >> 49) as u16),
        }
    }

    /// The known name whose lower-case bytes, packed little-endian, are `key`.
    #[inline(always)]
    pub(crate) const fn known(key: u64) -> Option<Name> {
        let number = SLOTS[slot_of(key)];
        if KEYS[number as usize] == key { Some(Name(number as u16)) } else { None }
    }

    /// Whether the number stands for one spelling only.
    #[inline]
    pub const fn is_known(self) -> bool {
        (self.0 as usize) < Name::KNOWN
    }

    /// The lower-case spelling of a known name, and `""` for any other.
    pub const fn spelling(self) -> &'static str {
        if self.is_known() { SPELLINGS[self.0 as usize] } else { "" }
    }

    /// The name at an index below [`Name::KNOWN`], for building tables.
    pub(crate) const fn at(index: usize) -> Name {
        if index < SPELLINGS.len() { Name(index as u16) } else { Name::NONE }
    }

    /// `names.contains(&self)`, for building tables.
    pub(crate) const fn is_among(self, mut names: &[Name]) -> bool {
        while let [first, rest @ ..] = names {
            if first.0 == self.0 {
                return true;
            }
            names = rest;
        }
        false
    }

    /// Its number, which differs between versions of this crate.
    pub const fn number(self) -> u16 {
        self.0
    }

    /// The name with this [number](Name::number).
    pub const fn numbered(number: u16) -> Name {
        Name(number)
    }

    /// Tells known names apart. Others share it by chance.
    #[inline(always)]
    pub(crate) const fn low_byte(self) -> u8 {
        self.0 as u8
    }

    /// An index below [`Name::KNOWN`] into a table of names. Unknown names share index 0.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        if self.is_known() { self.0 as usize } else { 0 }
    }
}

/// A filter on names, by the low byte of their numbers. A few that are not known pass by chance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameSet([bool; 256]);

impl NameSet {
    /// Every name.
    pub const ALL: NameSet = NameSet([true; 256]);

    /// At least these names.
    pub const fn of(mut names: &[Name]) -> NameSet {
        let mut set = [false; 256];
        while let [first, rest @ ..] = names {
            set[first.low_byte() as usize] = true;
            names = rest;
        }
        NameSet(set)
    }

    /// Whether `name` passes.
    #[inline(always)]
    pub fn contains(&self, name: Name) -> bool {
        self.0[usize::from(name.low_byte())]
    }
}

/// A tag name to look for.
#[derive(Clone, Copy, Debug)]
pub struct TagName<'s> {
    /// Its number.
    pub name: Name,
    /// Its spelling, in any case.
    pub spelling: &'s str,
}

impl<'s> TagName<'s> {
    /// Works out a name's number.
    pub const fn new(spelling: &'s str) -> Self {
        TagName { name: Name::of(spelling.as_bytes()), spelling }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_names_are_found_in_any_case() {
        for spelling in &SPELLINGS[1..] {
            assert_eq!(Name::of(spelling.to_uppercase().as_bytes()).spelling(), *spelling);
        }
    }

    #[test]
    fn near_misses_are_not_known() {
        for spelling in ["a\0", "divv", "blockquot", "blockquotes", "é", ""] {
            assert!(!Name::of(spelling.as_bytes()).is_known(), "{spelling:?}");
        }
    }
}
