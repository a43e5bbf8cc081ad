//! What the commands need from a pattern.

use scrapec_runtime::{Compiled, Context, Error, Input, Matcher, PageRequest};

use super::write_json;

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
        let reader = |name| -> Box<dyn Extractor> {
            Box::new(move |input: Input<'_>, context: &mut Context, out: &mut Vec<u8>| {
                let value = P::value(name, input, context).expect("the pattern lists the name");
                value.map(|value| write_json(&value, out))
            })
        };
        P::VALUES.iter().map(|&name| (name, reader(name))).collect()
    }

    fn page_request(&self, context: &mut Context) -> Option<Result<PageRequest, Error>> {
        P::page_request(context)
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
