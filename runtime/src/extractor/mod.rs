//! Any pattern, compiled or interpreted, behind one trait. Runs, crawls and jobs know patterns only by it.

mod event;

pub use event::{Emit, Event, emit};

use crate::schema::Schema;
use crate::stream::Extent;
use crate::value::datum::SettingNames;
use crate::{Compiled, Context, Error, Input, Matcher, PageRequest};

/// A pattern whose result type is not known to the caller. A function like [`Extractor::extract`] is one too.
pub trait Extractor: Sync {
    /// Matches a document, and emits its result as one value. If it fails, it emits nothing.
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Emit<'_>) -> Result<(), Error>;

    /// The single values that can be read in place of the result, by name.
    fn values(&self) -> Vec<(&str, Box<dyn Extractor + '_>)> {
        Vec::new()
    }

    /// The request that gets the pattern's page, if it describes one.
    fn page_request(&self, _context: &mut Context) -> Option<Result<PageRequest, Error>> {
        None
    }

    /// The variables and value filters that the pattern reads, if they are known.
    fn setting_names(&self) -> Option<SettingNames<'_>> {
        None
    }

    /// The type of the result, in which options and tables find its fields.
    fn schema(&self) -> Schema {
        Schema::Any
    }

    /// Changes whenever the pattern does. A run is resumed only with the same one.
    fn fingerprint(&self) -> u64 {
        0
    }

    /// How much of a document each part of the result needs, which decides whether it is streamed.
    fn extent(&self) -> &Extent {
        Extent::whole()
    }

    /// The charset that the pattern reads bytes in, if it gives one.
    fn charset(&self) -> Option<&'static str> {
        None
    }
}

impl<F: Fn(Input<'_>, &mut Context, &mut Emit<'_>) -> Result<(), Error> + Sync> Extractor for F {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Emit<'_>) -> Result<(), Error> {
        self(input, context, out)
    }
}

impl<P: Compiled> Extractor for Matcher<P> {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Emit<'_>) -> Result<(), Error> {
        P::extract_with(input, context).map(|result| emit(&result, out))
    }

    fn values(&self) -> Vec<(&str, Box<dyn Extractor + '_>)> {
        let reader = |name| -> Box<dyn Extractor + '_> { Box::new(SingleValue { name, _pattern: *self }) };
        P::VALUES.iter().map(|&name| (name, reader(name))).collect()
    }

    fn page_request(&self, context: &mut Context) -> Option<Result<PageRequest, Error>> {
        P::page_request(context)
    }

    fn setting_names(&self) -> Option<SettingNames<'_>> {
        P::setting_names()
    }

    fn schema(&self) -> Schema {
        P::schema()
    }

    fn fingerprint(&self) -> u64 {
        P::FINGERPRINT
    }

    fn extent(&self) -> &Extent {
        P::extent()
    }

    fn charset(&self) -> Option<&'static str> {
        P::CHARSET
    }
}

/// One of [`Compiled::VALUES`].
struct SingleValue<P> {
    name: &'static str,
    _pattern: Matcher<P>,
}

impl<P: Compiled> Extractor for SingleValue<P> {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Emit<'_>) -> Result<(), Error> {
        let value = P::value(self.name, input, context).expect("the pattern lists the name");
        value.map(|value| emit(&value, out))
    }

    fn schema(&self) -> Schema {
        P::value_schema(self.name)
    }

    fn fingerprint(&self) -> u64 {
        P::FINGERPRINT
    }
}
