//! What a matcher is handed: decoded text, and what is known about it.

use std::fmt;
use std::sync::{Arc, Mutex};

use encoding_rs::{Encoding, UTF_8};

use super::TreeCache;
use super::window::{TrackerSlot, Trial};
use crate::html::xml;
use crate::{Context, DecodedInput, Error, Format, Input, Text};

/// A decoded document: a whole one, a window of a stream, or one that the patterns of a set share.
///
/// Plain text converts into a document that is [embedded](DocumentKind::Embedded) in UTF-8.
#[derive(Debug)]
pub struct Document<'a> {
    /// Its text.
    pub text: Text<'a>,
    /// What the text does not show.
    pub origin: Origin,
}

/// Where a document comes from. A matcher keeps that of its input, and makes each document that it
/// opens with [`Origin::document`].
#[derive(Clone)]
pub struct Origin {
    pub(crate) kind: DocumentKind,
    pub(crate) charset: &'static Encoding,
    /// What the input's text and `Content-Type` say. It means nothing for an embedded document.
    pub(crate) is_xml: bool,
    /// The input is a window of a stream, and the document goes on after it.
    pub(crate) is_partial: bool,
    pub(crate) sharing: Sharing,
}

/// How some text is related to the input. The compiler knows this for each text that a plan opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DocumentKind {
    /// It is the input, byte for byte.
    Input,
    /// It is the input, trimmed or rewritten. It has the input's format and may be cut off as the input is,
    /// but its offsets differ, so it shares no tree with a set or a stream.
    Rewritten,
    /// It is a string that was found in a document. Its own text tells its format, and its end closes all.
    #[default]
    Embedded,
}

/// Who else has an interest in a document.
///
/// Only one thread uses these at a time. They have locks so that an [`Input`] is `Send` and `Sync`.
#[derive(Clone)]
pub(crate) enum Sharing {
    None,
    /// The other patterns of a set use its trees too.
    Set(Arc<TreeCache>),
    /// A stream wants to know how far the matcher gets in this window.
    Window(Arc<TrackerSlot>),
    /// A stream wants the result for a comparison, and it must not be handed over.
    Trial(Arc<Mutex<Trial>>),
}

impl<'a> Document<'a> {
    /// Decodes `input`. Bytes are taken to be in `charset`, if that is given, unless they have a BOM.
    #[inline]
    pub(crate) fn read(input: Input<'a>, charset: Option<&str>) -> Result<Self, Error> {
        input.read(charset).map(|decoded| Document::of(input, decoded))
    }

    /// The document of an `input` that has been `decoded`.
    #[inline]
    pub(crate) fn of(input: Input<'a>, DecodedInput { text, charset }: DecodedInput<'a>) -> Self {
        let origin = match input {
            Input::Document(document) => document.origin.clone(),
            _ => Origin::of_input(
                charset,
                xml::is_xml(text.as_bytes(), Format::named_by(input.content_type())),
            ),
        };
        Document { text, origin }
    }

    /// Whether markup is to be read from it as XML. The format that the caller has set holds only for the input.
    #[inline]
    pub(crate) fn is_xml(&self, context: &Context) -> bool {
        match self.origin.kind {
            DocumentKind::Embedded => xml::is_xml(self.text.as_bytes(), None),
            _ => context.format.map_or(self.origin.is_xml, |format| format == Format::Xml),
        }
    }
}

impl Origin {
    /// That of a whole input which nobody shares.
    #[inline]
    pub(crate) fn of_input(charset: &'static Encoding, is_xml: bool) -> Origin {
        Origin { kind: DocumentKind::Input, charset, is_xml, is_partial: false, sharing: Sharing::None }
    }

    /// A document of `text`, which is related to the input as `kind` says.
    ///
    /// With [`DocumentKind::Input`] the text must be the input's own, because shared trees hold offsets into it.
    #[inline]
    pub fn document<'a>(&self, text: Text<'a>, kind: DocumentKind) -> Document<'a> {
        let sharing = if kind == DocumentKind::Input { self.sharing.clone() } else { Sharing::None };
        Document { text, origin: Origin { kind, sharing, ..*self } }
    }

    /// The same, but shared in another way.
    pub(crate) fn with(&self, sharing: Sharing) -> Origin {
        Origin { sharing, ..*self }
    }

    /// The charset that the input was decoded from.
    #[inline]
    pub fn charset(&self) -> &'static Encoding {
        self.charset
    }
}

impl Default for Origin {
    #[inline]
    fn default() -> Origin {
        Origin { kind: DocumentKind::Embedded, ..Origin::of_input(UTF_8, false) }
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Origin")
            .field("kind", &self.kind)
            .field("charset", &self.charset)
            .finish_non_exhaustive()
    }
}

impl<'a, T: Into<Text<'a>>> From<T> for Document<'a> {
    #[inline]
    fn from(text: T) -> Self {
        Document { text: text.into(), origin: Origin::default() }
    }
}
