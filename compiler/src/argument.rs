//! Plans for the selectors, paths and regexes that are known only once a page is being read.

use scrapec_runtime::Regex;

use crate::frontend::xpath::Contexts;
use crate::ir::{Builder, Expr, Plan, Type, Var};
use crate::mistake::Mistake;
use crate::{limits, passes};

/// A plan that starts from a value, and not from a document's text.
pub struct Argument {
    /// Its result is a list of nodes or texts, or a JSON value.
    pub plan: Plan,
    /// Takes the page of the nodes.
    pub page: Var,
    /// Takes the list of nodes, or the JSON value.
    pub input: Var,
}

impl Argument {
    /// Whether the result's items are text.
    pub fn gives_text(&self) -> bool {
        self.plan.type_of(&self.plan.result).item() == Type::Text
    }
}

fn plan(
    text: &str,
    input: Type,
    lower: impl FnOnce(Var, Var, &mut Builder) -> Result<Expr, Mistake>,
) -> Option<Argument> {
    limits::check_length(text).ok()?;
    limits::with_stack(text, || {
        let mut builder = crate::frontend::graphquery::new_builder();
        let (page, input) =
            (builder.plan.variable("page", Type::Page), builder.plan.variable("input", input));
        let found = lower(input, page, &mut builder).ok()?;
        let result = builder.bind("found", found);
        let mut plan = builder.finish(result.into());
        passes::run(&mut plan);
        Some(Argument { plan, page, input })
    })
}

/// The plan of a CSS selector, if it is valid. It finds elements inside its input, and perhaps among it.
pub fn css(selector: &str, includes_roots: bool) -> Option<Argument> {
    plan(selector, Type::Node.list(), |nodes, page, builder| {
        let roots = Contexts { page, nodes, is_document: false };
        crate::frontend::css::select(selector, roots, includes_roots, builder).map(Expr::collect)
    })
}

/// The plan of an XPath expression, if it is valid.
pub fn xpath(path: &str) -> Option<Argument> {
    plan(path, Type::Node.list(), |nodes, page, builder| {
        crate::frontend::xpath::select(path, Contexts { page, nodes, is_document: false }, builder)
            .map(Expr::collect)
    })
}

/// The plan of a JSON path, unless it is past the limits.
pub fn json_path(path: &str) -> Option<Argument> {
    plan(path, Type::Json, |value, _, builder| {
        crate::frontend::json_path::select(path, value, &mut builder.plan)
    })
}

/// A regex in Go's syntax. One that is not valid matches nothing.
pub fn regex(source: &str) -> Regex {
    crate::regex::go::compile(source).unwrap_or_default()
}
