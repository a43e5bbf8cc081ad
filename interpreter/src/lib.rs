//! Runs a plan by calling the same runtime functions that generated code calls.

mod exprs;
mod steps;
mod value;

use scrapec_compiler::Plan;
use scrapec_compiler::ir::Var;
use scrapec_runtime::{Context, Error, Input, Page};
use steps::Stop;
pub use value::Extracted;
use value::Value;

/// Matches a plan in a document. The result serializes exactly as that of the compiled pattern does.
pub fn extract<'a>(plan: &'a Plan, input: Input<'a>, context: &mut Context) -> Result<Extracted<'a>, Error> {
    let page = Page::open(input, plan.reading, context)?;
    let mut machine =
        Machine { plan, values: vec![Value::Unset; plan.variables.len()], pages: Vec::new(), context };
    machine.set_page(Plan::INPUT, page);
    match machine.block(&plan.steps) {
        Ok(()) => Ok(Extracted(machine.expr(&plan.result))),
        Err(Stop::Failed | Stop::DeadLink) => Err(Error::NoMatch),
        Err(Stop::Error(error)) => Err(*error),
    }
}

/// The state of one extraction.
struct Machine<'a, 'c> {
    plan: &'a Plan,
    /// By variable.
    values: Vec<Value<'a>>,
    /// By variable.
    pages: Vec<Option<Box<Page<'a>>>>,
    context: &'c mut Context,
}

impl<'a> Machine<'a, '_> {
    fn set_page(&mut self, var: Var, page: Page<'a>) {
        if self.pages.len() <= var.0 {
            self.pages.resize_with(var.0 + 1, || None);
        }
        self.pages[var.0] = Some(Box::new(page));
    }

    #[inline]
    fn page(&mut self, var: Var) -> &mut Page<'a> {
        self.pages[var.0].as_mut().expect("a plan opens a page before it reads it")
    }
}
