//! A document that several patterns are matched in.

use std::sync::Arc;

use super::Shelf;
use crate::extraction::{Knowing, KnownInput, Origin};
use crate::{Compiled, Context, Error, Input, Text};

/// A document that is decoded once, and whose trees are built once, for all the patterns of a set.
pub struct Shared<'a> {
    input: Input<'a>,
    /// The text for each charset that some pattern gives, or `None` for the document's own.
    texts: Vec<(Option<&'a str>, Decoded<'a>)>,
    shelf: Arc<Shelf>,
}

struct Decoded<'a> {
    text: Text<'a>,
    origin: Origin,
}

impl<'a> Shared<'a> {
    /// `charsets` has an item for each pattern: the charset that it reads bytes in, if it gives one.
    pub fn new(input: Input<'a>, charsets: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let (mut texts, mut patterns) = (Vec::<(Option<&str>, Decoded<'_>)>::new(), 0);
        for wanted in charsets {
            patterns += 1;
            if texts.iter().all(|(charset, _)| *charset != wanted) {
                texts.extend(decode(input, wanted).map(|text| (wanted, text)));
            }
        }
        let shelf = Arc::new(Shelf::new(texts.iter().map(|(_, decoded)| &*decoded.text), patterns));
        Shared { input, texts, shelf }
    }

    /// Runs the matcher of a pattern that reads bytes in `charset`.
    pub fn run<'s, T>(
        &'s self,
        charset: Option<&str>,
        context: &mut Context,
        matcher: impl FnOnce(Input<'s>, &mut Context) -> T,
    ) -> T {
        let decoded = self.decoded(charset);
        let input = decoded.map_or(self.input, |decoded| Input::Text(&decoded.text));
        let knowing =
            Knowing::new(decoded.map(|decoded| KnownInput::new(&decoded.text, decoded.origin)), context);
        matcher(input, Lending::new(&self.shelf, knowing.context).context)
    }

    /// The result of a compiled pattern. It goes through `into_owned` if the input had to be transcoded.
    pub fn extract<P: Compiled>(
        &self,
        context: &mut Context,
        into_owned: fn(P::Output<'_>) -> P::Output<'a>,
    ) -> Result<P::Output<'a>, Error> {
        self.run(P::CHARSET, context, |input, context| match self.decoded(P::CHARSET) {
            Some(Decoded { text: Text::Borrowed(text), .. }) => P::extract_with(Input::Text(text), context),
            Some(_) => P::extract_with(input, context).map(into_owned),
            None => P::extract_with(self.input, context),
        })
    }

    fn decoded(&self, wanted: Option<&str>) -> Option<&Decoded<'a>> {
        self.texts.iter().find_map(|(charset, text)| (*charset == wanted).then_some(text))
    }
}

/// Text that a matcher reads just as it would read `input`. `None` leaves refusing it to the matcher.
fn decode<'a>(input: Input<'a>, charset: Option<&str>) -> Option<Decoded<'a>> {
    if matches!(input, Input::Bytes { bytes, .. } if bytes.len() > Error::MAX_DOCUMENT_BYTES) {
        return None;
    }
    let decoded = input.read_any_size(charset);
    Some(Decoded {
        origin: Origin::of(&decoded.text, decoded.charset, input.content_type()),
        text: decoded.text,
    })
}

/// A context with a shelf. A shelf knows texts by their addresses, so not even a panic may leave it there.
struct Lending<'c> {
    context: &'c mut Context,
    outer: Option<Arc<Shelf>>,
}

impl<'c> Lending<'c> {
    fn new(shelf: &Arc<Shelf>, context: &'c mut Context) -> Self {
        Lending { outer: context.shelf.replace(shelf.clone()), context }
    }
}

impl Drop for Lending<'_> {
    fn drop(&mut self) {
        self.context.shelf = self.outer.take();
    }
}
