//! A document as the caller has it.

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
