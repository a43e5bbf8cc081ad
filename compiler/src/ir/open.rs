//! How a plan gets a document from text.

use scrapec_runtime::Datum;
use scrapec_runtime::prefilter::Prefilter;

use super::{Expr, Type};

/// Parses text as a document.
#[derive(Clone, Debug)]
pub struct Open {
    /// The text.
    pub text: Expr,
    /// How it is parsed.
    pub form: Form,
    /// What the markup must have for the plan to find anything, if a pass has worked that out.
    pub wanted: Option<Wanted>,
}

/// A way to parse a document.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// HTML or XML under the plan's tree rule, parsed no further than that rule needs.
    Markup,
    /// The same, parsed to its end.
    WholeMarkup,
    /// HTML or XML with no implied end tags. The elements in the list have no content.
    LiteralMarkup(Datum<'static>),
    /// JSON as RFC 8259 defines it. A fault anywhere is an error.
    StrictJson,
    /// JSON or a JavaScript literal, read in place. It gives a JSON value, and no page.
    LenientJson,
}

/// The text that stands wherever a wanted start tag is written.
#[derive(Clone, Debug)]
pub struct Wanted {
    /// For the elements that are all wanted.
    pub every: Vec<Prefilter>,
    /// For those of which only the first is wanted. Without this list, the tree is built whole or not at all.
    pub first: Option<Vec<Prefilter>>,
    /// The plan may read an attribute of `html` or `body`, which any later tag can add.
    pub reads_wrappers: bool,
}

impl Open {
    pub(super) fn ty(&self) -> Type {
        if self.form == Form::LenientJson { Type::Json } else { Type::Page.fallible() }
    }
}

impl Expr {
    pub(crate) fn open(text: impl Into<Expr>, form: Form) -> Expr {
        Expr::Open(Box::new(Open { text: text.into(), form, wanted: None }))
    }

    /// What this opens, if it opens anything.
    pub(crate) fn as_open(&self) -> Option<&Open> {
        if let Expr::Open(open) = self { Some(open) } else { None }
    }

    /// The forms that this may open a document in.
    pub(crate) fn forms(&self) -> Vec<&Form> {
        match self {
            Expr::Open(open) => vec![&open.form],
            Expr::If(parts) => parts[1..].iter().flat_map(Expr::forms).collect(),
            _ => Vec::new(),
        }
    }
}
