//! Lets several patterns share the work on one document.
//!
//! Each pattern runs its own matcher. A [`Shared`] document is decoded once, and lends its tree to each matcher
//! that opens it. A lent page has an index, which turns a search's [`Constraint`]s into the few elements that are
//! worth testing.

use std::sync::Arc;

pub use crate::navigate::{candidates, elements_among};
pub use crate::page::index::{Constraint, is_indexed};
use crate::page::{Sharing, TreeCache};
use crate::{Compiled, Context, Document, Error, Input, Text, extraction};

/// A compiled pattern's matcher. A set calls it directly, so that the result can borrow from the caller's
/// text and outlive the [`Shared`] document.
pub trait Member: Compiled {
    /// How many times the usual steps it may take for each byte.
    const WEIGHT: usize;

    /// Matches the pattern. It has to run inside an [extraction](extraction::run).
    fn matcher<'a>(document: Document<'a>, context: &mut Context) -> Result<Self::Output<'a>, Error>;
}

/// A document that is decoded once, and whose trees are built once, for all the patterns of a set.
pub struct Shared<'a> {
    input: Input<'a>,
    /// One for each charset that some pattern gives. `None` stands for the document's own.
    documents: Vec<(Option<&'a str>, Document<'a>)>,
}

impl<'a> Shared<'a> {
    /// `charsets` has an item for each pattern: the charset that it reads bytes in, if it gives one.
    pub fn new(input: Input<'a>, charsets: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let (mut documents, mut patterns) = (Vec::<(Option<&str>, Document<'_>)>::new(), 0);
        // An input that no limit allows is left as it is, for each matcher to refuse.
        if input.as_bytes().len() > Error::MAX_DOCUMENT_BYTES {
            return Shared { input, documents };
        }
        for wanted in charsets {
            patterns += 1;
            if documents.iter().all(|(charset, _)| *charset != wanted) {
                documents.push((wanted, Document::of(input, input.read_any_size(wanted))));
            }
        }
        for (_, document) in &mut documents {
            document.origin.sharing = Sharing::Set(Arc::new(TreeCache::new(patterns)));
        }
        Shared { input, documents }
    }

    /// The input for a pattern that reads bytes in `charset`.
    pub fn input(&self, charset: Option<&str>) -> Input<'_> {
        self.document(charset).map_or(self.input, Input::Document)
    }

    /// The result of a compiled pattern. It goes through `into_owned` if the input had to be transcoded.
    pub fn extract<P: Member>(
        &self,
        context: &mut Context,
        into_owned: fn(P::Output<'_>) -> P::Output<'a>,
    ) -> Result<P::Output<'a>, Error> {
        match self.document(P::CHARSET) {
            Some(Document { text: Text::Borrowed(text), origin }) => {
                let document = Document { text: Text::Borrowed(*text), origin: origin.clone() };
                extraction::run_decoded(document, P::WEIGHT, context, P::matcher)
            }
            Some(document) => P::extract_with(Input::Document(document), context).map(into_owned),
            None => P::extract_with(self.input, context),
        }
    }

    fn document(&self, wanted: Option<&str>) -> Option<&Document<'a>> {
        self.documents.iter().find_map(|(charset, document)| (*charset == wanted).then_some(document))
    }
}
