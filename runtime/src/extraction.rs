//! One run of a matcher: what is known of its input, and whether reading found that to be cut off.
//!
//! A reader that goes only as far as it is asked cannot return an error. It marks the extraction, and
//! [`run`] replaces the outcome. The mark belongs to the thread, as the count of steps does.

use std::cell::Cell;

use encoding_rs::{Encoding, UTF_8};

use crate::budget;
use crate::html::xml;
use crate::stream::StreamError;
use crate::{Context, Error, Format, Input, Text};

thread_local! {
    static FAULT: Cell<Option<Box<Error>>> = const { Cell::new(None) };
}

/// What is known of an input besides its text.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub charset: &'static Encoding,
    pub is_xml: bool,
    /// It is a window of a stream, and the document goes on after it.
    pub is_partial: bool,
}

impl Origin {
    /// That of a whole document.
    #[inline]
    pub fn of(text: &str, charset: &'static Encoding, content_type: Option<&str>) -> Origin {
        Origin {
            charset,
            is_xml: xml::is_xml(text.as_bytes(), Format::named_by(content_type)),
            is_partial: false,
        }
    }
}

/// The input of an extraction, and the means to tell it from other text. It stays the input when it is trimmed.
#[derive(Clone, Copy)]
pub(crate) struct KnownInput {
    origin: Origin,
    address: usize,
    length: usize,
    /// For transcoded text, which a matcher copies where it would share borrowed text.
    digest: Option<u64>,
}

impl KnownInput {
    #[inline]
    pub fn new(text: &str, origin: Origin) -> KnownInput {
        let text = text.trim();
        KnownInput { origin, address: text.as_ptr().addr(), length: text.len(), digest: None }
    }

    #[inline]
    fn is(&self, text: &str) -> bool {
        let text = text.trim();
        text.len() == self.length
            && (text.as_ptr().addr() == self.address
                || self.digest.is_some_and(|known| known == digest(text)))
    }
}

/// Mixes a bounded number of bytes from all over a text.
fn digest(text: &str) -> u64 {
    const SAMPLES: usize = 128;
    let samples = text.as_bytes().iter().step_by(text.len() / SAMPLES + 1);
    samples.fold(0, |digest: u64, &byte| digest.wrapping_mul(257).wrapping_add(byte.into()))
}

impl Context {
    /// Whether `text` is the extraction's input itself, and not something that was found in it.
    #[inline]
    pub(crate) fn is_input(&self, text: &str) -> bool {
        self.input.as_ref().is_some_and(|input| input.is(text))
    }

    /// What is known of the extraction's input, unless none is running.
    #[inline]
    pub(crate) fn origin(&self) -> Option<Origin> {
        let origin = self.input.as_ref()?.origin;
        Some(Origin { is_xml: self.format.map_or(origin.is_xml, |format| format == Format::Xml), ..origin })
    }

    /// The charset that the extraction's input was decoded from.
    #[inline]
    pub(crate) fn charset(&self) -> &'static Encoding {
        self.input.as_ref().map_or(UTF_8, |input| input.origin.charset)
    }
}

/// A context that knows an input. It knows it by its address, so not even a panic may leave it there.
pub(crate) struct Knowing<'c> {
    pub context: &'c mut Context,
    outer: Option<KnownInput>,
}

impl<'c> Knowing<'c> {
    #[inline]
    pub fn new(input: Option<KnownInput>, context: &'c mut Context) -> Self {
        Knowing { outer: std::mem::replace(&mut context.input, input), context }
    }
}

impl Drop for Knowing<'_> {
    #[inline]
    fn drop(&mut self) {
        self.context.input = self.outer;
    }
}

/// Runs a matcher on the text of `input`, within the limits of `context`. `charset` is the one that the
/// pattern reads bytes in, if it gives one, and `weight` multiplies its steps.
#[inline]
pub fn run<'a, T>(
    input: Input<'a>,
    charset: Option<&str>,
    weight: usize,
    context: &mut Context,
    matcher: impl FnOnce(Text<'a>, &mut Context) -> Result<T, Error>,
) -> Result<T, Error> {
    budget::metered(input, weight, context, |context| {
        let (text, known) = begin(input, charset, context)?;
        let outer_fault = FAULT.take();
        let outcome = matcher(text, Knowing::new(Some(known), context).context);
        match FAULT.replace(outer_fault) {
            Some(fault)
                if !known.origin.is_partial && matches!(outcome, Ok(_) | Err(Error::NoMatch { .. })) =>
            {
                Err(*fault)
            }
            _ => outcome,
        }
    })
}

fn begin<'a>(
    input: Input<'a>,
    charset: Option<&str>,
    context: &Context,
) -> Result<(Text<'a>, KnownInput), Error> {
    let decoded = input.read(charset)?;
    // A set or a stream has decoded the bytes already, and knows more about them than the text shows.
    let known = context.input.filter(|known| matches!(input, Input::Text(_)) && known.is(&decoded.text));
    let known = known.unwrap_or_else(|| KnownInput {
        digest: matches!(decoded.text, Text::Owned(_)).then(|| digest(decoded.text.trim())),
        ..KnownInput::new(&decoded.text, Origin::of(&decoded.text, decoded.charset, input.content_type()))
    });
    Ok((decoded.text, known))
}

/// Says that reading has run into the end of the input inside `part`, such as `an array`.
#[cold]
pub(crate) fn mark_cut_off(part: &str) {
    fail(StreamError::CutOff(part.to_owned()).into());
}

/// Makes `error` the outcome of the extraction, unless it has an earlier one.
#[cold]
pub(crate) fn fail(error: Error) {
    FAULT.set(FAULT.take().or_else(|| Some(Box::new(error))));
}
