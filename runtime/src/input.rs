//! A document as the caller has it.

use crate::{Error, Text, charset};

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
    /// The document's text, without a leading U+FEFF.
    #[inline]
    pub fn decode(self) -> Result<Text<'a>, Error> {
        let text = match self {
            Input::Text(text) => Text::Borrowed(text),
            Input::Bytes { bytes, .. } if bytes.len() > Error::MAX_DOCUMENT_BYTES => {
                return Err(Error::TooLarge);
            }
            Input::Bytes { bytes, content_type } => charset::decode(bytes, content_type),
        };
        if text.len() > Error::MAX_DOCUMENT_BYTES {
            return Err(Error::TooLarge);
        }
        Ok(crate::filter::part_of(text, |text| text.strip_prefix('\u{FEFF}').unwrap_or(text)))
    }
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
