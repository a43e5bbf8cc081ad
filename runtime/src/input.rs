//! A document as the caller has it.

use crate::{Error, Limit, Text, charset};

/// A document to extract from. `&str`, `&[u8]` and their owners convert into it.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// Text that is already decoded. Any charset that it declares is ignored.
    Text(&'a str),
    /// Bytes, decoded as a browser would decode them.
    Bytes {
        /// The document.
        bytes: &'a [u8],
        /// The `Content-Type` header that came with it.
        content_type: Option<&'a str>,
    },
}

impl<'a> Input<'a> {
    /// As [`Input::decode`], for bytes that are in `charset` unless they have a BOM.
    pub fn decode_as(self, charset: &str) -> Result<Text<'a>, Error> {
        match self {
            Input::Text(_) => self.decode(),
            Input::Bytes { bytes, .. } => {
                Input::text_of(bytes, Some(&format!("charset={charset}"))).and_then(checked)
            }
        }
    }

    fn text_of(bytes: &'a [u8], content_type: Option<&str>) -> Result<Text<'a>, Error> {
        if bytes.len() > Limit::DocumentBytes.current() {
            Err(Error::TooLarge)
        } else {
            Ok(charset::decode(bytes, content_type))
        }
    }

    /// The document's text, without a leading U+FEFF.
    #[inline]
    pub fn decode(self) -> Result<Text<'a>, Error> {
        match self {
            Input::Text(text) => checked(Text::Borrowed(text)),
            Input::Bytes { bytes, content_type } => Input::text_of(bytes, content_type).and_then(checked),
        }
    }
}

#[inline]
fn checked(text: Text<'_>) -> Result<Text<'_>, Error> {
    if text.len() > Limit::DocumentBytes.current() {
        return Err(Error::TooLarge);
    }
    Ok(crate::filter::part_of(text, |text| text.strip_prefix('\u{FEFF}').unwrap_or(text)))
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
