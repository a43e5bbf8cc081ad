//! What all generated result types have in common.

use std::marker::PhantomData;

use crate::extent::{Extent, Visitor};
use crate::schema::Schema;
use crate::value::datum::SettingNames;
use crate::{Context, Datum, Error, Input, PageRequest};

/// A compiled pattern, named by its result type.
pub trait Compiled {
    /// The result, borrowing from the input.
    type Output<'a>: serde::Serialize;

    /// Matches the pattern in a document.
    fn extract_with<'a>(input: Input<'a>, context: &mut Context) -> Result<Self::Output<'a>, Error>;

    /// Changes whenever the pattern does.
    const FINGERPRINT: u64 = 0;

    /// The charset that the pattern reads bytes in, if it gives one.
    const CHARSET: Option<&'static str> = None;

    /// The shape of the result's JSON.
    fn schema() -> Schema {
        Schema::Any
    }

    /// The shape of one of [`Compiled::VALUES`].
    fn value_schema(_name: &str) -> Schema {
        Schema::Any
    }

    /// The parts of the result, and how much of a document each needs.
    fn extent() -> &'static Extent {
        Extent::whole()
    }

    /// Shows each of the [`Extent::parts`] of a result to `visitor`.
    fn visit(result: &Self::Output<'_>, visitor: &mut impl Visitor) {
        visitor.field(0, result);
    }

    /// The names of the single values that the pattern can read besides its result.
    const VALUES: &'static [&'static str] = &[];

    /// Reads one of [`Compiled::VALUES`]. `None` for any other name.
    fn value<'a>(_name: &str, _input: Input<'a>, _context: &mut Context) -> Option<Result<Datum<'a>, Error>> {
        None
    }

    /// The variables and value filters that the pattern reads, if they are known.
    fn setting_names() -> Option<SettingNames<'static>> {
        None
    }

    /// The request that gets the pattern's page, if it describes one.
    fn page_request(_context: &mut Context) -> Option<Result<PageRequest, Error>> {
        None
    }
}

/// A compiled pattern as a value, which is what markup written in place gives.
pub struct Matcher<P>(PhantomData<fn() -> P>);

impl<P: Compiled> Matcher<P> {
    /// The only value.
    pub const NEW: Self = Matcher(PhantomData);

    /// Matches the pattern in text.
    pub fn extract(self, text: &str) -> Result<P::Output<'_>, Error> {
        self.extract_with(text, &mut Context::new())
    }

    /// Matches the pattern in bytes, which are decoded as a browser would decode them.
    pub fn extract_bytes(self, bytes: &[u8]) -> Result<P::Output<'_>, Error> {
        self.extract_with(bytes, &mut Context::new())
    }

    /// Matches the pattern with the settings of `context`, which collects the warnings.
    pub fn extract_with<'a>(
        self,
        input: impl Into<Input<'a>>,
        context: &mut Context,
    ) -> Result<P::Output<'a>, Error> {
        P::extract_with(input.into(), context)
    }
}

impl<P> Clone for Matcher<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Matcher<P> {}

/// Lets a result that is only text be printed, and compared with a string.
#[macro_export]
macro_rules! text_result {
    ($name:ident) => {
        impl ::core::fmt::Display for $name<'_> {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.0, formatter)
            }
        }

        impl ::core::cmp::PartialEq<&str> for $name<'_> {
            fn eq(&self, other: &&str) -> bool {
                self.0 == *other
            }
        }
    };
}

/// Lets a result that is only a list be looped over.
#[macro_export]
macro_rules! list_result {
    ($name:ident<$input:lifetime>, $item:ty) => {
        impl<$input> ::core::iter::IntoIterator for $name<$input> {
            type Item = $item;
            type IntoIter = ::std::vec::IntoIter<$item>;

            fn into_iter(self) -> Self::IntoIter {
                ::core::iter::IntoIterator::into_iter(self.0)
            }
        }

        impl<'r, $input> ::core::iter::IntoIterator for &'r $name<$input> {
            type Item = &'r $item;
            type IntoIter = ::core::slice::Iter<'r, $item>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.iter()
            }
        }
    };
}
