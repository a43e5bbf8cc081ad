//! What the commands need from a pattern.

use scrapec_runtime::schema::Schema;
use scrapec_runtime::stream::Extent;
use scrapec_runtime::value::datum::SettingNames;
use scrapec_runtime::{Compiled, Context, Error, Input, Matcher, PageRequest};

use super::{RecordLines, write_json};

/// A pattern, compiled or interpreted. A function like [`Extractor::extract`] is one too.
pub trait Extractor: Sync {
    /// Appends a document's result, without a final newline. [`Error::NoMatch`] becomes `null`.
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Vec<u8>) -> Result<(), Error>;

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

    /// Shows the parts of a result to `lines`. It is called only if the extent has a list that streams.
    fn extract_records(
        &self,
        _input: Input<'_>,
        _context: &mut Context,
        _lines: &mut RecordLines<'_>,
    ) -> Result<(), Error> {
        Err(Error::NoMatch { line: None })
    }

    /// The charset that the pattern reads bytes in, if it gives one.
    fn charset(&self) -> Option<&'static str> {
        None
    }
}

impl<F: Fn(Input<'_>, &mut Context, &mut Vec<u8>) -> Result<(), Error> + Sync> Extractor for F {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Vec<u8>) -> Result<(), Error> {
        self(input, context, out)
    }
}

impl<P: Compiled> Extractor for Matcher<P> {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Vec<u8>) -> Result<(), Error> {
        P::extract_with(input, context).map(|result| write_json(&result, out))
    }

    fn values(&self) -> Vec<(&str, Box<dyn Extractor + '_>)> {
        let reader = |name| -> Box<dyn Extractor + '_> { Box::new(Value { name, _pattern: *self }) };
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

    fn charset(&self) -> Option<&'static str> {
        P::CHARSET
    }

    fn extent(&self) -> &Extent {
        P::extent()
    }

    fn extract_records(
        &self,
        input: Input<'_>,
        context: &mut Context,
        lines: &mut RecordLines<'_>,
    ) -> Result<(), Error> {
        P::extract_with(input, context).map(|result| P::visit(&result, lines))
    }
}

/// One of a compiled pattern's single values.
struct Value<P> {
    name: &'static str,
    _pattern: Matcher<P>,
}

impl<P: Compiled> Extractor for Value<P> {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Vec<u8>) -> Result<(), Error> {
        let value = P::value(self.name, input, context).expect("the pattern lists the name");
        value.map(|value| write_json(&value, out))
    }

    fn schema(&self) -> Schema {
        P::value_schema(self.name)
    }

    fn fingerprint(&self) -> u64 {
        P::FINGERPRINT
    }
}

/// The value that `--value` names. An error is a mistake on the command line.
pub(super) fn choose_value<'a>(
    extractor: &'a dyn Extractor,
    wanted: &str,
) -> Result<Box<dyn Extractor + 'a>, String> {
    let (names, readers): (Vec<_>, Vec<_>) = extractor.values().into_iter().unzip();
    names.iter().zip(readers).find_map(|(&name, reader)| (name == wanted).then_some(reader)).ok_or_else(
        || {
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            format!("there is no value {wanted:?}; the pattern has: {known}")
        },
    )
}
