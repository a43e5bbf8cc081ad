//! A document as the caller has it.

use encoding_rs::{Encoding, UTF_8};

use crate::html::charset;
use crate::{Document, Error, Limit, Response, Text};

/// A document to extract from. `&str`, `&[u8]` and their owners convert into it.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// Text that is already decoded. Any charset that it declares is ignored.
    Text(&'a str),
    /// Bytes, decoded as a browser would decode them.
    Bytes {
        /// The document.
        bytes: &'a [u8],
        /// The `Content-Type` header that came with it, which may give its charset and say that it is XML or HTML.
        content_type: Option<&'a str>,
    },
    /// A stream's window, or a document that a set shares. Pass it on to the matcher as it is: its text
    /// alone does not say which records have been given already.
    Document(&'a Document<'a>),
}

/// The text of an [`Input`], and what it was decoded from.
#[derive(Clone, Debug)]
pub struct DecodedInput<'a> {
    /// The text, without a leading U+FEFF.
    pub text: Text<'a>,
    /// The charset of the bytes. It is UTF-8 for an input that was text.
    pub charset: &'static Encoding,
}

impl<'a> Input<'a> {
    /// The `Content-Type` header that came with it.
    #[inline]
    pub fn content_type(self) -> Option<&'a str> {
        match self {
            Input::Text(_) | Input::Document(_) => None,
            Input::Bytes { content_type, .. } => content_type,
        }
    }

    /// Its bytes, which are UTF-8 unless it is [`Input::Bytes`].
    #[inline]
    pub fn as_bytes(self) -> &'a [u8] {
        match self {
            Input::Text(text) => text.as_bytes(),
            Input::Bytes { bytes, .. } => bytes,
            Input::Document(document) => document.text.as_bytes(),
        }
    }

    /// Decodes the document. Bytes are taken to be in `charset`, if that is given, unless they have a BOM.
    #[inline]
    pub fn read(self, charset: Option<&str>) -> Result<DecodedInput<'a>, Error> {
        let limit = Limit::DocumentBytes.current();
        let decoded = match self {
            Input::Bytes { bytes, .. } if bytes.len() > limit => return Err(Error::TooLarge),
            _ => self.read_any_size(charset),
        };
        if decoded.text.len() > limit { Err(Error::TooLarge) } else { Ok(decoded) }
    }

    #[inline]
    pub(crate) fn read_any_size(self, charset: Option<&str>) -> DecodedInput<'a> {
        let (text, charset) = match self {
            Input::Text(text) => (Text::Borrowed(text), UTF_8),
            Input::Bytes { bytes, content_type } => {
                charset::read(bytes, charset::Hints::new(content_type, charset))
            }
            // It must stay as it is, since a set's trees and a stream's state hold offsets into it.
            Input::Document(Document { text, origin }) => {
                return DecodedInput { text: Text::Borrowed(text), charset: origin.charset };
            }
        };
        DecodedInput { text: crate::value::filter::part_of(text, without_bom), charset }
    }

    /// The document's text, without a leading U+FEFF.
    #[inline]
    pub fn decode(self) -> Result<Text<'a>, Error> {
        self.read(None).map(|decoded| decoded.text)
    }

    /// As [`Input::decode`], for bytes that are in `charset` unless they have a BOM.
    pub fn decode_as(self, charset: &str) -> Result<Text<'a>, Error> {
        self.read(Some(charset)).map(|decoded| decoded.text)
    }
}

/// A file that has passed through several programs may have a BOM from each.
#[inline]
pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}')
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Input::Text(text)
    }
}

impl<'a> From<&'a String> for Input<'a> {
    fn from(text: &'a String) -> Self {
        Input::Text(text)
    }
}

impl<'a> From<&'a [u8]> for Input<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Input::Bytes { bytes, content_type: None }
    }
}

impl<'a, const N: usize> From<&'a [u8; N]> for Input<'a> {
    fn from(bytes: &'a [u8; N]) -> Self {
        bytes.as_slice().into()
    }
}

impl<'a> From<&'a Vec<u8>> for Input<'a> {
    fn from(bytes: &'a Vec<u8>) -> Self {
        bytes.as_slice().into()
    }
}

impl<'a> From<&'a Response> for Input<'a> {
    fn from(response: &'a Response) -> Self {
        Input::Bytes { bytes: &response.body, content_type: response.content_type.as_deref() }
    }
}
